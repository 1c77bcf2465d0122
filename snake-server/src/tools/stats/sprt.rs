//! The sequential probability ratio test, generalised to scores of unknown distribution.

use serde::Serialize;

use super::{Pairs, score_of};

/// How often each of the two findings may be wrong.
const ERROR_RATE: f64 = 0.05;

/// Weighs "the first bot is `elo` stronger" against "they are equal".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo: f64,
}

/// What the pairs show about the first bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Better,
    NoBetter,
    Undecided,
}

impl Sprt {
    /// The evidence, either way, at which the test stops.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The log-likelihood ratio. Positive favours "better".
    pub fn evidence(self, pairs: &Pairs) -> f64 {
        pairs.surprise(0.5) - pairs.surprise(score_of(self.elo))
    }

    pub fn finding(self, pairs: &Pairs) -> Finding {
        match self.evidence(pairs) {
            evidence if evidence >= Self::bound() => Finding::Better,
            evidence if evidence <= -Self::bound() => Finding::NoBetter,
            _ => Finding::Undecided,
        }
    }
}
