//! The per-snake data that a pit stores.

use crate::{Death, Direction};

/// What a pit keeps of a snake beside its cells in the grid.
#[derive(Clone, Copy)]
pub(super) struct SnakeRecord {
    pub head: u32,
    pub tail: u32,
    /// 0 once dead.
    pub cells: u32,
    pub growth: u32,
    /// Stays 0 where hunger is off.
    pub health: u32,
    pub score: u32,
    pub heading: Direction,
    pub death: Option<Death>,
}

impl SnakeRecord {
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.cells > 0
    }

    #[inline]
    pub fn length(&self) -> u32 {
        self.cells.saturating_add(self.growth)
    }
}
