//! Seeded random choices for the built-in bots.

use rand::{RngExt, SeedableRng, rngs::Xoshiro128PlusPlus};
use snake_client::Direction;

/// A bot's random number generator. The same `bot_seed` gives the same choices on every platform.
pub struct BotRng(Xoshiro128PlusPlus);

impl BotRng {
    pub fn new(bot_seed: u32) -> Self {
        Self(Xoshiro128PlusPlus::seed_from_u64(bot_seed.into()))
    }

    /// One of `directions`, all equally likely.
    pub fn pick(&mut self, directions: impl Iterator<Item = Direction>) -> Option<Direction> {
        let mut found = [Direction::North; 4];
        let mut count = 0;
        for (slot, direction) in found.iter_mut().zip(directions) {
            *slot = direction;
            count += 1;
        }
        (count > 0).then(|| found[self.0.random_range(0..count as u32) as usize])
    }
}

impl Default for BotRng {
    fn default() -> Self {
        Self::new(0)
    }
}
