//! The best solo score, which is kept in a file of one number.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

/// `None` if the system names no folder for a user's data.
pub fn usual_path() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("snake-fest").join("best-score"))
}

/// 0 if there is no file yet.
pub fn read(path: &Path) -> io::Result<u32> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(0),
        text => text?.trim().parse().map_err(|_| io::Error::other("it does not hold a number")),
    }
}

/// Stores `score` unless the file has a better one, as it may from a game in another terminal.
/// A file that cannot be read is left as it is.
pub fn raise(path: &Path, score: u32) -> io::Result<()> {
    if score <= read(path)? {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let draft = path.with_extension(std::process::id().to_string());
    fs::write(&draft, format!("{score}\n"))?;
    fs::rename(draft, path)
}
