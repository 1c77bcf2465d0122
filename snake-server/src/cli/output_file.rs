//! The file that `--output` names.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::CliError;
use crate::{contest::TokenKey, store::with_suffix};

/// It replaces an earlier file only once it is [finished](Self::finish).
pub struct OutputFile {
    path: PathBuf,
    file: File,
    /// `None` for a device or a pipe, which is written directly.
    temporary: Option<TempPath>,
}

impl OutputFile {
    /// Refuses to replace `database`, a file that belongs to it, or one of `inputs`.
    /// Only its owner can read a file that `is_secret`.
    pub fn new(
        path: PathBuf,
        database: &Path,
        inputs: &[&PathBuf],
        is_secret: bool,
    ) -> Result<Self, CliError> {
        let path = fs::canonicalize(&path).unwrap_or(path);
        let real = fs::canonicalize(database).unwrap_or(database.into());
        let own = ["", "-wal", "-shm"].map(|suffix| with_suffix(&real, suffix));
        let key = TokenKey::path(database);
        let mut kept = own.iter().chain([&key]).chain(inputs.iter().copied());
        if let Some(input) = kept.find(|it| fs::canonicalize(it).is_ok_and(|it| it == path)) {
            let input = input.file_name().unwrap_or_default().display();
            return Err(CliError::usage(format!(
                "--output would replace {input}: choose another name"
            )));
        }
        match open(&path, is_secret) {
            Ok((file, temporary)) => Ok(Self { path, file, temporary }),
            Err(error) => Err(cannot_write(&path, &error)),
        }
    }

    pub fn error(&self, error: io::Error) -> CliError {
        cannot_write(&self.path, &error)
    }

    pub fn finish(self) -> Result<(), CliError> {
        let Self { path, file, temporary } = self;
        drop(file);
        let persisted = temporary.map_or(Ok(()), |temporary| temporary.persist(&path));
        persisted.map_err(|failed| cannot_write(&path, &failed.error))
    }
}

fn open(path: &Path, is_secret: bool) -> io::Result<(File, Option<TempPath>)> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file() || it.permissions().readonly()) {
        return Ok((File::create(path)?, None));
    }
    let folder = std::path::absolute(path)?.with_file_name("");
    let mut builder = tempfile::Builder::new();
    builder.prefix(".snakefest-");
    // By default, a temporary file is for its owner alone.
    let (file, temporary) = match is_secret {
        true => builder.tempfile_in(folder)?.into_parts(),
        false => builder.make_in(folder, |path| File::create_new(path))?.into_parts(),
    };
    if let Some(existing) = existing.filter(|_| !is_secret) {
        // Some file systems have no permissions.
        _ = file.set_permissions(existing.permissions());
    }
    Ok((file, Some(temporary)))
}

fn cannot_write(path: &Path, error: &io::Error) -> CliError {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        _ => error.to_string(),
    };
    CliError::failed(format!("cannot write {}: {reason}", path.display()))
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
