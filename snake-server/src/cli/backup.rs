use std::{path::PathBuf, process::ExitCode};

use indicatif::HumanBytes;

use super::{CliError, output::print_stderr};
use crate::{
    contest::TokenKey,
    store::{DEFAULT_FILE, ReadOnlyStore, StoreError},
};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  snake-server backup monday.db
  snake-server export standings --db monday.db

It works beside a running server. The copy is a whole database, which --db takes as it is.")]
pub struct Flags {
    /// The copy to make; it must not exist yet
    file: PathBuf,
    /// The database to copy
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    db: PathBuf,
}

pub fn run(Flags { file, db }: Flags) -> Result<ExitCode, CliError> {
    let size = match ReadOnlyStore::open(&db)?.back_up(&file) {
        Err(StoreError::Damaged(reason)) => {
            return Err(CliError::failed(format!(
                "no backup was made, because {} is damaged ({reason}). Keep your older backups. \
                 `export games` gives the games that can still be read",
                db.display()
            )));
        }
        size => HumanBytes(size?),
    };
    print_stderr(format!("Copied {} to {} ({size}).\n", db.display(), file.display()));
    let key = TokenKey::path(&db);
    if key.exists() {
        let key = key.display();
        print_stderr(format!("Tokens are not in it. To keep them too, keep {key} safe.\n"));
    }
    Ok(ExitCode::SUCCESS)
}
