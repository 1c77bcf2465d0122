//! The rating method, alone and with the pairing. The ladder's benchmark runs larger simulations.

use std::collections::HashSet;

use snake_server::ladder::ratings::{Rating, Ratings};

use super::simulated::{Field, GamesToOrder, Method, Shape, Simulation, coverage};

fn fitted(games: impl IntoIterator<Item = Vec<(u32, usize)>>) -> Ratings {
    let mut ratings = Ratings::default();
    games.into_iter().for_each(|game| ratings.add(&game));
    while !ratings.is_refit_due() {
        ratings.add(&[]);
    }
    ratings.refit_if_due();
    ratings
}

#[test]
fn winning_three_duels_in_four_gives_the_gap_and_uncertainty_of_the_formula() {
    // With s = 5.893, the gap is s ln 3, and each rating's deviation is s / 2√(npq).
    let duel = |game| vec![(0, if game % 4 == 0 { 3 } else { 1 }), (1, 2)];
    let ratings = fitted((0..10_000).map(duel));
    for (player, mean) in [(0, 28.237), (1, 21.763)] {
        let rating = ratings.get(player);
        assert!((rating.mean - mean).abs() < 0.002, "{rating:?}");
        assert!((rating.uncertainty - 0.06804).abs() < 0.0001, "{rating:?}");
    }
    assert_eq!(ratings.get(2), Rating { mean: 25.0, uncertainty: 25.0 / 3.0 });
}

#[test]
fn the_order_of_the_games_does_not_matter_and_a_tie_is_half_a_win() {
    let (win, loss, tie) = (vec![(0, 1), (1, 2)], vec![(0, 2), (1, 1)], vec![(0, 1), (1, 1)]);
    let streaks = fitted([vec![win.clone(); 60], vec![loss; 20]].concat());
    let with_ties = fitted([vec![tie; 40], vec![win; 40]].concat());
    assert!((streaks.get(0).mean - with_ties.get(0).mean).abs() < 1e-4);
    assert!(streaks.get(0).mean > 28.0);
}

#[test]
fn one_game_in_a_huge_pit_leaves_a_rating_unsure() {
    let winner = fitted([(0..64).zip(1..).collect()]).get(0);
    assert!(winner.uncertainty > 5.0 && (30.0..40.0).contains(&winner.mean), "{winner:?}");
}

#[test]
fn a_bot_that_never_loses_has_a_finite_rating_and_can_still_fall() {
    let wins = vec![vec![(0, 1), (1, 2)]; 5000];
    let unbeaten = fitted(wins.clone()).get(0);
    assert!((40.0..60.0).contains(&unbeaten.mean), "{unbeaten:?}");
    let level = fitted([wins, vec![vec![(0, 2), (1, 1)]; 5000]].concat()).get(0);
    assert!((level.mean - 25.0).abs() < 1e-3, "{level:?}");
}

#[test]
fn twenty_equal_bots_all_stay_near_twenty_five() {
    let field = Field::new(Shape::Equal, 20, 4);
    let mut simulation = Simulation::new(&field, Method::Ladder, 1);
    simulation.play_until(400);
    assert!((0..20).all(|bot| (simulation.rating(bot).mean - 25.0).abs() < 1.5));
}

#[test]
fn every_pair_goes_on_meeting_however_far_apart() {
    let field = Field::new(Shape::Clustered, 12, 4);
    let mut simulation = Simulation::new(&field, Method::Ladder, 1);
    simulation.play_until(100);
    let mut met = HashSet::new();
    for players in (0..1000).map(|_| simulation.play()) {
        met.extend(players.iter().flat_map(|&a| players.iter().map(move |&b| (a, b))));
    }
    assert_eq!(met.len(), 12 * 12);
}

#[test]
fn the_truth_is_within_two_deviations_for_ninety_to_ninety_nine_bots_in_a_hundred() {
    for shape in [Shape::Equal, Shape::Spread, Shape::Clustered, Shape::RockPaperScissors] {
        for (bots, seats) in [(5, 2), (12, 4), (12, 8)] {
            let field = Field::new(shape, bots, seats);
            let covered = coverage(&field, Method::Ladder, &[60], 360 / bots as u64)[0];
            assert!((90.0..=99.0).contains(&covered), "{shape:?} {bots} {seats}: {covered}");
        }
    }
}

#[test]
fn the_table_finds_the_true_order_within_a_hundred_games_and_no_later_than_the_baselines() {
    let field = Field::new(Shape::NormalSteps(0.1), 32, 4);
    let [ladder, weng_lin, random] = [Method::Ladder, Method::WengLin, Method::RandomPairing]
        .map(|method| GamesToOrder::measure(&field, method, 30));
    assert!(ladder.first.iter().all(|&games| games <= 100), "{ladder:?}");
    assert!(ladder.mean_first() < random.mean_first(), "{ladder:?} {random:?}");
    assert!(ladder.on_average <= weng_lin.on_average, "{ladder:?} {weng_lin:?}");
}
