//! Opens a replay file, and checks its version, checksum and header.

use std::{io::Read, sync::Arc};

use super::{
    ReplayError,
    bits::BitReader,
    format::{MAGIC, MAX_BYTES, PREAMBLE, VERSION},
    header::Header,
};
use crate::{Outcome, wire::Start};

/// A stored game. Cloning it is cheap.
///
/// ```no_run
/// # use snake_shared::Replay;
/// let replay = Replay::read(std::fs::File::open("games/1.replay")?)?;
/// for tick in replay.ticks() {
///     let (pit, directions) = tick?;
///     println!("{pit}snake 1 went {}", directions[0]);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    pub(super) header: Arc<Header>,
    /// The file without its checksum.
    pub(super) bytes: Arc<[u8]>,
    /// Where the ticks start, in bits.
    pub(super) ticks_at: usize,
}

impl Replay {
    /// Reads a file. Something that is not a replay is refused after its first bytes.
    pub fn read(source: impl Read) -> Result<Self, ReplayError> {
        let unreadable = |error: std::io::Error| ReplayError::Unreadable(error.to_string());
        let mut bytes = Vec::new();
        let mut source = source.take(PREAMBLE as u64);
        source.read_to_end(&mut bytes).map_err(unreadable)?;
        check_preamble(&bytes)?;
        source.set_limit(MAX_BYTES as u64);
        source.read_to_end(&mut bytes).map_err(unreadable)?;
        Self::from_bytes(&bytes)
    }

    /// Checks the version, the checksum and the header. The ticks are checked as they are played.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        check_preamble(bytes)?;
        if bytes.len() > MAX_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let (bytes, checksum) = bytes.split_last_chunk().ok_or(ReplayError::Damaged)?;
        if crc32fast::hash(bytes) != u32::from_le_bytes(*checksum) {
            return Err(ReplayError::Damaged);
        }
        let mut reader = BitReader { bytes, position: 8 * PREAMBLE };
        let header = Arc::new(Header::read(&mut reader)?);
        Ok(Self { header, ticks_at: reader.position.next_multiple_of(8), bytes: bytes.into() })
    }

    /// The `start` message that a spectator got.
    #[doc(hidden)]
    pub fn start(&self) -> Start {
        let Header { pace, tick_ms, opening, outcome } = &*self.header;
        let names: Vec<_> = outcome.results.iter().map(|placing| placing.name.clone()).collect();
        Start::new(outcome.game, *pace, *tick_ms, *opening.rules(), &names)
    }

    /// The result as it was recorded.
    pub fn outcome(&self) -> &Outcome {
        &self.header.outcome
    }
}

fn check_preamble(bytes: &[u8]) -> Result<(), ReplayError> {
    match bytes.strip_prefix(&MAGIC).ok_or(ReplayError::NotAReplay)? {
        &[low, high, ..] => match u16::from_le_bytes([low, high]) {
            0 => Err(ReplayError::Damaged),
            1..=VERSION => Ok(()),
            version => Err(ReplayError::FromTheFuture(version)),
        },
        _ => Err(ReplayError::Damaged),
    }
}
