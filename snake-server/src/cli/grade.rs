//! `snake-server grade`.

use std::{fs, io::Write, path::PathBuf, process::ExitCode};

use super::{CliError, output};
use crate::{
    contest::LadderFile,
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
    let file = LadderFile::load(&flags.file)?;
    if file.submissions.is_none() {
        return Err(CliError::usage(format!(
            "{} has no [submissions] table, so nothing was handed in",
            flags.file.display()
        )));
    }
    let is_output = |path: &PathBuf| {
        flags.output.as_ref().is_some_and(|it| {
            fs::canonicalize(it).is_ok_and(|it| fs::canonicalize(path).is_ok_and(|path| it == path))
        })
    };
    if let Some(input) =
        [&flags.file, &flags.db].into_iter().chain(&file.roster).find(|path| is_output(path))
    {
        return Err(CliError::usage(format!(
            "--output would replace {}: choose another name",
            input.display()
        )));
    }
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
    match &flags.output {
        Some(path) => fs::write(path, sheet).map_err(|error| {
            CliError::failed(format!("cannot write {}: {error}", path.display()))
        })?,
        None => output::check_write(std::io::stdout().write_all(&sheet))?,
    }
    Ok(ExitCode::SUCCESS)
}
