//! Loads a host's file for the contest that a database may already hold, and says how its roster was read.

use std::path::Path;

use super::output::print_stderr_line;
use crate::{
    contest::{FestFile, FileError, LadderFile, RosterReading},
    store::ReadOnlyStore,
};

/// Call it before the database is opened for writing.
pub fn load_fest(path: &Path, database: &Path) -> Result<FestFile, FileError> {
    let file = FestFile::load_stored(path, |name| has_plain_roster(database, name))?;
    report_roster(&file.roster_reading);
    Ok(file)
}

/// Call it before the database is opened for writing.
pub fn load_ladder(path: &Path, database: &Path) -> Result<LadderFile, FileError> {
    let file = LadderFile::load_stored(path, |name| has_plain_roster(database, name))?;
    report_roster(&file.roster_reading);
    Ok(file)
}

pub fn report_roster(reading: &RosterReading) {
    if !reading.report.is_empty() {
        print_stderr_line(&reading.report);
    }
}

/// A database that cannot be read is reported when the command opens it.
fn has_plain_roster(database: &Path, contest: &str) -> bool {
    database.exists()
        && ReadOnlyStore::open(database)
            .and_then(|store| store.reader().has_plain_roster(contest))
            .unwrap_or(false)
}
