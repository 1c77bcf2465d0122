//! The database file: recognising it, locking it, and bringing its format up to date.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::StoreError;

/// "Snak", in the place where SQLite lets a program sign its files.
const APPLICATION_ID: [u8; 4] = *b"Snak";
/// Only ever added to: a file's format version is the number of these that it has had.
const MIGRATIONS: &[M<'static>] =
    &[M::up(concat!("PRAGMA application_id = 0x536E616B;", include_str!("1-first.sql")))];
const VERSION: u32 = MIGRATIONS.len() as u32;
/// How long to wait for another program's lock.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// What the write-ahead log shrinks back to after a long read has made it grow.
const LOG_BYTES: u32 = 16 << 20;

/// The one connection that writes, with the lock that makes it the only one.
pub(super) struct Owned {
    pub connection: Connection,
    pub path: PathBuf,
    /// The system lets go of it however the process ends.
    pub lock: File,
}

pub(super) fn own(path: &Path) -> Result<Owned, StoreError> {
    let real = real_path(path)?;
    let lock_path = with_ending(&real, ".lock");
    // A stranger's file gets no lock file beside it. But where there is one, it is taken first:
    // looking into a database that this process has open would cancel SQLite's own locks.
    if !lock_path.exists() {
        recognise(path)?;
    }
    let lock = OpenOptions::new().write(true).create(true).truncate(false).open(lock_path);
    let lock = lock.map_err(|error| StoreError::file(path, &error))?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(StoreError::InUse(path.into())),
        Err(TryLockError::Error(error)) => return Err(StoreError::file(path, &error)),
    }
    if recognise(path)? && with_ending(&real, "-wal").exists() {
        // A newer version may stand only in the log, which a writer would fold into the file.
        read_only(&real)?;
    }
    // SQLite would quietly fall back to reading a file that it may not write.
    let writable = OpenOptions::new().write(true).create(true).truncate(false).open(&real);
    drop(writable.map_err(|error| StoreError::file(path, &error))?);
    let mut connection = Connection::open(&real)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // Before the log is turned on, so that the file's own header always carries the signature.
    migrate(&mut connection)?;
    connection.execute_batch(&format!(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA journal_size_limit = {LOG_BYTES};"
    ))?;
    Ok(Owned { connection, path: real, lock })
}

pub(super) fn in_memory() -> Result<Connection, StoreError> {
    let mut connection = Connection::open_in_memory()?;
    migrate(&mut connection)?;
    Ok(connection)
}

/// Opens an existing database for reading, from a process that does not own it.
pub(super) fn visit(path: &Path) -> Result<Connection, StoreError> {
    if !recognise(path)? {
        return Err(StoreError::Missing(path.into()));
    }
    read_only(&real_path(path)?)
}

pub(super) fn read_only(path: &Path) -> Result<Connection, StoreError> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    check_version(path, connection.pragma_query_value(None, "user_version", |row| row.get(0))?)?;
    Ok(connection)
}

pub fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The same for every link to a file, and never something that SQLite takes for a URI.
pub(super) fn real_path(path: &Path) -> Result<PathBuf, StoreError> {
    fs::canonicalize(path)
        .or_else(|_| std::path::absolute(path))
        .map_err(|error| StoreError::file(path, &error))
}

/// Whether `path` holds a database of ours, as against nothing. It reads the header itself,
/// since SQLite may repair or add to a file that it opens.
fn recognise(path: &Path) -> Result<bool, StoreError> {
    let failed = |error| StoreError::file(path, &error);
    match fs::metadata(path) {
        Ok(found) if found.is_file() => {}
        Ok(_) => return Err(StoreError::NotOurs(path.into())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
        Err(error) => return Err(failed(error)),
    }
    let mut header = Vec::new();
    File::open(path).and_then(|file| file.take(100).read_to_end(&mut header)).map_err(failed)?;
    if header.is_empty() {
        return Ok(false);
    }
    if !header.starts_with(b"SQLite format 3\0") || header.get(68..72) != Some(&APPLICATION_ID) {
        return Err(StoreError::NotOurs(path.into()));
    }
    check_version(path, u32::from_be_bytes([header[60], header[61], header[62], header[63]]))?;
    Ok(true)
}

fn check_version(path: &Path, found: u32) -> Result<(), StoreError> {
    if found > VERSION {
        return Err(StoreError::FromTheFuture { path: path.into(), found, known: VERSION });
    }
    Ok(())
}

fn migrate(connection: &mut Connection) -> Result<(), StoreError> {
    connection.set_prepared_statement_cache_capacity(32);
    Migrations::from_slice(MIGRATIONS).to_latest(connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => StoreError::Failed(other.to_string()),
    })
}
