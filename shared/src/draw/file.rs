//! The `.drawings` file: a game's drawings and printed lines, as JSON.

use serde::{Deserialize, Serialize};

use super::Drawing;
use crate::{GameId, MAX_SNAKES, Seed, names};

const FORMAT: &str = "snake-fest-drawings";
const VERSION: u64 = 1;

/// The most bytes of a file that one snake takes.
pub const MAX_SNAKE_BYTES: usize = 4 << 20;

/// A file that has been read and checked.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct DrawingsFile {
    pub game: GameId,
    pub seed: Seed,
    /// In the order of their ids.
    #[serde(default)]
    pub snakes: Vec<SnakeDrawings>,
}

/// What one snake's bot drew and printed in a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SnakeDrawings {
    pub id: usize,
    /// The first tick that was kept, if earlier ones were dropped to stay within the limit.
    pub dropped_before: Option<u32>,
    /// In order.
    #[serde(default)]
    pub ticks: Vec<TickDrawing>,
}

/// What a bot drew and printed on one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TickDrawing {
    pub tick: u32,
    #[serde(flatten)]
    pub drawing: Drawing,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub printed: Vec<String>,
}

/// Why a `.drawings` file cannot be read. The text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrawingsFileError {
    #[error("it is not a drawings file")]
    NotDrawings,
    #[error(
        "it is a drawings file of version {0}, and this program reads version {VERSION}: update Snake Fest"
    )]
    LaterVersion(u64),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

/// The start of a file. Its snakes follow, with commas between them, and then `]}`.
pub fn file_header(game: GameId, seed: Seed) -> String {
    format!(r#"{{"format":"{FORMAT}","version":{VERSION},"game":{game},"seed":"{seed}","snakes":["#)
}

impl DrawingsFile {
    pub fn read(bytes: &[u8]) -> Result<Self, DrawingsFileError> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u64,
        }

        let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
        match serde_json::from_slice::<Header>(bytes) {
            Ok(Header { format, .. }) if format != FORMAT => Err(DrawingsFileError::NotDrawings),
            Ok(Header { version: VERSION, .. }) => {
                serde_json::from_slice::<Self>(bytes).map_err(damaged)?.checked()
            }
            Ok(Header { version: 0, .. }) => Err(damaged("there is no version 0")),
            Ok(Header { version, .. }) => Err(DrawingsFileError::LaterVersion(version)),
            Err(error) if memchr::memmem::find(bytes, FORMAT.as_bytes()).is_some() => {
                Err(damaged(error))
            }
            Err(_) => Err(DrawingsFileError::NotDrawings),
        }
    }

    fn checked(mut self) -> Result<Self, DrawingsFileError> {
        self.snakes.sort_by_key(|snake| snake.id);
        let mut last_id = 0;
        for snake in &mut self.snakes {
            let id = snake.id;
            if !(last_id + 1..=MAX_SNAKES).contains(&id) {
                return Err(damaged(format!("snake {id} is listed twice, or cannot be in a game")));
            }
            last_id = id;
            if !snake.ticks.is_sorted_by(|earlier, later| earlier.tick < later.tick) {
                return Err(damaged(format!("the ticks of snake {id} are out of order")));
            }
            for line in snake.ticks.iter_mut().flat_map(|tick| &mut tick.printed) {
                *line = names::printable(line);
            }
        }
        Ok(self)
    }
}

impl SnakeDrawings {
    pub fn at(&self, tick: u32) -> Option<&TickDrawing> {
        Some(&self.ticks[self.ticks.binary_search_by_key(&tick, |it| it.tick).ok()?])
    }
}

/// The reason may quote the file, so it is cut and made printable.
fn damaged(reason: impl ToString) -> DrawingsFileError {
    let reason: String = reason.to_string().chars().take(200).collect();
    DrawingsFileError::Damaged(names::printable(&reason))
}
