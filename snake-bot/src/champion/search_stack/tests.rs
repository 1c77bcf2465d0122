use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use snake_client::{Game, Rules, Seed};

use super::*;
use crate::champion::bitboard::{Packed, Rows};

fn assert_same<B: Bitboard>(
    found: &CellSet<B>,
    expected: &CellSet<B>,
    what: &str,
    pit: &Pit,
    seed: u64,
) {
    assert!(
        found.minus(expected).or(&expected.minus(found)).is_empty(),
        "{what}, seed {seed}:\n{pit}"
    );
}

/// Plays random moves, through apples and deaths, and checks the bitboards against the engine's
/// pit.
fn check_against_the_engine<B: Bitboard>(mut rules: Rules) {
    rules.width = 7;
    rules.height = 7;
    rules.apples = 8;
    for seed in 0..200 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let game = Game::new(rules, 4, Seed(seed)).unwrap();
        let mut stack = SearchStack::<B>::new();
        stack.start(game.pit(), game.pit().snake(1)).unwrap();
        let first_key = stack.key();
        while stack.ply() < MAX_PLY && stack.snake(0).is_alive() {
            let mut chosen = [Direction::North; SEATS];
            for seat in std::iter::once(0).chain(stack.rivals()) {
                let (directions, count) = stack.safe_directions(seat);
                chosen[seat] = directions[rng.random_range(0..count.max(1))];
            }
            stack.step(&chosen);
            let Position { pit, bodies, apples, .. } = stack.now();
            assert_same(
                bodies,
                &stack.window.cells(pit.living().flat_map(Snake::body)),
                "bodies",
                pit,
                seed,
            );
            assert_same(
                apples,
                &stack.window.cells(pit.apples().iter().copied()),
                "apples",
                pit,
                seed,
            );
            for seat in 0..stack.seats() {
                let trail = stack.body(seat).iter().rev().map(|entry| entry.cell);
                assert!(trail.eq(stack.snake(seat).body()), "seed {seed}:\n{pit}");
            }
            assert_ne!(stack.key(), first_key, "seed {seed}");
        }
        (0..stack.ply()).for_each(|_| stack.step_back());
        assert_eq!(stack.key(), first_key, "seed {seed}");
    }
}

#[test]
fn the_bitboards_agree_with_the_engine() {
    check_against_the_engine::<Packed>(Rules::BATTLESNAKE);
    check_against_the_engine::<Rows<16>>(Rules::SNAKES);
}
