//! A rating, and what its scale means.

use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};

/// What is assumed of a player before its first game.
pub(super) const PRIOR: Rating = Rating { mean: 25.0, uncertainty: 25.0 / 3.0 };
/// The gap in rating that multiplies the odds of finishing above a rival by e.
pub(super) const SCALE: f64 = SQRT_2 * 25.0 / 6.0;

/// Stored as its bits, since a checkpoint must give back exactly what was computed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[u64; 2]", into = "[u64; 2]")]
pub struct Rating {
    pub mean: f64,
    /// One standard deviation.
    pub uncertainty: f64,
}

/// The chance of finishing above a rival that is rated `lead` lower.
pub fn win_probability(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead / SCALE).exp())
}

impl Default for Rating {
    fn default() -> Self {
        PRIOR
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
