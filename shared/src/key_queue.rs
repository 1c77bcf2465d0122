//! A player's key presses that are waiting for their ticks.
//!
//! For the workspace alone: nothing here is promised.

use std::collections::VecDeque;

use crate::{Direction, wire::Steer};

/// Two presses make a U-turn. A longer queue would feel like lag.
const MAX_PRESSES: usize = 2;

/// It holds directions, not turns, so that each press keeps the meaning it had when it was made.
#[derive(Debug, Default)]
pub struct KeyQueue(VecDeque<Direction>);

impl KeyQueue {
    /// `current` is where the snake will be going before the queue is played. A press that would
    /// change nothing, or reverse the snake, is ignored.
    pub fn push(&mut self, to: Steer, current: Direction) {
        let before = self.0.back().copied().unwrap_or(current);
        let wanted = to.applied_to(before);
        if wanted != before && wanted != before.opposite() && self.0.len() < MAX_PRESSES {
            self.0.push_back(wanted);
        }
    }

    pub fn pop(&mut self) -> Option<Direction> {
        self.0.pop_front()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
