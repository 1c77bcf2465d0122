use std::{
    cell::RefCell,
    collections::HashSet,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use snake_shared::names::printable;

use super::{CliError, output, output_file::OutputFile};
use crate::{
    contest::TokenKey,
    export::{ExportError, ExportRequest, Format, RowWriter, Subject, export, replays, scope},
    store::{DEFAULT_FILE, DamagedRow, ReadOnlyStore, Reader},
    text::count,
};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  snake-server export standings --output standings.csv
  snake-server export games --contest \"Winter Snake Fest\" --format json
  snake-server export ratings --season 1 --output ratings.csv
  snake-server export replays games

It only reads, and works beside a running server.")]
pub struct Flags {
    /// What to write
    what: Subject,
    /// The folder for replays
    #[arg(value_name = "DIR", required_if_eq("what", "replays"), conflicts_with = "output")]
    folder: Option<PathBuf>,
    /// The database of games
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    db: PathBuf,
    /// A fest's or a ladder's name [default: all games, or the only contest]
    #[arg(long, value_name = "NAME")]
    contest: Option<String>,
    /// CSV for a spreadsheet, or JSON for a program
    #[arg(long, default_value = "csv", ignore_case = true)]
    format: Format,
    /// A ladder's season [default: the latest]
    #[arg(long, value_name = "N")]
    season: Option<u32>,
    /// Rate a ladder's games again from the first, and not from a checkpoint
    #[arg(long)]
    recompute: bool,
    /// Write to this file, and not to standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(flags: Flags) -> Result<ExitCode, CliError> {
    let Flags { what: subject, folder, db, contest, format, season, recompute, output: path } =
        flags;
    if subject != Subject::Replays && folder.is_some() {
        return Err(CliError::usage("only replays go into a folder: name a file with --output"));
    }
    if matches!(subject, Subject::Games | Subject::Replays) && (season.is_some() || recompute) {
        return Err(CliError::usage(
            "--season and --recompute are for ratings: each game has its season in `detail`",
        ));
    }
    let store = ReadOnlyStore::open(&db)?;
    let is_secret = subject == Subject::Tokens;
    let mut file = path.map(|path| OutputFile::new(path, &db, &[], is_secret)).transpose()?;
    let key = (subject == Subject::Tokens)
        .then(|| TokenKey::read(&db))
        .transpose()
        .map_err(CliError::usage)?;
    let request = ExportRequest { subject, contest, season, recompute, key };
    let skipped = RefCell::default();
    let reader = store.reader().skipping_damage(&skipped);
    let exported = match &folder {
        Some(folder) => export_replays(reader, &request, folder, &skipped),
        None => {
            let out: Box<dyn Write> = match &mut file {
                Some(file) => Box::new(file),
                None => Box::new(io::stdout().lock()),
            };
            let mut writer = RowWriter::new(BufWriter::new(out), format);
            export(reader, &request, &mut writer).and_then(|()| Ok(writer.finish()?))
        }
    };
    // An export may read a row more than once.
    let (mut skipped, mut named) = (skipped.take(), HashSet::new());
    skipped.retain(|row| named.insert(row.name.clone()));
    skipped.iter().for_each(|row| output::warn(Some(printable(&row.to_string()))));
    let exported = match (exported, file) {
        (Ok(rows), Some(file)) => Ok(file.finish().map(|()| rows)?),
        (Err(ExportError::Output(error)), Some(file)) => return Err(file.error(error)),
        (exported, _) => exported,
    };
    match exported {
        Ok(_) if !skipped.is_empty() => {
            let rows = count(skipped.len(), "row");
            return Err(CliError::failed(format!(
                "the database is damaged, and this export leaves out {rows}: restore a backup"
            )));
        }
        Ok(0) => output::print_stderr("note: there is nothing to export yet\n"),
        Ok(_) => {}
        Err(ExportError::NotFound(reason)) => return Err(CliError::usage(reason)),
        Err(ExportError::Store(error)) => return Err(error.into()),
        Err(ExportError::Output(error)) => output::check_write(Err(error))?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Says what it wrote, and returns the number of files. Damaged replays are added to `skipped`.
fn export_replays(
    reader: Reader<'_>,
    request: &ExportRequest,
    folder: &Path,
    skipped: &RefCell<Vec<DamagedRow>>,
) -> Result<u64, ExportError> {
    let exported = replays(reader, scope(reader, request)?, folder)?;
    skipped.borrow_mut().extend(exported.damaged);
    if exported.files > 0 {
        let files = count(exported.files as usize, "replay");
        output::print_stderr(format!("Exported {files} to {}\n", folder.display()));
    }
    if exported.dropped > 0 {
        let games = count(exported.dropped, "older game");
        output::print_stderr(format!("note: the database no longer has the replays of {games}\n"));
    }
    Ok(exported.files)
}
