//! Entrants' tokens, and the key that they are derived from.

use std::fmt;
use std::fs::{self, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::entrant::Division;
use super::names::name_key;
use crate::store::with_suffix;

const LENGTH: usize = 10;
/// Without 0, 1, i, l and o, which are mistaken for each other. Ten of these hold 49 bits.
const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";

/// What an entrant types to prove who they are. `Debug` hides it, to keep it out of logs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Token([u8; LENGTH]);

impl Token {
    /// Reads a typed token. Letter case, spaces and hyphens do not matter.
    pub fn parse(typed: &str) -> Option<Self> {
        let characters = typed.chars().filter(|&c| !c.is_whitespace() && c != '-').take(LENGTH + 1);
        let text = characters.collect::<String>().to_ascii_lowercase();
        let bytes: [u8; LENGTH] = text.as_bytes().try_into().ok()?;
        bytes.iter().all(|byte| ALPHABET.contains(byte)).then_some(Self(bytes))
    }

    /// The ten characters, for the host to hand to their owner.
    pub fn reveal(&self) -> String {
        self.0.iter().copied().map(char::from).collect()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

#[derive(Debug, thiserror::Error)]
pub enum TokenKeyError {
    #[error("cannot use the token key {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    #[error("{} is not a token key: restore it, or delete it to give every entrant a new token", .0.display())]
    Damaged(PathBuf),
}

/// The secret behind all of a database's tokens. It has a file of its own, so that the
/// database can be shared without giving any token away.
#[derive(Clone)]
pub struct TokenKey([u8; 32]);

impl TokenKey {
    /// A new key, which is not saved.
    pub fn random() -> Self {
        Self(rand::random())
    }

    /// The file that holds a database's key.
    pub fn path(database: &Path) -> PathBuf {
        with_suffix(database, ".key")
    }

    /// Tells this key from any other, and gives nothing of it away.
    pub fn fingerprint(&self) -> String {
        let hash = blake3::derive_key("Snake Fest token key fingerprint", &self.0);
        blake3::Hash::from(hash).to_hex().to_string()
    }

    /// Reads `DATABASE.key`, which is made on first use. Hold the database's lock while calling this.
    pub fn beside(database: &Path) -> Result<Self, TokenKeyError> {
        match Self::read(database) {
            Err(TokenKeyError::Io(path, error)) if error.kind() == io::ErrorKind::NotFound => {
                let key = Self::random();
                key.save(&path).map_err(|error| TokenKeyError::Io(path, error))?;
                Ok(key)
            }
            read => read.inspect(|_| restrict_permissions(&Self::path(database))),
        }
    }

    /// Reads `DATABASE.key`, and changes nothing.
    pub fn read(database: &Path) -> Result<Self, TokenKeyError> {
        let path = Self::path(database);
        let mut text = Vec::new();
        let read = fs::File::open(&path).and_then(|file| file.take(1024).read_to_end(&mut text));
        read.map_err(|error| TokenKeyError::Io(path.clone(), error))?;
        let key =
            blake3::Hash::from_hex(text.trim_ascii()).map_err(|_| TokenKeyError::Damaged(path))?;
        Ok(Self(key.into()))
    }

    /// Writes by renaming, so that a crash never leaves half a key.
    fn save(&self, path: &Path) -> io::Result<()> {
        let draft = with_suffix(path, ".new");
        // If a stale draft cannot be removed, creating the new one reports it.
        let _ = fs::remove_file(&draft);
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(&draft)?;
        writeln!(file, "{}", blake3::Hash::from(self.0).to_hex())?;
        file.sync_all()?;
        fs::rename(draft, path)
    }

    /// An entrant's token. `issue` counts from 0, and goes up each time that the host reissues it.
    pub fn token(&self, contest: &str, division: Division, name: &str, issue: u32) -> Token {
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        for part in ["token", contest, division.as_str(), &name_key(name), &issue.to_string()] {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
        }
        let mut bytes = [0; 16];
        hasher.finalize_xof().fill(&mut bytes);
        let mut number = u128::from_le_bytes(bytes);
        let base = ALPHABET.len() as u128;
        Token(std::array::from_fn(|_| {
            let digit = number % base;
            number /= base;
            ALPHABET[digit as usize]
        }))
    }
}

/// A copied key often loses its permissions. Some file systems have none, so a failure to
/// restore them is only a warning.
#[cfg(unix)]
fn restrict_permissions(path: &Path) {
    use std::os::unix::fs::PermissionsExt;
    let is_shared = || fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o077 != 0);
    if is_shared()
        && (fs::set_permissions(path, fs::Permissions::from_mode(0o600)).is_err() || is_shared())
    {
        tracing::warn!(
            "other users of this computer can read {}, and so work out every token",
            path.display()
        );
    }
}

/// On Windows a file takes the permissions of its folder.
#[cfg(not(unix))]
fn restrict_permissions(_: &Path) {}
