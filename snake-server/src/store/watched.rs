//! Notices that the open database has been moved, deleted or replaced, and saves its contents.
//!
//! On Unix, SQLite goes on writing to a file that no longer has its name, and reports no error.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::Connection;
use tokio::sync::watch;

use super::copy::{Access, write_copy};
use super::error::{Result, StoreError};
use super::file::{self, FileId, LockedDatabase, with_suffix};
use super::reader_pool::ReaderPool;

/// Added to a database's name to name the copy that is saved when it is moved.
pub const RESCUED_SUFFIX: &str = ".rescued";
/// The database itself comes first.
const WATCHED_SUFFIXES: [&str; 4] = ["", "-wal", "-shm", ".lock"];

type FileIds = [Option<FileId>; WATCHED_SUFFIXES.len()];

/// The connection that writes, which is given out only while its files are where they were opened.
pub(super) struct WatchedDatabase {
    path: PathBuf,
    /// `None` after a failure to open it again.
    database: Option<LockedDatabase>,
    ids: FileIds,
    is_log_merged: bool,
    rescued: Option<RescuedCopy>,
    readers: Arc<ReaderPool>,
    /// Why nothing can be written until the file is back.
    displacement: watch::Sender<Option<StoreError>>,
}

struct RescuedCopy {
    path: PathBuf,
    size: u64,
    hash: blake3::Hash,
}

impl WatchedDatabase {
    pub fn new(
        database: LockedDatabase,
        readers: Arc<ReaderPool>,
        displacement: watch::Sender<Option<StoreError>>,
    ) -> Self {
        let (path, database) = (database.path.clone(), Some(database));
        let ids = file_ids(&path);
        Self { path, database, ids, is_log_merged: false, rescued: None, readers, displacement }
    }

    pub fn connection(&mut self) -> Result<&mut Connection> {
        if self.displacement.borrow().is_some() || file_ids(&self.path) != self.ids {
            let recovered = self.recover();
            let error = recovered.clone().err();
            if *self.displacement.borrow() != error {
                if let Some(error) = &error {
                    tracing::error!("no game starts or is reported, because {error}");
                }
                self.displacement.send_replace(error);
            }
            recovered?;
        }
        Ok(&mut self.database.as_mut().ok_or(StoreError::Closed)?.connection)
    }

    /// Fails unless all that has been committed is in a file that has a name.
    pub fn confirm_kept(&mut self) -> Result<()> {
        let in_place = self.connection().map(drop);
        let is_merged_in_place = self.is_log_merged && self.is_original_in_place();
        if self.rescued.is_some() || is_merged_in_place { Ok(()) } else { in_place }
    }

    fn recover(&mut self) -> Result<()> {
        if let Some(database) = self.database.as_ref().filter(|_| !self.is_log_merged) {
            // This makes a renamed file whole. It also empties the log, which SQLite would
            // otherwise apply to whichever file is given the database's name next.
            self.is_log_merged = self.readers.while_closed(|| merge_log(&database.connection));
        }
        let is_back = self.is_original_in_place()
            || self.rescued.as_ref().is_some_and(|copy| copy.is_same_as(&self.path));
        if is_back && self.is_log_merged {
            return self.reopen().map_err(|error| StoreError::Unavailable(error.to_string()));
        }
        if !self.rescued.as_ref().is_some_and(|copy| copy.path.exists()) {
            self.rescued = self.database.as_ref().and_then(|it| rescue(&it.connection, &self.path));
            self.rescued.iter().for_each(|copy| self.readers.switch_to(&copy.path));
        }
        let copy = self.rescued.as_ref().map(|copy| copy.path.clone());
        Err(StoreError::Moved { path: self.path.clone(), copy })
    }

    fn is_original_in_place(&self) -> bool {
        FileId::of(&self.path) == self.ids[0]
    }

    fn reopen(&mut self) -> Result<()> {
        self.ids[0] = FileId::of(&self.path);
        self.readers.while_closed(|| {
            self.database.take().into_iter().for_each(LockedDatabase::close);
            file::open_locked(&self.path).map(|database| self.database = Some(database))
        })?;
        self.readers.switch_to(&self.path);
        self.ids = file_ids(&self.path);
        self.is_log_merged = false;
        self.rescued = None;
        let path = self.path.display();
        tracing::warn!("{path} is open again, with all its games, after its files were moved");
        Ok(())
    }

    pub fn close(mut self) {
        // If the file has just been moved, this is the last chance to save it.
        let _ = self.connection();
        // The last connection to close merges the log into the file, so that must be the writer's.
        self.readers.while_closed(|| self.database.into_iter().for_each(LockedDatabase::close));
    }
}

impl RescuedCopy {
    /// Compares contents, since a file that is moved to another disk has a new identity.
    fn is_same_as(&self, path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|file| file.len() == self.size)
            && hash_of(path) == Some(self.hash)
    }
}

fn file_ids(path: &Path) -> FileIds {
    WATCHED_SUFFIXES.map(|suffix| FileId::of(&with_suffix(path, suffix)))
}

/// Returns false if the disk is full, or another program is still reading the log.
fn merge_log(connection: &Connection) -> bool {
    let is_busy = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    is_busy == Ok(false)
}

/// Saves a copy in the nearest folder above `path` that exists, or else in the temporary folder.
fn rescue(connection: &Connection, path: &Path) -> Option<RescuedCopy> {
    let nearest = path.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_path_buf);
    nearest.into_iter().chain([std::env::temp_dir()]).find_map(|folder| {
        let first = with_suffix(&folder.join(path.file_name()?), RESCUED_SUFFIX);
        let numbered = (2..).map(|number: u32| with_suffix(&first, &format!("-{number}")));
        let mut names = std::iter::once(first.clone()).chain(numbered);
        let path = names.find(|name| name.symlink_metadata().is_err())?;
        // It is not checked, because a damaged copy is better than none.
        let size = write_copy(connection, &path, Access::OwnerOnly, |_| Ok(())).ok()?;
        Some(RescuedCopy { hash: hash_of(&path)?, size, path })
    })
}

fn hash_of(path: &Path) -> Option<blake3::Hash> {
    Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize())
}
