//! Which seed and seating each game of a match has. Games are indexed from 0.

use snake_shared::{GameId, Seed};

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub seed: Seed,
    pub bots: usize,
    /// The id of the game at index 0.
    pub first_game: u64,
    /// Whether the bots take every seat in turn. Otherwise each keeps its own.
    pub rotates: bool,
}

impl Schedule {
    pub fn id(self, index: u64) -> GameId {
        GameId(self.first_game + index)
    }

    /// Each seed serves one game for each seating.
    pub fn seed(self, index: u64) -> Seed {
        self.seed.derive("match", index / self.seatings())
    }

    /// The bot in each seat.
    pub fn seating(self, index: u64) -> impl Iterator<Item = usize> {
        let rotation = (index % self.seatings()) as usize;
        (rotation..self.bots).chain(0..rotation)
    }

    fn seatings(self) -> u64 {
        if self.rotates { self.bots as u64 } else { 1 }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_bot_plays_every_seed_from_every_seat() {
        let schedule = Schedule { seed: Seed(7), bots: 3, first_game: 1, rotates: true };
        let mut met = HashSet::new();
        for index in 0..12 {
            met.extend(schedule.seating(index).enumerate().map(|at| (schedule.seed(index), at)));
        }
        assert_eq!(met.len(), 4 * 3 * 3);
        assert_eq!(met.iter().map(|(seed, _)| seed).collect::<HashSet<_>>().len(), 4);
    }
}
