//! Points and margins, kept exact so that equal records tie whatever the heats' sizes.

use std::ops::AddAssign;

use super::Who;

/// The least common multiple of 1 to 64: every share of a pit's rivals is a whole number of these.
const UNIT: i128 = 1_182_266_884_102_822_267_511_361_600;
/// What a win is worth when shown.
const POINTS_FOR_A_WIN: f64 = 100.0;

/// How one entrant did in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finish {
    pub who: Who,
    pub rank: usize,
    pub score: u32,
}

/// Points, then the margin in apples. The greater merit is the better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Merit {
    points: i128,
    margin: i128,
}

impl Merit {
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
pub struct Tally {
    pub merit: Merit,
    /// Games that gave points: those played, forfeits, walkovers and paid byes.
    pub counted: u32,
    pub forfeits: u32,
    pub played: u32,
    /// Unshared first places.
    pub wins: u32,
    pub apples: u64,
}

impl Tally {
    /// One game of a heat of `size`. Points are the share of rivals beaten, with half for a tie.
    /// A rival who is not in `finishes` forfeited, and is beaten.
    pub(super) fn of_game(who: Who, finishes: &[Finish], size: usize) -> Self {
        let own = finishes.iter().find(|finish| finish.who == who);
        let rivals = || finishes.iter().filter(|finish| finish.who != who);
        let rivals_apples: i128 = rivals().map(|rival| i128::from(rival.score)).sum();
        let rivals_mean = rivals_apples * (UNIT / rivals().count().max(1) as i128);
        let Some(own) = own else {
            let merit = Merit { points: 0, margin: -rivals_mean };
            return Self { merit, counted: 1, forfeits: 1, ..Self::default() };
        };
        let halves_lost: i128 = rivals()
            .map(|rival| i128::from(rival.rank <= own.rank) + i128::from(rival.rank < own.rank))
            .sum();
        let points = UNIT - halves_lost * (UNIT / (2 * (size.max(2) as i128 - 1)));
        let merit = Merit { points, margin: i128::from(own.score) * UNIT - rivals_mean };
        Self {
            merit,
            counted: 1,
            forfeits: 0,
            played: 1,
            wins: u32::from(halves_lost == 0),
            apples: own.score.into(),
        }
    }

    /// Games won without playing.
    pub(super) fn walkovers(games: usize) -> Self {
        let merit = Merit { points: UNIT * games as i128, margin: 0 };
        Self { merit, counted: games as u32, ..Self::default() }
    }

    /// The merit of a mean game.
    pub(super) fn mean(&self) -> Merit {
        let games = i128::from(self.counted.max(1));
        Merit { points: self.merit.points / games, margin: self.merit.margin.div_euclid(games) }
    }

    pub(super) fn never_came(&self) -> bool {
        self.played == 0 && self.forfeits > 0
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.merit.points += other.merit.points;
        self.merit.margin = self.merit.margin.saturating_add(other.merit.margin);
        self.counted += other.counted;
        self.forfeits += other.forfeits;
        self.played += other.played;
        self.wins += other.wins;
        self.apples += other.apples;
    }
}
