//! Points and margins, kept exact so that equal records tie whatever the heats' sizes.

use std::ops::AddAssign;

use super::ids::EntrantId;
use crate::contest::Tally;

/// The least common multiple of 1 to 64: any fraction of a pit's rivals is a whole number of units.
const UNIT: i128 = 1_182_266_884_102_822_267_511_361_600;
/// What a win is worth when shown.
const POINTS_FOR_A_WIN: f64 = 100.0;

/// How one entrant did in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntrantResult {
    pub entrant: EntrantId,
    pub rank: usize,
    pub score: u32,
}

/// Points, then the margin in apples. A greater value ranks higher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    points: i128,
    margin: i128,
}

impl SortKey {
    pub fn points(self) -> f64 {
        hundredths(self.points as f64 / UNIT as f64 * POINTS_FOR_A_WIN)
    }

    pub fn margin(self) -> f64 {
        hundredths(self.margin as f64 / UNIT as f64)
    }

    pub(super) fn without_margin(self) -> Self {
        Self { margin: 0, ..self }
    }
}

fn hundredths(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 100.0).round() / 100.0 + 0.0
}

/// What an entrant has earned over some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub sort_key: SortKey,
    /// Games that gave points: those played, forfeits, walkovers and a Swiss's byes.
    pub counted: u32,
    pub forfeits: u32,
    pub played: Tally,
}

impl Totals {
    /// One game of a heat of `size`. Points are the share of rivals beaten, with half for a tie.
    /// A rival who is not in `results` forfeited, and is beaten.
    pub(super) fn of_game(entrant: EntrantId, results: &[EntrantResult], size: usize) -> Self {
        let own = results.iter().find(|result| result.entrant == entrant);
        let rivals = || results.iter().filter(|result| result.entrant != entrant);
        let rivals_apples: i128 = rivals().map(|rival| i128::from(rival.score)).sum();
        let rivals_mean = rivals_apples * (UNIT / rivals().count().max(1) as i128);
        let Some(own) = own else {
            let sort_key = SortKey { points: 0, margin: -rivals_mean };
            return Self { sort_key, counted: 1, forfeits: 1, ..Self::default() };
        };
        let halves_lost: i128 = rivals()
            .map(|rival| i128::from(rival.rank <= own.rank) + i128::from(rival.rank < own.rank))
            .sum();
        let points = UNIT - halves_lost * (UNIT / (2 * (size.max(2) as i128 - 1)));
        let sort_key = SortKey { points, margin: i128::from(own.score) * UNIT - rivals_mean };
        let played = Tally::of_game(halves_lost == 0, own.score);
        Self { sort_key, counted: 1, forfeits: 0, played }
    }

    /// Games won without playing.
    pub(super) fn walkovers(games: usize) -> Self {
        let sort_key = SortKey { points: UNIT * games as i128, margin: 0 };
        Self { sort_key, counted: games as u32, ..Self::default() }
    }

    /// The points and margin of a mean game.
    pub(super) fn mean(&self) -> SortKey {
        let games = i128::from(self.counted.max(1));
        SortKey {
            points: self.sort_key.points / games,
            margin: self.sort_key.margin.div_euclid(games),
        }
    }

    pub(super) fn only_forfeited(&self) -> bool {
        self.played.games == 0 && self.forfeits > 0
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.sort_key.points += other.sort_key.points;
        self.sort_key.margin = self.sort_key.margin.saturating_add(other.sort_key.margin);
        self.counted += other.counted;
        self.forfeits += other.forfeits;
        self.played += other.played;
    }
}
