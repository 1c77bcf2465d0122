//! `snake-server grade`.

use std::{io::Write, path::PathBuf, process::ExitCode};

use super::{CliError, output, output_file::OutputFile};
use crate::{
    export::{Format, RowWriter, grades},
    store::{DEFAULT_FILE, ReadOnlyStore},
};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  snake-server grade course.toml --output grades.csv

It only reads, and works beside a running server.")]
pub struct Flags {
    /// The course's file, which has a [submissions] table
    file: PathBuf,
    /// The database of games
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    db: PathBuf,
    /// CSV for a spreadsheet, or JSON for a program
    #[arg(long, default_value = "csv", ignore_case = true)]
    format: Format,
    /// Write to this file, and not to standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(flags: Flags) -> Result<ExitCode, CliError> {
    let file = super::contest_file::load_ladder(&flags.file, &flags.db)?;
    if file.submissions.is_none() {
        return Err(CliError::usage(format!(
            "{} has no [submissions] table, so nothing was handed in",
            flags.file.display()
        )));
    }
    let inputs: Vec<_> = [&flags.file].into_iter().chain(&file.roster).collect();
    let output_file =
        flags.output.map(|path| OutputFile::new(path, &flags.db, &inputs, false)).transpose()?;
    let store = ReadOnlyStore::open(&flags.db)?;
    if !store.reader().has_course(&file.name)? {
        let (db, name) = (flags.db.display(), &file.name);
        return Err(CliError::usage(format!(
            "{db} holds no course called {name:?}: is --db right?"
        )));
    }
    let mut sheet = Vec::new();
    let mut writer = RowWriter::new(&mut sheet, flags.format).keeping_ids();
    let warnings = grades(store.reader(), &file, &mut writer).map_err(CliError::failed)?;
    writer.finish().map_err(CliError::failed)?;
    warnings.into_iter().for_each(|warning| output::warn(Some(warning)));
    match output_file {
        Some(mut file) => {
            file.write_all(&sheet).map_err(|error| file.error(error))?;
            file.finish()?;
        }
        None => output::check_write(std::io::stdout().write_all(&sheet))?,
    }
    Ok(ExitCode::SUCCESS)
}
