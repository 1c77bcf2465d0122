//! The order of a table of ratings.

use super::Rating;

/// A version's rating is provisional until it has played this many games.
pub const PLACEMENT_GAMES: u64 = 30;

pub fn is_provisional(games: u64) -> bool {
    games < PLACEMENT_GAMES
}

/// Ranks a bot by its floor. A provisional bot's floor is low only because it is new, so that bot
/// is ranked as if its rating were as sure as the median established bot's.
#[derive(Clone, Copy, Debug)]
pub struct TableOrder {
    median_uncertainty: f64,
}

impl TableOrder {
    /// For a table of bots with these ratings and counts of games.
    pub fn new(bots: impl Iterator<Item = (Rating, u64)>) -> Self {
        let established = bots.filter(|&(_, games)| !is_provisional(games));
        let mut all: Vec<_> = established.map(|(rating, _)| rating.uncertainty).collect();
        all.sort_by(f64::total_cmp);
        Self { median_uncertainty: all.get(all.len() / 2).copied().unwrap_or_default() }
    }

    /// The higher key ranks first. It is rounded, so that equal records share a rank whatever the
    /// rounding errors of the fit.
    pub fn key(self, mut rating: Rating, games: u64) -> i64 {
        if is_provisional(games) {
            rating.uncertainty = self.median_uncertainty;
        }
        (rating.floor() * 1e6).round() as i64
    }
}
