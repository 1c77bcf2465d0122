//! What every game of a batch has in common.

use snake_bot::Strategy;
use snake_shared::Rules;

use crate::Observation;

#[derive(Clone, Debug)]
pub struct Settings {
    pub rules: Rules,
    /// The snakes in each pit that the caller steers.
    pub learners: usize,
    pub opponents: Vec<Strategy>,
    pub observation: Observation,
    pub rewards: Rewards,
    /// Whether each game keeps its moves, so that it can be saved as a replay.
    pub record: bool,
}

impl Settings {
    pub fn snakes(&self) -> usize {
        self.learners + self.opponents.len()
    }
}

/// What each event is worth. A step's reward is the sum of those that happened in it.
#[derive(Clone, Copy, Debug)]
pub struct Rewards {
    pub apple: f32,
    pub death: f32,
    /// Every step that the snake takes.
    pub tick: f32,
    /// A game of several snakes ends, and this one has first place to itself.
    pub win: f32,
    /// The snake's episode ends while another snake is ranked above it.
    pub loss: f32,
}
