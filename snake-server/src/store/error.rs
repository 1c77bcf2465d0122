//! The store's error type.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

pub(super) type Result<T> = std::result::Result<T, StoreError>;

/// Why an operation failed. A failed operation changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("another server is using {}: stop it, or give this one its own --db", .0.display())]
    InUse(PathBuf),
    #[error("{} is not a Snake Fest database, and was left as it is: name another file with --db", .0.display())]
    NotOurs(PathBuf),
    #[error(
        "{} has format version {found}, and this program reads up to {known}: upgrade it. The file was left as it is",
        .path.display()
    )]
    FromTheFuture { path: PathBuf, found: u32, known: u32 },
    #[error("there is no database at {}: name one with --db", .0.display())]
    Missing(PathBuf),
    #[error("cannot use {}: {reason}", .path.display())]
    File { path: PathBuf, reason: String },
    #[error(
        "this database already has a {kind} called {name:?}: change the name, or use another --db"
    )]
    OtherKind { name: String, kind: String },
    #[error("the disk that holds the database is full: free some space on it")]
    DiskFull,
    /// A failing disk, a quota, or another program's lock.
    #[error("the database cannot be reached ({0}): check its disk, and what else has it open")]
    Unavailable(String),
    /// `copy` is where its contents have been saved.
    #[error("{} was moved, deleted or replaced while in use. {}", .path.display(), how_to_restore(.copy.as_deref()))]
    Moved { path: PathBuf, copy: Option<PathBuf> },
    #[error("the database is damaged ({0}): restore a backup")]
    Damaged(String),
    #[error("the database failed: {0}")]
    Failed(String),
    #[error("the database is closed")]
    Closed,
}

impl StoreError {
    /// Whether the same call may work later, as it does once a full disk has room.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::DiskFull | Self::Unavailable(_) | Self::Moved { .. })
    }

    /// Why a contest is paused, for anyone to read: it names none of the host's files. It promises
    /// that nothing is lost only where that is known, since a failing disk may have lost anything.
    pub fn pause_notice(&self) -> String {
        match self {
            Self::DiskFull => format!("{self}. Nothing is lost, and games then go on by themselves"),
            Self::Moved { .. } => {
                "the database was moved, deleted or replaced. The server's log says how to put it back".into()
            }
            _ => "the database cannot be reached. The server's log says why, and games go on if that is put right".into(),
        }
    }

    /// Whether the user named a file or a contest that cannot be used, which is exit status 2.
    pub fn is_bad_file(&self) -> bool {
        matches!(
            self,
            Self::NotOurs(_)
                | Self::FromTheFuture { .. }
                | Self::Missing(_)
                | Self::File { .. }
                | Self::OtherKind { .. }
        )
    }

    pub(super) fn file(path: impl Into<PathBuf>, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::File { path: path.into(), reason: error.to_string() },
        }
    }
}

fn how_to_restore(copy: Option<&Path>) -> String {
    match copy {
        Some(copy) => format!("All its games are saved in {}: move that file to its place", copy.display()),
        None => "No copy of it can be written: put it back, or free some disk space, before the server stops".into(),
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        let reason = error.to_string();
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::SystemIoFailure | ErrorCode::DatabaseBusy | ErrorCode::CannotOpen) => {
                Self::Unavailable(reason)
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged(reason),
            None if is_bad_value(&error) => Self::Damaged(reason),
            _ => Self::Failed(reason),
        }
    }
}

/// Whether a column holds something that this program never writes there.
fn is_bad_value(error: &rusqlite::Error) -> bool {
    use rusqlite::Error::*;
    matches!(
        error,
        FromSqlConversionFailure(..)
            | IntegralValueOutOfRange(..)
            | InvalidColumnType(..)
            | Utf8Error(..)
    )
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(format!("bad JSON: {error}"))
    }
}
