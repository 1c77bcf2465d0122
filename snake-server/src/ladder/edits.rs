//! Notices when a ladder's file or its roster has been saved.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use crate::{
    contest::{FileError, LadderFile, Location},
    game::now,
};

/// A file is read only once it has stayed the same for this long. Half of one might well load, and
/// would start a season and retire everybody.
const SETTLING: Duration = Duration::from_millis(700);

/// When the file and the roster were last written, and their sizes.
type Stamps = [Option<(SystemTime, u64)>; 2];

pub struct Edits {
    path: PathBuf,
    /// The last good file.
    file: LadderFile,
    /// Of the files as they were last read, unless that has to be done again.
    read: Option<Stamps>,
    seen: (Stamps, Instant),
}

impl Edits {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        // Stamps taken now could be those of a later edit, so the first look reads it again.
        let (file, seen) = (LadderFile::load(path)?, (Stamps::default(), now()));
        Ok(Self { path: path.into(), file, read: None, seen })
    }

    /// The file that is in force.
    pub fn file(&self) -> &LadderFile {
        &self.file
    }

    /// Whether to [`read`](Self::read) now. Ask a few times a second.
    pub(super) fn are_due(&mut self) -> bool {
        let stamps = self.stamps();
        if stamps != self.seen.0 {
            self.seen = (stamps, now());
        }
        self.read != Some(stamps) && now() - self.seen.1 >= SETTLING
    }

    /// The file as it is saved. Until one is [accepted](Self::accept), it stays due.
    pub(super) fn read(&mut self) -> Result<LadderFile, FileError> {
        (self.read, self.seen) = (None, (self.stamps(), now()));
        let file = LadderFile::load(&self.path)?;
        if file.name != self.file.name {
            return Err(Location::file(&self.path).error(format!(
                "the name is how a ladder's games are found: change it back to {:?}, or stop the server to begin a new ladder",
                self.file.name
            )));
        }
        Ok(file)
    }

    pub(super) fn accept(&mut self, file: LadderFile) {
        (self.file, self.read) = (file, Some(self.seen.0));
    }

    fn stamps(&self) -> Stamps {
        [Some(&self.path), self.file.roster.as_ref()].map(|path| {
            let found = fs::metadata(path?).ok()?;
            Some((found.modified().ok()?, found.len()))
        })
    }
}
