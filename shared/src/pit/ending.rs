//! When a game is over, and who has won.

use super::{Pit, record::SnakeRecord};
use crate::Winner;

impl Pit {
    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.ends_at() == self.tick
    }

    /// The last tick that the game can now reach.
    pub fn ends_at(&self) -> u32 {
        self.decided_at().min(self.rules.max_ticks).max(self.tick)
    }

    /// Whether the game has ended only because it has reached `max_ticks`.
    #[doc(hidden)]
    pub fn is_out_of_ticks(&self) -> bool {
        self.tick >= self.rules.max_ticks && self.decided_at() > self.tick
    }

    /// The tick at which the game would end if there were no `max_ticks`, or else `u32::MAX`.
    fn decided_at(&self) -> u32 {
        let mut living = self.snakes.iter().filter(|snake| snake.is_alive());
        match (living.next(), living.next()) {
            (None, _) => self.tick,
            _ if self.covered() == self.area() => self.tick,
            (Some(survivor), None) if self.snakes.len() > 1 => self.last_stand_ends_at(survivor),
            _ => u32::MAX,
        }
    }

    /// The rank of snake `id` if the game ended now. 1 is first, and equals share a rank.
    ///
    /// # Panics
    /// If there is no such snake.
    #[track_caller]
    pub fn rank(&self, id: usize) -> usize {
        let sort_key = |id| {
            let snake = self.snake(id);
            let score = if self.rules.winner == Winner::Score { snake.score() } else { 0 };
            (score, snake.is_alive(), snake.death().map(|death| death.tick))
        };
        let own = sort_key(id);
        1 + (1..=self.snakes.len()).filter(|&rival| sort_key(rival) > own).count()
    }

    fn last_stand_ends_at(&self, survivor: &SnakeRecord) -> u32 {
        let behind = self.snakes.iter().any(|snake| snake.score > survivor.score);
        if self.rules.winner == Winner::Survival || !behind {
            return self.tick;
        }
        let last_death = self.snakes.iter().filter_map(|snake| Some(snake.death?.tick)).max();
        match (last_death, self.rules.last_stand) {
            (Some(tick), allowance @ 1..) => tick.saturating_add(allowance),
            _ => u32::MAX,
        }
    }
}
