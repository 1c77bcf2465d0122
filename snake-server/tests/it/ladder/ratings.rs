//! The rating method.

use snake_server::ladder::ratings::{Rating, rate};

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
