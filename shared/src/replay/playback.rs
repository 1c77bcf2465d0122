//! Plays a replay tick by tick, and verifies its result.

use super::{Replay, ReplayError, bits::BitReader, header::read_apples};
use crate::{Direction, MAX_SNAKES, Pit, Snake};

/// A replay being played. A clone saves the current tick to return to.
#[derive(Clone, Debug)]
pub struct Playback {
    pub(super) replay: Replay,
    pit: Pit,
    /// Where the next tick starts, in bits.
    pub(super) position: usize,
}

impl Playback {
    fn new(replay: Replay) -> Self {
        Self { pit: replay.header.opening.clone(), position: replay.ticks_at, replay }
    }

    /// The position now.
    pub fn pit(&self) -> &Pit {
        &self.pit
    }

    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Plays on to `tick`, or to the end if that is sooner.
    pub fn advance_to(&mut self, tick: u32) -> Result<(), ReplayError> {
        while self.pit.tick() < tick && self.advance()? {}
        Ok(())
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
        let mut directions = [Direction::North; MAX_SNAKES];
        for snake in self.pit.living() {
            directions[snake.id() - 1] = Direction::from_bits(input.bits(2)? as u8);
        }
        let snakes = self.pit.snakes().len();
        self.pit.step(&directions[..snakes]);
        read_apples(&mut self.pit, &mut input)?;
        self.position = input.position;
        Ok(true)
    }
}

impl Replay {
    /// The game, at tick 0.
    #[doc(hidden)]
    pub fn play(&self) -> Playback {
        Playback::new(self.clone())
    }

    /// Each position from tick 0, with the directions that were taken from it as [`Pit::step`] takes
    /// them. Nothing follows an error. No move is made from the last position, so that comes from
    /// [`verify`](Self::verify).
    pub fn ticks(
        &self,
    ) -> impl Iterator<Item = Result<(Pit, Vec<Direction>), ReplayError>> + use<> {
        let mut next = Some(self.play());
        std::iter::from_fn(move || {
            let mut playback = next.take()?;
            let pit = playback.pit.clone();
            match playback.advance() {
                Ok(true) => {
                    let directions = playback.pit.snakes().map(Snake::heading).collect();
                    next = Some(playback);
                    Some(Ok((pit, directions)))
                }
                Ok(false) => None,
                Err(error) => Some(Err(error)),
            }
        })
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
