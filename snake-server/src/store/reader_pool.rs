//! The connections on which a server reads its database.

use std::path::{Path, PathBuf};

use parking_lot::{Mutex, RwLock};
use rusqlite::Connection;

use super::error::{Result, StoreError};
use super::file::{self, FileId};
use super::reader::Reader;

pub(super) struct ReaderPool {
    /// The file to read. Each read holds this lock, so taking it for writing waits for them all.
    source: RwLock<(PathBuf, Option<FileId>)>,
    idle: Mutex<Vec<Connection>>,
}

impl ReaderPool {
    pub fn new(path: &Path) -> Self {
        Self { source: RwLock::new((path.into(), FileId::of(path))), idle: Mutex::default() }
    }

    /// Blocks.
    pub fn read<T>(&self, queries: impl FnOnce(Reader<'_>) -> Result<T>) -> Result<T> {
        let source = self.source.read();
        let (path, id) = &*source;
        let spare = self.idle.lock().pop();
        let mut connection = match spare {
            Some(connection) => connection,
            None if FileId::of(path) == *id => file::open_read_only(path)?,
            None => return Err(StoreError::Unavailable("its file has been moved".into())),
        };
        let result = queries(Reader::new(&*connection.transaction()?));
        self.idle.lock().push(connection);
        result
    }

    /// Closes every connection and runs `work`. No read starts until it has returned.
    pub fn while_closed<T>(&self, work: impl FnOnce() -> T) -> T {
        let _no_reads = self.source.write();
        self.idle.lock().clear();
        work()
    }

    /// Makes later reads use the file that is now at `path`.
    pub fn switch_to(&self, path: &Path) {
        let mut source = self.source.write();
        self.idle.lock().clear();
        *source = (path.into(), FileId::of(path));
    }
}
