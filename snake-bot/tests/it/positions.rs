//! Positions with a right answer. The bot under test is snake A.

use snake_bot::Strategy::{self, Cautious, Greedy, Random};
use snake_client::{
    Direction::{self, East, North, South},
    Game, Pit, Rules, Seed,
};

use crate::simulation::{answer, play};

fn all_but(left_out: &[Strategy]) -> Vec<Strategy> {
    Strategy::ALL.iter().copied().filter(|bot| !left_out.contains(bot)).collect()
}

fn planners() -> Vec<Strategy> {
    all_but(&[Random, Greedy, Cautious])
}

#[track_caller]
fn check(bots: &[Strategy], rules: Rules, drawing: &str, expected: &[Direction]) {
    let pit = Pit::from_text(rules, drawing).unwrap();
    for &bot in bots {
        let seeds = if planners().contains(&bot) { 2 } else { 20 };
        for bot_seed in 0..seeds {
            let direction = answer(bot, &pit, bot_seed);
            assert!(
                expected.contains(&direction),
                "{bot} with seed {bot_seed} went {direction} in\n{pit}"
            );
        }
    }
}

#[track_caller]
fn check_both_presets(bots: &[Strategy], drawing: &str, expected: &[Direction]) {
    check(bots, Rules::SNAKES, drawing, expected);
    check(bots, Rules::BATTLESNAKE, drawing, expected);
}

#[test]
fn turns_away_from_a_wall() {
    let drawing = ". . . . .
                   . . . . .
                   * . > > A
                   . . . . .
                   . . . . .";
    check_both_presets(Strategy::ALL, drawing, &[North, South]);
}

#[test]
fn eats_an_adjacent_apple() {
    let drawing = ". . . . . . .
                   . . . . . . .
                   . > > A . . .
                   . . . * . . .
                   . . . . . . .
                   . . . . . . .";
    check_both_presets(&all_but(&[Random]), drawing, &[South]);
}

#[test]
fn follows_a_tail_that_is_about_to_move() {
    let drawing = "A v . . .
                   ^ < . . .
                   . . . . .
                   . . . . .
                   . . . . *";
    check_both_presets(Strategy::ALL, drawing, &[East]);
}

#[test]
fn keeps_off_a_tail_that_is_not_about_to_move() {
    let drawing = ". . . . .
                   A v * . .
                   ^ < . . .
                   . . . . .
                   . . . . .
                   A: growth 1";
    check_both_presets(Strategy::ALL, drawing, &[North]);
}

#[test]
fn leaves_an_apple_in_a_dead_end() {
    let drawing = "* . A . . . .
                   > > ^ . . . .
                   ^ . . . . . .
                   ^ . . . . . .
                   ^ . . . . . .
                   ^ < < . . . .";
    check_both_presets(&planners(), drawing, &[East]);
}

#[test]
fn enters_a_pocket_that_opens_in_time() {
    let drawing = "* . A . . . .
                   > > ^ . . . .
                   . . . . . . .
                   . . . . . . .
                   . . . . . . .";
    check_both_presets(&planners(), drawing, &[Direction::West]);
}

#[test]
fn counts_the_growth_that_would_shut_a_pocket() {
    // The way out frees up on the very tick after the apple, unless the apple holds the tail.
    let drawing = "* . A . . . .
                   > > ^ . . . .
                   ^ . . . . . .
                   ^ . . . . . .
                   . . . . . . .";
    let mut rules = Rules::SNAKES;
    check(&planners(), rules, drawing, &[East]);
    rules.growth = 0;
    check(&planners(), rules, drawing, &[Direction::West]);
}

#[test]
fn passes_over_an_apple_that_a_rival_reaches_first() {
    let drawing = ". . . . . . . . . . . . .
                   . . . . . . . . . . . . .
                   . . . . . . . . . . . . .
                   * . . . . A . . * . B < <
                   . . . . . ^ . . . . . . .
                   . . . . . ^ . . . . . . .
                   . . . . . . . . . . . . .";
    check(&[Strategy::Pathfinder], Rules::SNAKES, drawing, &[Direction::West]);
}

const FACE_OFF: &str = ". . . . . . . . .
                        . . . . . . . . .
                        . . . . . . . . .
                        . > > A * B < < .
                        . . . . . . . . .
                        . . . . . . . . .
                        . . . . . . . . .";

#[test]
fn avoids_a_head_on_that_it_would_not_gain_from() {
    check(&planners(), Rules::SNAKES, &format!("{FACE_OFF}\nB: score 1"), &[North, South]);
    check(&planners(), Rules::BATTLESNAKE, &format!("{FACE_OFF}\nB: growth 1"), &[North, South]);
    check(&planners(), Rules::SNAKES, FACE_OFF, &[North, South]);
    check(&[Strategy::Pathfinder], Rules::BATTLESNAKE, FACE_OFF, &[North, South]);
}

#[test]
fn takes_a_head_on_that_it_would_win() {
    check(&planners(), Rules::SNAKES, &format!("{FACE_OFF}\nA: score 1"), &[East]);
    check(&planners(), Rules::BATTLESNAKE, &format!("{FACE_OFF}\nA: growth 1"), &[East]);
}

#[test]
fn lasts_as_long_as_it_can_when_boxed_in() {
    let drawing = ". . . v <
                   . . . v ^
                   . . . v ^
                   A < < < ^
                   . . > > ^
                   A: growth 50";
    let mut rules = Rules::SNAKES;
    rules.apples = 0;
    for bot in planners() {
        let game = Game::from_pit(Pit::from_text(rules, drawing).unwrap(), Seed(0));
        let end = play(game, &[bot], Seed(0), u32::MAX);
        assert_eq!(end.tick(), 10, "{bot} should fill all nine cells to the north");
    }
}
