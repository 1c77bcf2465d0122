//! Whole games.

use snake_bot::Strategy::{self, Cautious, Greedy, Pathfinder};
use snake_client::Rules;

use crate::simulation::{game, wins};

#[test]
fn few_greedy_duels_have_a_death_by_tick_30() {
    let has_death = |&seed: &u64| game(Rules::SNAKES, &[Greedy; 2], seed, 30).living().count() < 2;
    let early = (0..1_000).filter(has_death).count();
    assert!(early < 100, "{early} of 1,000 duels had a death");
}

#[test]
fn each_level_beats_those_below_it() {
    for (duel, games, wins_needed) in [
        ([Pathfinder, Greedy], 60, 54),
        ([Cautious, Greedy], 40, 30),
        ([Pathfinder, Cautious], 20, 15),
    ] {
        let won = (0..games).filter(|&seed| wins(&game(Rules::SNAKES, &duel, seed, u32::MAX), 1));
        let won = won.count();
        assert!(won >= wins_needed, "{duel:?}: won {won} of {games}");
    }
}

#[test]
fn a_seed_repeats_a_game() {
    for &bot in Strategy::ALL {
        let play = |seed| game(Rules::BATTLESNAKE, &[bot; 3], seed, 20);
        assert_eq!(play(1), play(1), "{bot}");
    }
}
