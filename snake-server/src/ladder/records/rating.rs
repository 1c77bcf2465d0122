//! Weng-Lin ratings (the Bradley-Terry model, with ties), kept from ever settling for good.

use serde::{Deserialize, Serialize};
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

/// The uncertainty added before each game, so that a bot which changes is followed.
const DRIFT: f64 = 0.02;
/// Weng-Lin counts each rival as a game of its own, so one lucky game in a pit of 64 would settle a
/// rating. No game here weighs more than this many rivals.
const MOST_RIVALS: f64 = 3.0;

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
    /// What the player is almost surely worth. One lucky game does not raise it far.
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

    let weight = (MOST_RIVALS / (seats.len() as f64 - 1.0)).min(1.0);
    let step = |from: f64, to: f64| from + weight * (to - from);
    let weighed = before.iter().zip(&after).map(|([old], new)| Rating {
        mean: step(old.rating, new[0].rating),
        uncertainty: step(old.uncertainty.powi(2), new[0].uncertainty.powi(2)).sqrt(),
    });
    weighed.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn newcomers(ranks: impl IntoIterator<Item = usize>) -> Vec<Rating> {
        rate(&ranks.into_iter().map(|rank| (Rating::default(), rank)).collect::<Vec<_>>())
    }

    #[test]
    fn a_first_duel_gives_the_values_of_the_published_formula() {
        // c² = 2σ² + 2β², Δμ = σ²/2c and σ'² = σ²(1 − (σ/c)³/4), with σ = 25/3 and β = 25/6.
        let after = newcomers([1, 2]);
        for (rating, mean) in after.iter().zip([27.635, 22.365]) {
            assert!((rating.mean - mean).abs() < 0.001, "{rating:?}");
            assert!((rating.uncertainty - 8.066).abs() < 0.001, "{rating:?}");
        }
    }

    #[test]
    fn a_tie_treats_both_seats_alike_and_draws_unequal_ratings_together() {
        let after = newcomers([1, 3, 1]);
        assert_eq!(after[0], after[2]);
        let [high, low] = [30.0, 20.0].map(|mean| (Rating { mean, uncertainty: 2.0 }, 1));
        let after = rate(&[high, low]);
        assert!(after[0].mean < 30.0 && after[1].mean > 20.0);
    }

    #[test]
    fn one_game_in_a_huge_pit_moves_a_rating_no_further_than_one_in_a_pit_of_four() {
        let (huge, small) = (newcomers(1..=64)[0], newcomers(1..=4)[0]);
        assert!((huge.mean - small.mean).abs() < 1e-9);
        assert!(huge.uncertainty > 7.0, "{huge:?}");
    }

    #[test]
    fn a_rating_still_moves_after_a_hundred_thousand_games() {
        let mut pair = vec![Rating::default(); 2];
        for game in 0..100_000 {
            pair = rate(&[(pair[0], 1 + game % 2), (pair[1], 2 - game % 2)]);
        }
        for _ in 0..100 {
            pair = rate(&[(pair[0], 1), (pair[1], 2)]);
        }
        assert!(pair[0].mean - pair[1].mean > 5.0, "{pair:?}");
    }
}
