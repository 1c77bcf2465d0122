use super::{Replay, ReplayError, bits::BitReader, header::read_apples};
use crate::{Direction, MAX_SNAKES, Pit};

/// A replay being played. A clone is a bookmark to rewind to.
#[derive(Clone, Debug)]
pub struct Playback {
    replay: Replay,
    pit: Pit,
    /// Where the next tick starts, in bits.
    position: usize,
}

impl Playback {
    pub(super) fn new(replay: Replay) -> Self {
        Self { pit: replay.header.opening.clone(), position: replay.ticks_at, replay }
    }

    /// The position now.
    pub fn pit(&self) -> &Pit {
        &self.pit
    }

    /// Plays one tick. Returns false, and does nothing, at the end.
    pub fn advance(&mut self) -> Result<bool, ReplayError> {
        if self.pit.tick() == self.replay.outcome().ticks {
            return Ok(false);
        }
        if self.pit.is_over() {
            return Err(ReplayError::Mismatch(format!(
                "the game is over at tick {}",
                self.pit.tick()
            )));
        }
        let mut input = BitReader { bytes: &self.replay.bytes, position: self.position };
        let mut headings = [Direction::North; MAX_SNAKES];
        for snake in self.pit.living() {
            headings[snake.id() - 1] = Direction::from_bits(input.bits(2)? as u8);
        }
        let snakes = self.pit.snakes().len();
        self.pit.step(&headings[..snakes]);
        read_apples(&mut self.pit, &mut input)?;
        self.position = input.position;
        Ok(true)
    }
}
