//! What is wrong with a host's file, and where.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// Problems past this many are counted and not shown: they usually share a cause.
const MOST_SHOWN: usize = 20;

/// A file, and a line of it where one is to blame.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    path: Arc<Path>,
    line: Option<usize>,
}

impl Place {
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
        let mut problems = Problems::default();
        problems.add(self, message);
        FileError(problems.0)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// Everything that is wrong with a file and its roster, a line for each.
#[derive(Debug, thiserror::Error)]
pub struct FileError(Vec<(Place, String)>);

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (place, message)) in self.0.iter().take(MOST_SHOWN).enumerate() {
            let gap = if index == 0 { "" } else { "\n" };
            write!(f, "{gap}{place}: {message}")?;
        }
        match self.0.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\nand {more} more"),
        }
    }
}

/// Gathers problems, so that a host mends them all in one go.
#[derive(Debug, Default)]
pub(super) struct Problems(Vec<(Place, String)>);

impl Problems {
    pub fn add(&mut self, place: &Place, message: impl fmt::Display) {
        self.0.push((place.clone(), message.to_string()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take(&mut self, error: FileError) {
        self.0.extend(error.0);
    }

    pub fn finish(mut self) -> Result<(), FileError> {
        // Divisions inherit keys, so one mistake can be found twice.
        self.0.sort();
        self.0.dedup();
        if self.is_empty() { Ok(()) } else { Err(FileError(self.0)) }
    }
}

/// The choice that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(64).flat_map(char::to_lowercase).collect();
    choices
        .into_iter()
        .map(|choice| (strsim::jaro_winkler(&typed, &choice.to_lowercase()), choice))
        .filter(|(likeness, _)| *likeness >= 0.82)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, choice)| choice)
}

/// The end of a message about a word that is none of `choices`.
pub(super) fn suggest(typed: &str, choices: &[&str]) -> String {
    match (nearest(typed, choices.iter().copied()), choices) {
        (Some(choice), _) => format!("did you mean {choice:?}?"),
        (None, [rest @ .., last]) if !rest.is_empty() => {
            format!("use {} or {last}", rest.join(", "))
        }
        (None, _) => format!("use {}", choices.concat()),
    }
}
