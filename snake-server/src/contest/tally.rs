//! Totals over one player's games, as a fest, a ladder and a match all report them.

use std::{collections::BTreeMap, ops::AddAssign};

use serde::{Deserialize, Serialize};
use snake_shared::{Cause, Outcome, Placing};

use crate::game::is_players_fault;

/// A ladder's checkpoints store these fields by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub games: u64,
    /// First places that were not shared.
    pub wins: u64,
    pub score: u64,
}

impl Tally {
    pub fn of_game(won: bool, score: u32) -> Self {
        Self { games: 1, wins: won.into(), score: score.into() }
    }

    pub fn of_placing(placing: &Placing, outcome: &Outcome) -> Self {
        let won = outcome.winner().is_some_and(|winner| winner.id == placing.id);
        Self::of_game(won, placing.score)
    }

    pub fn mean_score(&self) -> f64 {
        self.score as f64 / self.games.max(1) as f64
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.score += other.score;
    }
}

/// How a player's snakes died, and how reliably it answered. Checkpoints store these too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConductTally {
    pub deaths: BTreeMap<Cause, u64>,
    /// The games in which it was at fault.
    pub faults: u64,
    /// The ticks that it was asked to answer, and those on which it was late.
    pub ticks: u64,
    pub late: u64,
}

impl ConductTally {
    pub fn add(&mut self, placing: &Placing, outcome: &Outcome) {
        if let Some(death) = placing.death {
            *self.deaths.entry(death.cause).or_default() += 1;
        }
        self.faults += u64::from(placing.fault.as_deref().is_some_and(is_players_fault));
        self.ticks += u64::from(ticks_lived(placing, outcome));
        self.late += u64::from(placing.late);
    }
}

/// The ticks that a snake's player was asked to answer.
pub fn ticks_lived(placing: &Placing, outcome: &Outcome) -> u32 {
    placing.death.map_or(outcome.ticks, |death| death.tick)
}
