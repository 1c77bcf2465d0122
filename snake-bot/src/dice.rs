use rand::{RngExt, SeedableRng, rngs::Xoshiro128PlusPlus};
use snake_client::Direction;

/// A bot's own chance. The same `bot_seed` gives the same throws on every platform.
pub struct Dice(Xoshiro128PlusPlus);

impl Dice {
    pub fn new(bot_seed: u32) -> Self {
        Self(Xoshiro128PlusPlus::seed_from_u64(bot_seed.into()))
    }

    /// One of `ways`, all equally likely.
    pub fn pick(&mut self, ways: impl Iterator<Item = Direction>) -> Option<Direction> {
        let (mut found, mut count) = ([Direction::North; 4], 0);
        for (slot, way) in found.iter_mut().zip(ways) {
            *slot = way;
            count += 1;
        }
        (count > 0).then(|| found[self.0.random_range(0..count as u32) as usize])
    }
}

impl Default for Dice {
    fn default() -> Self {
        Self::new(0)
    }
}
