//! One season's ratings and statistics. Its size follows the players, and not the games.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use snake_shared::{Cause, Outcome, Placing};

use super::rating::{Rating, rate};
use crate::store::{Seq, Thinking};

/// The most points kept for a rating's plot. The whole history is in the games.
const HISTORY: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// The last stored game that has been looked at.
    pub through: Seq,
    pub games: u64,
    pub records: BTreeMap<u32, Record>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub rating: Rating,
    pub games: u64,
    pub wins: u64,
    pub score: u64,
    pub deaths: BTreeMap<Cause, u64>,
    pub faults: u64,
    pub ticks: u64,
    pub late: u64,
    pub answers: u64,
    pub thinking_us: u64,
    /// The sum of each game's.
    pub p99_us: u64,
    pub max_us: u64,
    /// The games in which it ranked above, level with and below each rival.
    pub rivals: BTreeMap<u32, [u64; 3]>,
    /// Its rating before every 2ⁿth game, where n is `thinned`.
    pub history: Vec<Rating>,
    pub thinned: u32,
}

impl Ledger {
    /// Counts a game in which `players` had the seats.
    pub fn add(&mut self, players: &[u32], outcome: &Outcome, thinking: &[Thinking]) {
        let seats = || players.iter().copied().zip(&outcome.results);
        let before = seats().map(|(player, placing)| (self.rating(player), placing.rank));
        let after = rate(&before.collect::<Vec<_>>());
        let winner = outcome.winner().map(|winner| winner.id);
        for (((player, placing), rating), thinking) in seats().zip(after).zip(thinking) {
            let record = self.records.entry(player).or_default();
            record.plot();
            record.rating = rating;
            record.wins += u64::from(winner == Some(placing.id));
            record.count(placing, ticks_lived(placing, outcome), thinking);
            for (rival, theirs) in seats().filter(|&(rival, _)| rival != player) {
                let column = (placing.rank.cmp(&theirs.rank) as isize + 1) as usize;
                record.rivals.entry(rival).or_default()[column] += 1;
            }
        }
        self.games += 1;
    }

    pub fn rating(&self, player: u32) -> Rating {
        self.records.get(&player).map(|record| record.rating).unwrap_or_default()
    }
}

impl Record {
    fn count(&mut self, placing: &Placing, ticks: u32, thinking: &Thinking) {
        self.games += 1;
        self.score += u64::from(placing.score);
        if let Some(death) = placing.death {
            *self.deaths.entry(death.cause).or_default() += 1;
        }
        self.faults += u64::from(placing.fault.is_some());
        self.ticks += u64::from(ticks);
        self.late += u64::from(placing.late);
        self.answers = self.answers.saturating_add(thinking.answers);
        let thought = thinking.mean_us.saturating_mul(thinking.answers);
        self.thinking_us = self.thinking_us.saturating_add(thought);
        self.p99_us = self.p99_us.saturating_add(thinking.p99_us);
        self.max_us = self.max_us.max(thinking.max_us);
    }

    fn plot(&mut self) {
        if !self.games.is_multiple_of(1 << self.thinned) {
            return;
        }
        if self.history.len() == HISTORY {
            self.history = self.history.iter().copied().step_by(2).collect();
            self.thinned += 1;
        }
        self.history.push(self.rating);
    }
}

/// The ticks that a snake was asked to answer.
pub fn ticks_lived(placing: &Placing, outcome: &Outcome) -> u32 {
    placing.death.map_or(outcome.ticks, |death| death.tick)
}
