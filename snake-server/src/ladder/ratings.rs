//! The rating method: Weng-Lin (the Bradley-Terry model, with ties), with drift so that a rating
//! never stops moving. The rest of the ladder uses only [`Rating`] and [`rate`].

use serde::{Deserialize, Serialize};
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

/// The uncertainty added before each game, so that the rating follows a bot that changes.
const DRIFT: f64 = 0.02;
/// Weng-Lin counts each rival as a game of its own, so one lucky game in a pit of 64 would settle a
/// rating. No game here weighs more than this many rivals.
const MAX_RIVALS: f64 = 3.0;

/// Stored as its bits, since a checkpoint must give back exactly what was computed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[u64; 2]", into = "[u64; 2]")]
pub struct Rating {
    pub mean: f64,
    /// One standard deviation.
    pub uncertainty: f64,
}

impl Default for Rating {
    fn default() -> Self {
        let WengLinRating { rating, uncertainty } = WengLinRating::new();
        Self { mean: rating, uncertainty }
    }
}

impl Rating {
    /// A lower bound on the player's strength. One lucky game does not raise it far.
    pub fn floor(self) -> f64 {
        self.mean - 3.0 * self.uncertainty
    }
}

impl From<[u64; 2]> for Rating {
    fn from([mean, uncertainty]: [u64; 2]) -> Self {
        Self { mean: f64::from_bits(mean), uncertainty: f64::from_bits(uncertainty) }
    }
}

impl From<Rating> for [u64; 2] {
    fn from(rating: Rating) -> Self {
        [rating.mean.to_bits(), rating.uncertainty.to_bits()]
    }
}

/// The ratings after one game, given each seat's rating and rank. Equal ranks are a tie.
pub fn rate(seats: &[(Rating, usize)]) -> Vec<Rating> {
    let drifted = |&(Rating { mean, uncertainty }, _): &(Rating, usize)| {
        let uncertainty = (uncertainty * uncertainty + DRIFT * DRIFT).sqrt();
        [WengLinRating { rating: mean, uncertainty }]
    };
    let before: Vec<_> = seats.iter().map(drifted).collect();
    let ranked = before.iter().zip(seats);
    let teams: Vec<_> =
        ranked.map(|(team, &(_, rank))| (&team[..], MultiTeamOutcome::new(rank))).collect();
    let after = weng_lin_multi_team(&teams, &WengLinConfig::new());

    let weight = (MAX_RIVALS / (seats.len() as f64 - 1.0)).min(1.0);
    let step = |from: f64, to: f64| from + weight * (to - from);
    let weighted = before.iter().zip(&after).map(|([old], new)| Rating {
        mean: step(old.rating, new[0].rating),
        uncertainty: step(old.uncertainty.powi(2), new[0].uncertainty.powi(2)).sqrt(),
    });
    weighted.collect()
}
