//! The drawings in the file beside a replay, and whose are on show.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use snake_client::{
    MAX_SNAKES, Outcome,
    shared::draw::{DrawingsFile, MAX_SNAKE_BYTES, SnakeDrawings},
};

const MAX_FILE_BYTES: usize = (MAX_SNAKES + 1) * MAX_SNAKE_BYTES;

#[derive(Default)]
pub struct ReplayDrawings {
    snakes: Vec<SnakeDrawings>,
    /// An index into `snakes`, or its length while they are hidden.
    shown: usize,
    /// Why a file that is there cannot be shown. The replay plays without it.
    pub error: Option<String>,
}

impl ReplayDrawings {
    /// Reads `GAME.drawings` beside `GAME.replay`, if it is there.
    pub fn beside(replay: &Path, outcome: &Outcome) -> Self {
        let mut bytes = Vec::new();
        let read = File::open(replay.with_extension("drawings"))
            .and_then(|file| file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes));
        match read {
            Ok(_) => Self::from_bytes(&bytes, outcome),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::default(),
            Err(error) => Self::refused(error),
        }
    }

    pub fn from_bytes(bytes: &[u8], outcome: &Outcome) -> Self {
        let DrawingsFile { game, seed, snakes } = match DrawingsFile::read(bytes) {
            Ok(file) => file,
            Err(error) => return Self::refused(error),
        };
        let has_other_snakes = snakes.iter().any(|snake| snake.id > outcome.results.len());
        if (game, seed) != (outcome.game, outcome.seed) || has_other_snakes {
            return Self::refused("it is of another game");
        }
        Self { snakes, ..Self::default() }
    }

    fn refused(reason: impl std::fmt::Display) -> Self {
        Self {
            error: Some(format!("The .drawings file is not shown: {reason}.")),
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.snakes.is_empty()
    }

    pub fn shown(&self) -> Option<&SnakeDrawings> {
        self.snakes.get(self.shown)
    }

    /// Goes to the next snake. After the last they are hidden, and then the first is shown again.
    pub fn show_next(&mut self) {
        self.shown = (self.shown + 1) % (self.snakes.len() + 1);
    }
}
