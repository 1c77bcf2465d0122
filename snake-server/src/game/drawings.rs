//! A finished game's drawings, compressed for each snake so that each can be given out alone.

use std::io::{Read, Write};

use bytes::Bytes;
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use snake_shared::{
    GameId, Seed,
    draw::{MAX_SNAKE_BYTES, SnakeDrawings, file_header},
};

use super::Recording;

/// What a game's bots drew and printed. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct GameDrawings {
    pub game: GameId,
    pub seed: Seed,
    /// Only those that drew or printed, in the order of their ids.
    pub snakes: Vec<CompressedDrawings>,
}

/// One snake's part of a `.drawings` file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompressedDrawings {
    /// The snake's id.
    pub id: usize,
    pub author: Author,
    /// The JSON, in the zlib format.
    pub zlib: Bytes,
}

/// Who may see a snake's drawings, besides the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Author {
    /// Anyone may.
    BuiltIn,
    /// The entrant of this name, in the contest that the game belongs to.
    Entrant(String),
    /// The bearer of the `resume` secret that has this hash.
    Guest(String),
}

impl GameDrawings {
    pub fn is_empty(&self) -> bool {
        self.snakes.is_empty()
    }

    /// The memory that it takes.
    pub fn size(&self) -> usize {
        self.snakes.iter().map(|snake| snake.zlib.len()).sum()
    }

    /// Leaves out each snake whose bytes are not that snake's drawings, as another machine's may
    /// not be. Call it on a blocking thread.
    #[must_use]
    pub fn checked(mut self) -> Self {
        self.snakes.retain(|snake| {
            let read = snake.to_json().and_then(|json| serde_json::from_slice(&json).ok());
            read.is_some_and(|read: SnakeDrawings| read.id == snake.id)
        });
        self
    }

    /// The `.drawings` file, with the snakes that `is_shown` chooses. A snake whose stored bytes
    /// are damaged is left out. This decompresses up to 4 MiB for each, so call it on a blocking thread.
    pub fn to_json(&self, is_shown: impl Fn(&CompressedDrawings) -> bool) -> Vec<u8> {
        let mut json = file_header(self.game, self.seed).into_bytes();
        let shown = self.snakes.iter().filter(|snake| is_shown(snake));
        for (index, snake) in shown.filter_map(CompressedDrawings::to_json).enumerate() {
            json.extend((index > 0).then_some(b','));
            json.extend(snake);
        }
        json.extend(b"]}");
        json
    }
}

impl CompressedDrawings {
    pub fn new(id: usize, author: Author, recording: &Recording) -> Self {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(3));
        let written = encoder.write_all(recording.to_json(id).as_bytes());
        let zlib = written.and_then(|()| encoder.finish()).expect("a vector takes any bytes");
        Self { id, author, zlib: zlib.into_boxed_slice().into() }
    }

    /// `None` if it is damaged or over the limit.
    fn to_json(&self) -> Option<Vec<u8>> {
        let mut json = Vec::new();
        let mut decoder = ZlibDecoder::new(&self.zlib[..]).take(MAX_SNAKE_BYTES as u64 + 1);
        let length = decoder.read_to_end(&mut json).ok()?;
        (1..=MAX_SNAKE_BYTES).contains(&length).then_some(json)
    }
}

impl Author {
    /// The secret itself is not kept, because it lets its bearer take the guest's seat.
    pub fn guest(resume_secret: &str) -> Self {
        Self::Guest(blake3::hash(resume_secret.as_bytes()).to_hex().to_string())
    }
}
