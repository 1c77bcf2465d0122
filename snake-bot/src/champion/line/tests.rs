use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use snake_client::{Game, Rules, Seed};

use super::*;
use crate::champion::half::{Packed, Rows};

fn assert_same<H: Half>(found: &Cells<H>, right: &Cells<H>, what: &str, pit: &Pit, seed: u64) {
    assert!(found.minus(right).or(&right.minus(found)).is_empty(), "{what}, seed {seed}:\n{pit}");
}

/// Plays random lines, through meals and deaths, and holds the bits to the engine's own pit.
fn check_against_the_engine<H: Half>(mut rules: Rules) {
    (rules.width, rules.height, rules.apples) = (7, 7, 8);
    for seed in 0..200 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (game, mut line) = (Game::new(rules, 3, Seed(seed)).unwrap(), Line::<H>::new());
        line.start(game.pit(), game.pit().snake(1)).unwrap();
        let first_key = line.key();
        while line.ply() < LONGEST && line.snake(0).is_alive() {
            let mut chosen = [Direction::North; SEATS];
            for seat in std::iter::once(0).chain(line.rivals()) {
                let (ways, count) = line.ways(seat);
                chosen[seat] = ways[random.random_range(0..count.max(1))];
            }
            line.step(&chosen);
            let Position { pit, bodies, apples, .. } = line.now();
            assert_same(
                bodies,
                &line.frame.cells(pit.living().flat_map(Snake::body)),
                "bodies",
                pit,
                seed,
            );
            assert_same(
                apples,
                &line.frame.cells(pit.apples().iter().copied()),
                "apples",
                pit,
                seed,
            );
            for seat in 0..line.seats() {
                let marked = line.body(seat).iter().rev().map(|mark| mark.cell);
                assert!(marked.eq(line.snake(seat).body()), "seed {seed}:\n{pit}");
            }
            assert_ne!(line.key(), first_key, "seed {seed}");
        }
        (0..line.ply()).for_each(|_| line.step_back());
        assert_eq!(line.key(), first_key, "seed {seed}");
    }
}

#[test]
fn the_bits_follow_the_engine() {
    check_against_the_engine::<Packed>(Rules::BATTLESNAKE);
    check_against_the_engine::<Rows<16>>(Rules::SNAKES);
}
