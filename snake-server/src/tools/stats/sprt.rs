//! The sequential probability ratio test, generalised to scores of unknown distribution.

use serde::Serialize;

use super::elo::{Pairs, score_of};

/// How often each of the two conclusions may be wrong.
const ERROR_RATE: f64 = 0.05;

/// Weighs "the first bot is `elo` stronger" against "they are equal".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo: f64,
}

/// What the pairs show about the first bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Better,
    NoBetter,
    Undecided,
}

impl Sprt {
    /// The log-likelihood ratio, positive or negative, at which the test stops.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The log-likelihood ratio. Positive favours "better".
    pub fn llr(self, pairs: &Pairs) -> f64 {
        pairs.neg_log_likelihood(0.5) - pairs.neg_log_likelihood(score_of(self.elo))
    }

    pub fn conclusion(self, pairs: &Pairs) -> Conclusion {
        match self.llr(pairs) {
            llr if llr >= Self::bound() => Conclusion::Better,
            llr if llr <= -Self::bound() => Conclusion::NoBetter,
            _ => Conclusion::Undecided,
        }
    }
}
