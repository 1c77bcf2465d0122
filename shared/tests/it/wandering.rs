//! Seeded random games that are crowded enough for every rule to come up.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use snake_shared::{Direction, Game, HeadOn, Layout, Pit, Rules, Seed, Winner};

pub struct Wanderer(pub ChaCha8Rng);

impl Wanderer {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn game(&mut self) -> Game {
        let (random, mut rules) = (&mut self.0, Rules::default());
        (rules.width, rules.height) = (random.random_range(5..14), random.random_range(5..14));
        (rules.start_length, rules.growth) = (random.random_range(3..7), random.random_range(0..5));
        rules.apples = *[0, 1, 3, 12, 200].choose(random).unwrap();
        rules.apple_chance = *[0, 15, 100].choose(random).unwrap();
        rules.health = *[0, 0, 6, 30].choose(random).unwrap();
        rules.head_on = *[HeadOn::BothDie, HeadOn::LongerWins].choose(random).unwrap();
        rules.winner = *[Winner::Score, Winner::Survival].choose(random).unwrap();
        rules.layout = *[Layout::Spread, Layout::Battlesnake].choose(random).unwrap();
        (rules.last_stand, rules.max_ticks) =
            (random.random_range(0..9), random.random_range(1..150));
        let (most, seed) = (random.random_range(1..12), Seed(random.random()));
        let game = (1..=most).rev().find_map(|snakes| Game::new(rules, snakes, seed).ok());
        game.unwrap_or_else(|| self.game())
    }

    /// Mostly safe headings, and now and then any at all.
    pub fn headings(&mut self, pit: &Pit) -> Vec<Direction> {
        let heading = |snake: snake_shared::Snake<'_>| {
            let reckless = self.0.random_ratio(1, 40);
            let mut ways = Direction::ALL.to_vec();
            ways.retain(|&way| reckless || snake.head().is_some_and(|h| pit.is_safe(h.step(way))));
            ways.choose(&mut self.0).copied().unwrap_or(Direction::North)
        };
        pit.snakes().map(heading).collect()
    }

    /// Every position of one game.
    pub fn positions(mut self) -> Vec<Pit> {
        let mut game = self.game();
        let mut positions = vec![game.pit().clone()];
        while !game.pit().is_over() {
            game.step(&self.headings(game.pit()));
            positions.push(game.pit().clone());
        }
        positions
    }
}
