//! The database file: recognising it, locking it, and bringing its format up to date.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::error::{Result, StoreError};

/// The `application_id` in SQLite's file header, which marks a database as ours.
const APPLICATION_ID: [u8; 4] = *b"Snak";
/// Append only: a file's format version is the number of these that have been applied to it.
const MIGRATIONS: &[M<'static>] = &[
    M::up(concat!("PRAGMA application_id = 0x536E616B;", include_str!("1-first.sql"))),
    M::up(include_str!("2-second.sql")),
];
const VERSION: u32 = MIGRATIONS.len() as u32;
/// How long to wait for another program's lock.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// What the write-ahead log shrinks back to after a long read has made it grow.
const WAL_SIZE_LIMIT: u32 = 16 << 20;

/// The one connection that writes, with the lock that makes it the only one.
pub(super) struct LockedDatabase {
    pub connection: Connection,
    pub path: PathBuf,
    /// The operating system releases the lock however the process ends.
    lock: File,
}

impl LockedDatabase {
    pub fn close(self) {
        drop(self.connection);
        // A starting child process may have inherited the file, so closing is not enough.
        let _ = self.lock.unlock();
    }
}

/// What tells a file from another that has taken its name: its device and inode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FileId(u64, u64);

impl FileId {
    /// It does not open the file, because closing it again would cancel SQLite's locks.
    #[cfg(unix)]
    pub fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).ok().map(|file| Self(file.dev(), file.ino()))
    }

    /// Windows does not let a file that SQLite has open be moved or deleted.
    #[cfg(not(unix))]
    pub fn of(path: &Path) -> Option<Self> {
        path.exists().then_some(Self(0, 0))
    }
}

pub(super) fn open_locked(path: &Path) -> Result<LockedDatabase> {
    let real = real_path(path)?;
    let lock_path = with_suffix(&real, ".lock");
    // Check the file first, so that no lock file is made beside another program's. If one exists,
    // lock first: reading a database that this process has open would cancel SQLite's own locks.
    if !lock_path.exists() {
        is_our_database(path)?;
    }
    let mut writable = OpenOptions::new();
    writable.write(true).create(true).truncate(false);
    let lock = writable.open(lock_path).map_err(|error| StoreError::file(path, &error))?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(StoreError::InUse(path.into())),
        Err(TryLockError::Error(error)) => return Err(StoreError::file(path, &error)),
    }
    if is_our_database(path)? && with_suffix(&real, "-wal").exists() {
        // A newer version number may be only in the log, which a writer would merge into the file.
        open_read_only(&real)?;
    }
    // SQLite would quietly fall back to reading a file that it may not write.
    drop(writable.open(&real).map_err(|error| StoreError::file(path, &error))?);
    let mut connection = Connection::open(&real)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // Migrate before turning the log on, so that the main file always has the application id.
    migrate(&mut connection)?;
    connection.execute_batch(&format!(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA journal_size_limit = {WAL_SIZE_LIMIT};"
    ))?;
    // The first read creates the log's files, which are watched from here on.
    connection.query_row("SELECT count(*) FROM counters", [], |_| Ok(()))?;
    Ok(LockedDatabase { connection, path: real, lock })
}

pub(super) fn in_memory() -> Result<Connection> {
    let mut connection = Connection::open_in_memory()?;
    migrate(&mut connection)?;
    Ok(connection)
}

/// Opens an existing database for reading, without taking its lock.
pub(super) fn open_existing(path: &Path) -> Result<Connection> {
    if !is_our_database(path)? {
        return Err(StoreError::Missing(path.into()));
    }
    open_read_only(&real_path(path)?)
}

pub(super) fn open_read_only(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    check_version(path, connection.pragma_query_value(None, "user_version", |row| row.get(0))?)?;
    Ok(connection)
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A path that is the same for every link to a file, and that SQLite never takes for a URI.
pub(super) fn real_path(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path)
        .or_else(|_| std::path::absolute(path))
        .map_err(|error| StoreError::file(path, &error))
}

/// True for a database of ours, and false for a missing or empty file. It reads the header itself,
/// since SQLite may repair or add to a file that it opens.
fn is_our_database(path: &Path) -> Result<bool> {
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

fn check_version(path: &Path, found: u32) -> Result<()> {
    if found > VERSION {
        return Err(StoreError::FromTheFuture { path: path.into(), found, known: VERSION });
    }
    Ok(())
}

fn migrate(connection: &mut Connection) -> Result<()> {
    connection.set_prepared_statement_cache_capacity(32);
    Migrations::from_slice(MIGRATIONS).to_latest(connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => StoreError::Failed(other.to_string()),
    })
}
