use std::{path::PathBuf, process::ExitCode};

use indicatif::HumanBytes;

use super::{Failure, output::tell};
use crate::store::{Archive, DEFAULT_FILE, with_ending};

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

pub fn run(Flags { file, db }: Flags) -> Result<ExitCode, Failure> {
    let size = HumanBytes(Archive::open(&db)?.back_up(&file)?);
    tell(format!("Copied {} to {} ({size}).\n", db.display(), file.display()));
    let key = with_ending(&db, ".key");
    if key.exists() {
        tell(format!("Tokens are not in it. To keep them too, keep {} safe.\n", key.display()));
    }
    Ok(ExitCode::SUCCESS)
}
