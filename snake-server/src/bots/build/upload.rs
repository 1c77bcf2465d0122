//! A bot's source as its author sends it, one file or a zip, and the safe unpacking of that.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Cursor, Read, Write},
    path::Path,
    sync::Arc,
};

use snake_shared::names::printable;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

pub const MAX_UPLOAD_BYTES: usize = 8 << 20;
pub const MAX_UNPACKED_BYTES: usize = 32 << 20;
pub const MAX_FILES: usize = 500;
/// The entries of a zip or a folder that are looked at, including those that are left out.
const MAX_ENTRIES: usize = 20_000;
const MAX_PATH_BYTES: usize = 200;
/// The folder in which a build puts what it makes.
pub(super) const OUTPUT_FOLDER: &str = ".build";
/// What systems and editors add to a folder. Every name that starts with a dot is left out too.
const CLUTTER: &[&str] = &["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "target", "venv"];

/// Each file's content by its path, which has forward slashes and stays inside the bot's folder.
pub(super) type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, PartialEq, Eq)]
pub struct Upload {
    /// It gives a single file its language. It may come from anyone.
    pub file_name: String,
    pub bytes: Arc<[u8]>,
}

impl Upload {
    /// Reads a source file or a zip, or packs a folder. The same folder always gives the same bytes.
    pub fn read(path: &Path) -> Result<Self, String> {
        let unreadable = |error: io::Error| format!("cannot read {}: {error}", path.display());
        let real = fs::canonicalize(path).map_err(unreadable)?;
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let (file_name, bytes) = if real.is_dir() {
            let mut files = Collector::default();
            files.add_folder(&real, "")?;
            // A school's system puts each student's zip in a folder of its own.
            if let [only] = &files.files.keys().collect::<Vec<_>>()[..]
                && only.to_lowercase().ends_with(".zip")
            {
                return Self::read(&real.join(only));
            }
            (format!("{name}.zip"), pack(&files.files).map_err(unreadable)?)
        } else if real.is_file() {
            let file = File::open(&real).map_err(unreadable)?;
            (name.into(), read_at_most(file, MAX_UPLOAD_BYTES).map_err(unreadable)?)
        } else {
            return Err(format!("{} is neither a file nor a folder", path.display()));
        };
        let upload = Self { file_name, bytes: bytes.into() };
        upload.check_size().map(|()| upload)
    }

    /// A zip of text files, each with its path. They are all in `folder`, so that unpacking does not
    /// scatter them.
    pub fn zip_of<'a>(folder: &str, files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let files = files.into_iter().map(|(path, text)| (format!("{folder}/{path}"), text.into()));
        let bytes = pack(&files.collect()).expect("writing to memory does not fail");
        Self { file_name: format!("{folder}.zip"), bytes: bytes.into() }
    }

    /// Identifies the content and the file name, as 64 hex digits.
    pub fn hash(&self) -> String {
        let name = blake3::hash(self.file_name.as_bytes());
        blake3::keyed_hash(name.as_bytes(), &self.bytes).to_hex().to_string()
    }

    /// Fails, with a sentence for the author, unless it can be unpacked within the limits.
    pub fn check(&self) -> Result<(), String> {
        self.unpack().map(drop)
    }

    pub(super) fn unpack(&self) -> Result<Files, String> {
        self.check_size()?;
        let mut files = Collector::default();
        if self.bytes.starts_with(b"PK\x03\x04") || self.file_name.to_lowercase().ends_with(".zip")
        {
            files.add_zip(&self.bytes)?;
        } else {
            let name = self.file_name.rsplit(['/', '\\']).next().unwrap_or_default();
            files.add(name, &*self.bytes)?;
        }
        if files.files.values().all(Vec::is_empty) {
            return Err("it is empty: send a source file, or a zip of the bot's folder".into());
        }
        Ok(without_wrapping_folders(files.files))
    }

    fn check_size(&self) -> Result<(), String> {
        if self.bytes.len() > MAX_UPLOAD_BYTES {
            return Err(format!("it is over the limit of {} MiB", MAX_UPLOAD_BYTES >> 20));
        }
        Ok(())
    }
}

/// Gathers files, and applies the limits as it goes.
#[derive(Default)]
struct Collector {
    files: Files,
    bytes: usize,
    entries: usize,
}

impl Collector {
    fn add_zip(&mut self, bytes: &[u8]) -> Result<(), String> {
        let damaged = |error| {
            format!(
                "it is not a zip that can be read ({error}): make an ordinary zip, with no password"
            )
        };
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        for index in 0..zip.len() {
            self.count_entry()?;
            let entry = zip.by_index(index).map_err(damaged)?;
            // Zips made on macOS hold UTF-8 names without saying so.
            let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            if checked_path(&name)?.is_none() || name.ends_with('/') {
                continue;
            } else if entry.is_symlink() {
                return Err(link_refused(&name));
            }
            self.add(&name, entry)?;
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str) -> Result<(), String> {
        let unreadable = |error: io::Error| format!("cannot read {}: {error}", folder.display());
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            self.count_entry()?;
            let entry = entry.map_err(unreadable)?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            let kind = entry.file_type().map_err(unreadable)?;
            if checked_path(&name)?.is_none() {
                continue;
            } else if kind.is_dir() {
                self.add_folder(&entry.path(), &format!("{name}/"))?;
            } else if kind.is_file() {
                self.add(&name, File::open(entry.path()).map_err(unreadable)?)?;
            } else {
                return Err(link_refused(&name));
            }
        }
        Ok(())
    }

    fn count_entry(&mut self) -> Result<(), String> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES { Err(too_many_files()) } else { Ok(()) }
    }

    fn add(&mut self, name: &str, content: impl Read) -> Result<(), String> {
        let Some(path) = checked_path(name)? else { return Ok(()) };
        // What is read is counted, since the size that a zip declares may be a lie.
        let content = read_at_most(content, MAX_UNPACKED_BYTES - self.bytes)
            .map_err(|error| format!("{path:?} cannot be read: {error}"))?;
        self.bytes += content.len();
        let is_within = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        if self.bytes > MAX_UNPACKED_BYTES {
            return Err(format!(
                "it unpacks to over the limit of {} MiB",
                MAX_UNPACKED_BYTES >> 20
            ));
        } else if self.files.len() >= MAX_FILES {
            return Err(too_many_files());
        } else if self.files.keys().any(|it| is_within(it, &path) || is_within(&path, it)) {
            return Err(format!("{path:?} is in it twice, or as both a file and a folder"));
        }
        self.files.insert(path, content);
        Ok(())
    }
}

/// The path without `.` and empty parts, or `None` for clutter. Fails if it could leave its folder.
fn checked_path(name: &str) -> Result<Option<String>, String> {
    let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let shown: String = name.chars().take(80).collect();
    if name.starts_with('/') || name.get(1..2) == Some(":") || parts.contains(&"..") {
        Err(format!("the path {shown:?} leads outside the bot's folder"))
    } else if parts.is_empty() || parts.iter().any(|it| it.starts_with('.') || CLUTTER.contains(it))
    {
        Ok(None)
    } else if name.len() > MAX_PATH_BYTES {
        Err(format!("the path {shown:?}… is over the limit of {MAX_PATH_BYTES} bytes"))
    } else if name.contains([':', '\\']) || printable(name) != name {
        Err(format!("the path {shown:?} has a character that a file's name cannot have"))
    } else {
        Ok(Some(parts.join("/")))
    }
}

fn without_wrapping_folders(mut files: Files) -> Files {
    while let Some((folder, _)) = files.keys().next().and_then(|first| first.split_once('/')) {
        let prefix = format!("{folder}/");
        if !files.keys().all(|path| path.starts_with(&prefix)) {
            break;
        }
        files = files.into_iter().map(|(path, it)| (path[prefix.len()..].into(), it)).collect();
    }
    files
}

/// Reads one byte past `limit`, so that the caller can tell that there was more.
fn read_at_most(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn pack(files: &Files) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        zip.start_file(path, SimpleFileOptions::default().last_modified_time(Default::default()))?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn link_refused(name: &str) -> String {
    format!("{name:?} is a link or a special file: put a copy of the file in its place")
}

fn too_many_files() -> String {
    format!("it has over the limit of {MAX_FILES} files")
}

#[cfg(test)]
mod tests;
