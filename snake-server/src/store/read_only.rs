//! Reads or backs up a database without locking it, so that a running server is not disturbed.

use std::fs::{self, File};
use std::path::Path;

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use super::error::{Result, StoreError};
use super::file::{self, real_path, with_suffix};
use super::reader::Reader;

/// A database as it was when it was opened, whether or not a server is writing to it.
pub struct ReadOnlyStore(Connection);

impl ReadOnlyStore {
    pub fn open(path: &Path) -> Result<Self> {
        let connection = file::open_existing(path)?;
        // The first read of a transaction fixes what all the others see.
        connection.execute_batch("BEGIN")?;
        connection.query_row("SELECT count(*) FROM counters", [], |_| Ok(()))?;
        Ok(Self(connection))
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader::new(&self.0)
    }

    /// Copies the database to the new file `target` and returns its size. A failure leaves no file.
    pub fn back_up(&self, target: &Path) -> Result<u64> {
        if target.symlink_metadata().is_ok() {
            let reason = "it exists, and a backup never replaces a file: choose a new name".into();
            return Err(StoreError::File { path: target.into(), reason });
        }
        let failed = |error| StoreError::file(target, &error);
        let partial = with_suffix(&real_path(target)?, &format!(".{}.part", std::process::id()));
        let file = File::create_new(&partial).map_err(failed)?;
        let written = self.copy_to(&partial).and_then(|()| {
            let size = file.sync_all().and_then(|()| file.metadata()).map_err(failed)?.len();
            drop(file);
            fs::rename(&partial, target).map_err(failed)?;
            Ok(size)
        });
        if written.is_err() {
            let _ = fs::remove_file(&partial);
        }
        written
    }

    fn copy_to(&self, partial: &Path) -> Result<()> {
        let mut copy = Connection::open(partial)?;
        // Copy in one step, because a copy in several steps restarts whenever the server commits.
        if Backup::new(&self.0, &mut copy)?.step(-1)? != StepResult::Done {
            return Err(StoreError::Unavailable("it is locked".into()));
        }
        // With no write-ahead log the copy is one file, and can be opened on a read-only disk.
        copy.execute_batch("PRAGMA journal_mode = DELETE")?;
        Ok(())
    }
}
