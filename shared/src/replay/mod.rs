//! The `.replay` format: a game's settings, start, headings and apples. See docs/reference/replays.md.
//!
//! For the workspace alone: the bytes are promised, and these Rust items are not.

mod bits;
mod header;
mod keyframes;
mod playback;
mod recorder;

use std::{io::Read, sync::Arc};

use self::{bits::BitReader, header::Header};
pub use self::{keyframes::Keyframes, playback::Playback, recorder::Recorder};
use crate::{Outcome, Pit, wire::Start};

/// The newest format, which is the one written.
pub const VERSION: u16 = 1;
/// The most bytes in a replay. The longest game of 64 snakes that eat on every tick fits.
pub const MAX_BYTES: usize = 160 << 20;

const MAGIC: [u8; 8] = *b"SNAKEPIT";
/// The magic and the version.
const PREAMBLE: usize = MAGIC.len() + 2;

/// Why bytes are not a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    #[error("this is not a Snake Fest replay")]
    NotAReplay,
    #[error(
        "this replay has format version {0}, and this program reads up to {VERSION}: upgrade it"
    )]
    FromTheFuture(u16),
    #[error("this replay is cut short or damaged: its checksum does not match")]
    Damaged,
    #[error("this replay is over the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("this replay is not valid: {0}")]
    Invalid(&'static str),
    #[error("playing this replay does not give the result that it records: {0}")]
    Mismatch(String),
    #[error("{0}")]
    Unreadable(String),
}

/// A stored game. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Replay {
    header: Arc<Header>,
    /// The file without its checksum.
    bytes: Arc<[u8]>,
    /// Where the ticks start, in bits.
    ticks_at: usize,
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
    pub fn start(&self) -> Start {
        let Header { pace, tick_ms, opening, outcome } = &*self.header;
        let names: Vec<_> = outcome.results.iter().map(|placing| placing.name.clone()).collect();
        Start::new(outcome.game, *pace, *tick_ms, *opening.rules(), &names)
    }

    /// The result as it was recorded.
    pub fn outcome(&self) -> &Outcome {
        &self.header.outcome
    }

    /// The game, at tick 0.
    pub fn play(&self) -> Playback {
        Playback::new(self.clone())
    }

    /// Plays the whole game and compares its result with the recorded one. Returns the last position.
    pub fn verify(&self) -> Result<Pit, ReplayError> {
        let mut playback = self.play();
        while playback.advance()? {}
        let pit = playback.pit();
        if !pit.is_over() {
            return Err(ReplayError::Mismatch(format!(
                "the game is not over at tick {}",
                pit.tick()
            )));
        }
        for (recorded, snake) in self.outcome().results.iter().zip(pit.snakes()) {
            let played = (pit.rank(snake.id()), snake.score(), snake.death());
            if played != (recorded.rank, recorded.score, recorded.death) {
                let name = &recorded.name;
                return Err(ReplayError::Mismatch(format!(
                    "{name} ends with another rank, score or death"
                )));
            }
        }
        Ok(pit.clone())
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
