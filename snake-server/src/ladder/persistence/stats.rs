//! One season's ratings and statistics, as a checkpoint stores them. Their size grows with the
//! number of pairs that have met, and not with the number of games.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use snake_shared::Outcome;

use crate::{
    contest::{ConductTally, Tally},
    ladder::ratings::{Rating, Ratings},
    store::{Seq, ThinkingTime},
};

/// The most points kept for a rating's plot. The stored games hold the whole history.
const MAX_HISTORY: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SeasonStats {
    /// The last stored game that has been read.
    #[serde(rename = "through")]
    pub last_read: Seq,
    pub games: u64,
    #[serde(rename = "records")]
    pub players: BTreeMap<u32, PlayerStats>,
    pub ratings: Ratings,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerStats {
    #[serde(flatten)]
    pub tally: Tally,
    #[serde(flatten)]
    pub conduct: ConductTally,
    pub answers: u64,
    pub thinking_us: u64,
    /// The sum of each game's 99th percentile.
    pub p99_us: u64,
    pub max_us: u64,
    /// For each rival, the games in which this player ranked above, level with and below it.
    pub rivals: BTreeMap<u32, [u64; 3]>,
    /// The rating before every 2ⁿth game, where n is `history_halvings`.
    pub history: Vec<Rating>,
    #[serde(rename = "thinned")]
    pub history_halvings: u32,
}

impl SeasonStats {
    /// Counts a game. `players` has the player in each seat.
    pub fn add(&mut self, players: &[u32], outcome: &Outcome, thinking: &[ThinkingTime]) {
        let seats = || players.iter().copied().zip(&outcome.results);
        self.ratings.refit_if_due();
        for ((player, placing), thinking) in seats().zip(thinking) {
            let stats = self.players.entry(player).or_default();
            stats.extend_history(self.ratings.get(player));
            stats.tally += Tally::of_placing(placing, outcome);
            stats.conduct.add(placing, outcome);
            stats.add_thinking(thinking);
            for (rival, theirs) in seats().filter(|&(rival, _)| rival != player) {
                let column = (placing.rank.cmp(&theirs.rank) as isize + 1) as usize;
                stats.rivals.entry(rival).or_default()[column] += 1;
            }
        }
        let ranks: Vec<_> = seats().map(|(player, placing)| (player, placing.rank)).collect();
        self.ratings.add(&ranks);
        self.games += 1;
    }
}

impl PlayerStats {
    fn add_thinking(&mut self, thinking: &ThinkingTime) {
        self.answers = self.answers.saturating_add(thinking.answers);
        let total_us = thinking.mean_us.saturating_mul(thinking.answers);
        self.thinking_us = self.thinking_us.saturating_add(total_us);
        self.p99_us = self.p99_us.saturating_add(thinking.p99_us);
        self.max_us = self.max_us.max(thinking.max_us);
    }

    fn extend_history(&mut self, rating: Rating) {
        if !self.tally.games.is_multiple_of(1 << self.history_halvings) {
            return;
        }
        if self.history.len() == MAX_HISTORY {
            self.history = self.history.iter().copied().step_by(2).collect();
            self.history_halvings += 1;
        }
        self.history.push(rating);
    }
}
