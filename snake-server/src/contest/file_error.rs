//! What is wrong with a host's file, and where.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// Errors past this many are counted and not shown: they usually share a cause.
const MAX_SHOWN: usize = 20;
/// Errors past this many are not even kept, so that a large wrong file is refused in little memory.
const MAX_KEPT: usize = 1000;

/// A file, and a line of it if the error is on one line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    path: Arc<Path>,
    line: Option<usize>,
}

impl Location {
    pub fn file(path: &Path) -> Self {
        Self { path: path.into(), line: None }
    }

    pub fn at(&self, line: usize) -> Self {
        Self { path: self.path.clone(), line: Some(line) }
    }

    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The folder that paths written in this file are relative to.
    pub fn folder(&self) -> &Path {
        match self.path.parent() {
            Some(folder) if !folder.as_os_str().is_empty() => folder,
            _ => Path::new("."),
        }
    }

    pub fn error(&self, message: impl fmt::Display) -> FileError {
        FileError { errors: vec![(self.clone(), message.to_string())], ..FileError::default() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// Everything that is wrong with a file and its roster, a line for each, so that a host can fix
/// it all at once.
#[derive(Debug, Default, thiserror::Error)]
pub struct FileError {
    errors: Vec<(Location, String)>,
    /// How many errors were not kept.
    dropped: usize,
    /// How the roster was read, which may explain the errors.
    roster_report: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (location, message)) in self.errors.iter().take(MAX_SHOWN).enumerate() {
            let separator = if index == 0 { "" } else { "\n" };
            write!(f, "{separator}{location}: {message}")?;
        }
        if let more @ 1.. = self.errors.len().saturating_sub(MAX_SHOWN) + self.dropped {
            write!(f, "\nand {more} more")?;
        }
        if self.roster_report.is_empty() {
            Ok(())
        } else {
            write!(f, "\nnote: {}", self.roster_report)
        }
    }
}

impl FileError {
    pub(super) fn add(&mut self, location: &Location, message: impl fmt::Display) {
        if self.errors.len() < MAX_KEPT {
            self.errors.push((location.clone(), message.to_string()));
        } else {
            self.dropped += 1;
        }
    }

    /// It is shown below the errors, if there turn out to be any.
    pub(super) fn set_roster_report(&mut self, report: &str) {
        self.roster_report = report.into();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    pub(super) fn extend(&mut self, error: FileError) {
        error.errors.iter().for_each(|(location, message)| self.add(location, message));
        self.dropped += error.dropped;
    }

    /// Succeeds if no error was added.
    pub(super) fn into_result(mut self) -> Result<(), FileError> {
        // Divisions inherit keys, so one mistake can be found twice.
        self.errors.sort();
        self.errors.dedup();
        if self.is_empty() { Ok(()) } else { Err(self) }
    }
}
