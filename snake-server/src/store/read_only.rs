//! Reads or backs up a database without locking it, so that a running server is not disturbed.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use rusqlite::Connection;
use tempfile::TempDir;

use super::copy::{Access, write_copy};
use super::error::{Result, StoreError};
use super::file::{self, real_path, with_suffix};
use super::reader::Reader;

/// A database as it was when it was opened, whether or not a server is writing to it.
pub struct ReadOnlyStore {
    connection: Connection,
    /// Declared last, so that it is deleted after the connection has closed.
    _temporary_copy: Option<TempDir>,
}

impl ReadOnlyStore {
    pub fn open(path: &Path) -> Result<Self> {
        match begin_reading(path) {
            // To read a database that has a write-ahead log, SQLite must make files beside it.
            Err(StoreError::Unavailable(_) | StoreError::Failed(_)) => {
                let folder = copy_files(&real_path(path)?).map_err(|error| {
                    let reason = format!(
                        "it cannot be read where it is, nor copied to the temporary folder: {error}"
                    );
                    StoreError::File { path: path.into(), reason }
                })?;
                let connection = begin_reading(&folder.path().join(COPY))?;
                Ok(Self { connection, _temporary_copy: Some(folder) })
            }
            connection => Ok(Self { connection: connection?, _temporary_copy: None }),
        }
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader::new(&self.connection)
    }

    /// Copies the database to the new file `target`, checks the copy, and returns its size.
    /// A failure leaves no file.
    pub fn back_up(&self, target: &Path) -> Result<u64> {
        write_copy(&self.connection, target, Access::Default, |copy| Reader::new(copy).verify())
    }
}

const COPY: &str = "copy.db";

fn begin_reading(path: &Path) -> Result<Connection> {
    let connection = file::open_existing(path)?;
    // The first read of a transaction fixes what all the others see.
    connection.execute_batch("BEGIN")?;
    connection.query_row("SELECT count(*) FROM sqlite_schema", [], |_| Ok(()))?;
    Ok(connection)
}

/// Copies a database and its log to a folder that only this user can read.
fn copy_files(path: &Path) -> io::Result<TempDir> {
    const SUFFIXES: [&str; 2] = ["", "-wal"];
    let versions = || {
        SUFFIXES.map(|suffix| {
            let file = fs::metadata(with_suffix(path, suffix)).ok()?;
            Some((file.len(), file.modified().ok()))
        })
    };
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix("snakefest-").tempdir()?;
    let before = versions();
    for (suffix, _) in SUFFIXES.iter().zip(&before).filter(|(_, version)| version.is_some()) {
        let mut copy = File::create_new(with_suffix(&folder.path().join(COPY), suffix))?;
        io::copy(&mut File::open(with_suffix(path, suffix))?, &mut copy)?;
    }
    if versions() != before {
        return Err(io::Error::other("it changed meanwhile, so try again"));
    }
    Ok(folder)
}
