//! The start-up that `fest` and `ladder` share.

use std::{
    io::{BufRead, Read},
    sync::Arc,
};

use tokio::sync::mpsc;

use super::{Failure, HostingFlags, Ports};
use crate::{
    contest::{EntrantRegistry, TokenKey},
    store::Store,
};

/// A longer line is cut here.
const LONGEST_LINE: u64 = 4096;

/// What a contest needs before it opens its ports.
pub struct Venue {
    pub ports: Ports,
    pub store: Store,
    pub registry: Arc<EntrantRegistry>,
}

impl Venue {
    /// Takes the ports, then the database, then its token key, so that a refusal writes nothing.
    pub fn book(flags: &HostingFlags, contest: &str) -> Result<Self, Failure> {
        let ports = flags.bind()?;
        let store = Store::open(&flags.db)?;
        let key = TokenKey::beside(&flags.db).map_err(Failure::usage)?;
        Ok(Self { ports, store, registry: EntrantRegistry::new(contest, key) })
    }
}

/// The lines that the host types, until standard input ends.
pub fn typed_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    // A read of standard input cannot be cancelled, so the runtime must not wait for it.
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        let mut line = Vec::new();
        while let Ok(1..) = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
            if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
                _ = input.skip_until(b'\n');
            }
            if sender.blocking_send(String::from_utf8_lossy(&line).into_owned()).is_err() {
                break;
            }
            line.clear();
        }
    });
    lines
}
