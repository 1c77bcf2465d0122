//! What is wrong with a host's file, and where.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// Errors past this many are counted and not shown: they usually share a cause.
const MAX_SHOWN: usize = 20;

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

    /// The folder that paths written in this file are relative to.
    pub fn folder(&self) -> &Path {
        match self.path.parent() {
            Some(folder) if !folder.as_os_str().is_empty() => folder,
            _ => Path::new("."),
        }
    }

    pub fn error(&self, message: impl fmt::Display) -> FileError {
        FileError(vec![(self.clone(), message.to_string())])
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
pub struct FileError(Vec<(Location, String)>);

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (location, message)) in self.0.iter().take(MAX_SHOWN).enumerate() {
            let separator = if index == 0 { "" } else { "\n" };
            write!(f, "{separator}{location}: {message}")?;
        }
        match self.0.len().saturating_sub(MAX_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\nand {more} more"),
        }
    }
}

impl FileError {
    pub(super) fn add(&mut self, location: &Location, message: impl fmt::Display) {
        self.0.push((location.clone(), message.to_string()));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn extend(&mut self, error: FileError) {
        self.0.extend(error.0);
    }

    /// Succeeds if no error was added.
    pub(super) fn into_result(mut self) -> Result<(), FileError> {
        // Divisions inherit keys, so one mistake can be found twice.
        self.0.sort();
        self.0.dedup();
        if self.is_empty() { Ok(()) } else { Err(self) }
    }
}
