//! Copies an open database to a new file.

use std::fs::{self, OpenOptions};
use std::path::Path;

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use super::error::{Result, StoreError};
use super::file::{real_path, with_suffix};

/// Who may read a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Default,
    OwnerOnly,
}

/// Returns the copy's size. It gets the name `target` only once it is whole and has passed `check`.
pub(super) fn write_copy(
    source: &Connection,
    target: &Path,
    access: Access,
    check: impl FnOnce(&Connection) -> Result<()>,
) -> Result<u64> {
    if target.symlink_metadata().is_ok() {
        let reason = "it exists, and a backup never replaces a file: choose a new name".into();
        return Err(StoreError::File { path: target.into(), reason });
    }
    let failed = |error| StoreError::file(target, &error);
    let partial = with_suffix(&real_path(target)?, &format!(".{}.part", std::process::id()));
    let mut options = OpenOptions::new();
    // On Windows a file takes the permissions of its folder.
    if access == Access::OwnerOnly {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let file = options.write(true).create_new(true).open(&partial).map_err(failed)?;
    let written = copy_pages(source, &partial).and_then(|copy| check(&copy)).and_then(|()| {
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

fn copy_pages(source: &Connection, partial: &Path) -> Result<Connection> {
    let mut copy = Connection::open(partial)?;
    // Copy in one step, because a copy in several steps restarts whenever the server commits.
    if Backup::new(source, &mut copy)?.step(-1)? != StepResult::Done {
        return Err(StoreError::Unavailable("it is locked".into()));
    }
    // With no write-ahead log the copy is one file, and can be opened on a read-only disk.
    copy.execute_batch("PRAGMA journal_mode = DELETE")?;
    Ok(copy)
}
