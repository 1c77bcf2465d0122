//! The scale on which a crowd under `survival` is searched: the chance of winning.
//!
//! The search assumes that all rivals cooperate, and deep enough it finds that they can deny the
//! champion any apple. Real rivals seldom do. So each position's value is a weighted mean of its own
//! estimate and of what the search finds beyond it, and a threat counts for less the later it comes.

use super::{
    net::chance_from_log_odds,
    value::{LOG_ODDS, Value, WIN},
};

pub const LOST: Value = 0;
pub const WON: Value = 10_000;

/// The weight of what the search finds, out of `TOTAL_WEIGHT`. The estimate has the rest.
const SEARCH_WEIGHT: Value = 3;
const TOTAL_WEIGHT: Value = 4;

/// An estimate on the usual scale, as a chance. It is never as sure as a result.
#[inline]
pub fn from_estimate(value: Value) -> Value {
    let chance = chance_from_log_odds(value as f32 / LOG_ODDS);
    ((WON as f32 * chance) as Value).clamp(LOST + 1, WON - 1)
}

pub fn to_usual_scale(chance: Value) -> Value {
    match chance {
        ..=LOST => -WIN,
        WON.. => WIN,
        _ => (LOG_ODDS * (chance as f32 / (WON - chance) as f32).ln()) as Value,
    }
}

/// The value of a position with this `estimate`, beyond which the search finds `searched`.
#[inline]
pub fn mean(estimate: Value, searched: Value) -> Value {
    estimate + ((searched - estimate) * SEARCH_WEIGHT).div_euclid(TOTAL_WEIGHT)
}

/// The alpha and beta to search beyond a position with, so that its [`mean`] is at most `alpha`, or at
/// least `beta`, exactly when the search's value is.
#[inline]
pub fn window_beyond(estimate: Value, alpha: Value, beta: Value) -> (Value, Value) {
    let least_that_gives = |mean: Value| {
        let gap = estimate - mean.clamp(LOST - 1, WON + 1);
        estimate - (gap * TOTAL_WEIGHT).div_euclid(SEARCH_WEIGHT)
    };
    (least_that_gives(alpha + 1) - 1, least_that_gives(beta))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_beyond_a_position_cuts_off_the_same_values_as_its_own() {
        for estimate in [LOST + 1, 2, 2_500, 2_501, 7_002, WON - 1] {
            for bound in [-WIN, LOST - 1, LOST, 1, 624, 625, 2_500, 8_125, WON - 1, WON, WIN] {
                let (alpha, beta) = window_beyond(estimate, bound, bound);
                for searched in LOST..=WON {
                    let (mean, case) = (mean(estimate, searched), (estimate, bound, searched));
                    assert_eq!(searched <= alpha, mean <= bound, "{case:?}");
                    assert_eq!(searched >= beta, mean >= bound, "{case:?}");
                }
            }
        }
    }

    #[test]
    fn an_estimate_keeps_its_meaning_on_both_scales_and_never_becomes_a_result() {
        assert_eq!([from_estimate(0), from_estimate(-1_098)], [5_000, 2_501]);
        assert_eq!([5_000, 2_500, LOST, WON].map(to_usual_scale), [0, -1_098, -WIN, WIN]);
        assert_eq!([-200_000, 200_000].map(from_estimate), [LOST + 1, WON - 1]);
    }
}
