//! Whole games.

use snake_bot::Strategy::{self, Greedy, Pathfinder};
use snake_client::Rules;

use crate::simulation::{game, wins};

#[test]
fn few_greedy_duels_have_a_death_by_tick_30() {
    let has_death = |&seed: &u64| game(Rules::SNAKES, &[Greedy; 2], seed, 30).living().count() < 2;
    let early = (0..1_000).filter(has_death).count();
    assert!(early < 100, "{early} of 1,000 duels had a death");
}

#[test]
fn pathfinder_beats_greedy() {
    let won = |&seed: &u64| wins(&game(Rules::SNAKES, &[Pathfinder, Greedy], seed, u32::MAX), 1);
    let won = (0..60).filter(won).count();
    assert!(won >= 54, "won {won} of 60");
}

#[test]
fn a_seed_repeats_a_game() {
    for &bot in Strategy::ALL {
        let play = |seed| game(Rules::BATTLESNAKE, &[bot; 3], seed, 20);
        assert_eq!(play(1), play(1), "{bot}");
    }
}
