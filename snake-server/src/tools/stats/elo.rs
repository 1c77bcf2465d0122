//! How much better one bot is than another, from pairs of games.
//!
//! The two games of a seed, with the seats swapped, are not independent: a start that favours one
//! seat tends to give each bot a win. So the sample is the pair, which scores 0, ¼, ½, ¾ or 1.

use std::cmp::Ordering;

/// The 95th percentile of χ² with one degree of freedom.
const CHI_SQUARED_95: f64 = 3.841_458_820_694_124;
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs the first bot has ended with each score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairs(pub [u64; 5]);

/// An Elo difference and its 95% interval. An end that the games do not bound is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Elo {
    pub difference: f64,
    pub low: f64,
    pub high: f64,
}

impl Pairs {
    /// Adds a seed's two games. `Greater` is a win for the first bot.
    pub fn add(&mut self, games: [Ordering; 2]) {
        self.0[(2 + games[0] as i8 + games[1] as i8) as usize] += 1;
    }

    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The first bot's lead, or `None` before the first pair.
    ///
    /// The interval holds the means that a score test accepts. Like Wilson's, which it extends to
    /// five outcomes, it keeps its coverage after few games, a clean sweep or nothing but draws, where
    /// "mean ± 1.96 standard errors" shrinks to a point.
    pub fn elo(&self) -> Option<Elo> {
        let count = self.count() as f64;
        if count == 0.0 {
            return None;
        }
        let seen = self.scores().map(|(score, pairs)| score * pairs).sum::<f64>() / count;
        let accepted = |mean| count * self.multiplier(mean) * (seen - mean) <= CHI_SQUARED_95;
        let end = |limit| if seen == limit { limit } else { bisect(seen, limit, accepted) };
        Some(Elo { difference: elo_of(seen), low: elo_of(end(0.0)), high: elo_of(end(1.0)) })
    }

    /// How much less likely the pairs are, as a logarithm, if their true mean must be `mean`.
    pub(super) fn neg_log_likelihood(&self, mean: f64) -> f64 {
        let multiplier = self.multiplier(mean);
        self.scores().map(|(score, pairs)| pairs * (multiplier * (score - mean)).ln_1p()).sum()
    }

    /// The Lagrange multiplier of the constraint that the mean is `mean`.
    ///
    /// The likeliest distribution with this `mean` gives each score its observed share divided by
    /// `1 + multiplier × (score − mean)`. At either limit of `multiplier`, the rest goes to an unseen 0 or 1.
    fn multiplier(&self, mean: f64) -> f64 {
        let slope = |multiplier: f64| -> f64 {
            let pull =
                |(score, pairs)| pairs * (score - mean) / (1.0 + multiplier * (score - mean));
            self.scores().map(pull).sum()
        };
        bisect(-1.0 / (1.0 - mean), 1.0 / mean, |multiplier| slope(multiplier) > 0.0)
    }

    /// Each score that has occurred, and how often.
    fn scores(&self) -> impl Iterator<Item = (f64, f64)> {
        let counted = SCORES.into_iter().zip(self.0).filter(|&(_, pairs)| pairs > 0);
        counted.map(|(score, pairs)| (score, pairs as f64))
    }
}

/// Bisects for the point at which `holds` stops holding. It never tries either end.
fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..36 {
        let middle = inside.midpoint(outside);
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside.midpoint(outside)
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

pub(super) fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}
