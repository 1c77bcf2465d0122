//! A copy of the database, which a running server does not notice.

use std::fs::{self, File};
use std::path::Path;

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use super::file::{real_path, with_ending};
use super::{Archive, StoreError};

impl Archive {
    /// Writes the whole database to the new file `target`, or nothing. Returns its size in bytes.
    pub fn back_up(&self, target: &Path) -> Result<u64, StoreError> {
        if target.symlink_metadata().is_ok() {
            let reason = "it exists, and a backup never replaces a file: choose a new name".into();
            return Err(StoreError::File { path: target.into(), reason });
        }
        let failed = |error| StoreError::file(target, &error);
        let draft = with_ending(&real_path(target)?, &format!(".{}.part", std::process::id()));
        let file = File::create_new(&draft).map_err(failed)?;
        let written = self.copy_to(&draft).and_then(|()| {
            let size = file.sync_all().and_then(|()| file.metadata()).map_err(failed)?.len();
            drop(file);
            fs::rename(&draft, target).map_err(failed)?;
            Ok(size)
        });
        if written.is_err() {
            let _ = fs::remove_file(&draft);
        }
        written
    }

    fn copy_to(&self, draft: &Path) -> Result<(), StoreError> {
        let mut copy = Connection::open(draft)?;
        // In one step, since a copy made in several starts again whenever the server commits.
        if Backup::new(&self.0, &mut copy)?.step(-1)? != StepResult::Done {
            return Err(StoreError::Unavailable("it is locked".into()));
        }
        // One plain file, which can be read from a disk that cannot be written.
        copy.execute_batch("PRAGMA journal_mode = DELETE")?;
        Ok(())
    }
}
