//! One player's results, reduced to the totals that a fit needs.

use std::cmp::Ordering;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::rating::Rating;

/// The weight of one duel. Weights are whole numbers, so that their sums are exact.
const DUEL: u64 = 840;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub rating: Rating,
    /// The rating's variance at the last full refit, over its variance if every rival's rating were
    /// exact. Refits of this player alone keep to this ratio.
    #[serde(serialize_with = "to_bits", deserialize_with = "from_bits")]
    pub variance_ratio: f64,
    /// Its latest game, counting the season's games from 1. It is 0 before its first.
    pub last_game: u64,
    /// Twice the weight of the comparisons that it won, plus the weight of those that it tied.
    points: u64,
    /// The weight of its comparisons with each rival, sorted by rival.
    rivals: Vec<(u32, u64)>,
}

impl Default for Record {
    fn default() -> Self {
        let rating = Rating::default();
        Self { rating, variance_ratio: 1.0, last_game: 0, points: 0, rivals: Vec::new() }
    }
}

impl Record {
    /// Counts how its rank compared with one rival's, in a pit of `seats`.
    pub fn add(&mut self, rival: u32, rank: Ordering, seats: usize) {
        // One early death loses to every rival at once, so a game's comparisons are correlated.
        // Among equals a rank has variance (seats² − 1) / 12, where independent duels would give
        // (seats − 1) / 4. The weight is the ratio of the two.
        let weight = 3 * DUEL / (seats as u64 + 1);
        self.points += match rank {
            Ordering::Less => 2 * weight,
            Ordering::Equal => weight,
            Ordering::Greater => 0,
        };
        match self.rivals.binary_search_by_key(&rival, |&(known, _)| known) {
            Ok(index) => self.rivals[index].1 += weight,
            Err(index) => self.rivals.insert(index, (rival, weight)),
        }
    }

    /// How many duels its wins are worth. A tie is half a win.
    pub fn wins(&self) -> f64 {
        self.points as f64 / (2 * DUEL) as f64
    }

    /// Each rival, and how many duels their games together are worth.
    pub fn rivals(&self) -> impl Iterator<Item = (usize, f64)> {
        self.rivals.iter().map(|&(rival, weight)| (rival as usize, weight as f64 / DUEL as f64))
    }
}

fn to_bits<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    number.to_bits().serialize(serializer)
}

fn from_bits<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    u64::deserialize(deserializer).map(f64::from_bits)
}
