//! The `snapshot` message, as a client decodes it.

use crate::{Coordinate, GameId, Pit, PositionError, Rules, SnakeState};

/// A snapshot as it arrived, not yet checked against the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub game: GameId,
    pub tick: u32,
    pub due_in_ms: Option<u32>,
    pub ends_at: u32,
    pub apples: Vec<Coordinate>,
    pub snakes: Vec<SnakeState>,
}

impl Snapshot {
    /// The position that it shows.
    pub fn to_pit(&self, rules: Rules) -> Result<Pit, PositionError> {
        Pit::new(rules, self.tick, &self.snakes, &self.apples)
    }
}
