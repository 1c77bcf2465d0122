//! Seeded random games that are crowded enough for every rule to come up.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use snake_shared::{Direction, Game, HeadOn, Layout, Pit, Rules, Seed, Winner};

pub struct RandomGames(pub ChaCha8Rng);

impl RandomGames {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn game(&mut self) -> Game {
        let rng = &mut self.0;
        let mut rules = Rules::default();
        (rules.width, rules.height) = (rng.random_range(5..14), rng.random_range(5..14));
        rules.start_length = rng.random_range(3..7);
        rules.growth = rng.random_range(0..5);
        rules.apples = *[0, 1, 3, 12, 200].choose(rng).unwrap();
        rules.apple_chance = *[0, 15, 100].choose(rng).unwrap();
        rules.health = *[0, 0, 6, 30].choose(rng).unwrap();
        rules.head_on = *[HeadOn::BothDie, HeadOn::LongerWins].choose(rng).unwrap();
        rules.winner = *[Winner::Score, Winner::Survival].choose(rng).unwrap();
        rules.layout = *[Layout::Spread, Layout::Battlesnake].choose(rng).unwrap();
        rules.last_stand = rng.random_range(0..9);
        rules.max_ticks = rng.random_range(1..150);
        let most = rng.random_range(1..12);
        let seed = Seed(rng.random());
        let game = (1..=most).rev().find_map(|snakes| Game::new(rules, snakes, seed).ok());
        game.unwrap_or_else(|| self.game())
    }

    /// Mostly safe directions, and now and then any at all.
    pub fn directions(&mut self, pit: &Pit) -> Vec<Direction> {
        let direction = |snake: snake_shared::Snake<'_>| {
            let reckless = self.0.random_ratio(1, 40);
            let mut choices = Direction::ALL.to_vec();
            choices.retain(|&direction| {
                reckless || snake.head().is_some_and(|h| pit.is_safe(h.step(direction)))
            });
            choices.choose(&mut self.0).copied().unwrap_or(Direction::North)
        };
        pit.snakes().map(direction).collect()
    }

    /// Every position of one game.
    pub fn positions(mut self) -> Vec<Pit> {
        let mut game = self.game();
        let mut positions = vec![game.pit().clone()];
        while !game.pit().is_over() {
            game.step(&self.directions(game.pit()));
            positions.push(game.pit().clone());
        }
        positions
    }
}
