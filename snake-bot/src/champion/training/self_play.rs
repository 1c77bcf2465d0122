//! Duels of the champion against itself, turned into training samples by temporal-difference
//! learning.

use rand::{RngExt, rngs::Xoshiro256PlusPlus};
use snake_client::{Direction, Game, Pit, Rules, Seed, Turn};

use super::{optimizer, sample::Sample};
use crate::champion::{
    bitboard::Packed, budget::Budget, features::features, net::Net, root_search::AnyRootSearch,
    search_stack::SearchStack,
};

/// The λ of TD(λ): how much of a position's chance comes from later positions, and not from its own
/// search.
const LAMBDA: f32 = 0.85;
/// An advantage is multiplied by this for each tick, so that a quick win is better than a slow one.
const DISCOUNT: f32 = 0.999;
/// The chance on each tick of also playing a side branch: a few random moves, then a few searched
/// ones. Most positions that a search must evaluate are ones that good play never reaches.
const BRANCH_CHANCE: f64 = 0.15;
const BRANCH_TICKS: usize = 3;
const MAX_DUEL_TICKS: usize = 1_500;

struct SelfPlay<'a> {
    searches: [AnyRootSearch; 2],
    positions: u64,
    rng: &'a mut Xoshiro256PlusPlus,
    samples: &'a mut Vec<Sample>,
}

pub fn duel(net: &Net, positions: u64, rng: &mut Xoshiro256PlusPlus, samples: &mut Vec<Sample>) {
    let game = Game::new(Rules::BATTLESNAKE, 2, Seed(rng.random())).expect("a preset seats two");
    let searches = [(); 2].map(|()| AnyRootSearch::new(game.pit(), net));
    SelfPlay { searches, positions, rng, samples }.play(game, 2, MAX_DUEL_TICKS, BRANCH_CHANCE);
}

impl SelfPlay<'_> {
    /// Plays `random_ticks` ticks at random, then up to `ticks` with searched moves.
    fn play(&mut self, mut game: Game, random_ticks: usize, ticks: usize, branch_chance: f64) {
        // Each position as a search meets it, before apples fall, and snake 1's chance in it.
        let mut seen: Vec<(Pit, Option<f32>)> = Vec::new();
        let mut before_apples = game.pit().clone();
        for tick in 0..random_ticks + ticks {
            if game.pit().is_over() {
                break;
            }
            let directions = if tick < random_ticks {
                [1, 2].map(|id| self.any_safe_direction(game.pit(), id))
            } else {
                let (directions, chance) = self.choose(game.pit());
                seen.push((before_apples, chance));
                directions
            };
            if self.rng.random_bool(branch_chance) {
                let branch = Game::from_pit(game.pit().clone(), Seed(self.rng.random()));
                let random_ticks = self.rng.random_range(1..=4);
                self.play(branch, random_ticks, BRANCH_TICKS, 0.0);
            }
            before_apples = game.pit().clone();
            before_apples.step(&directions);
            game.step(&directions);
        }
        let end = game.pit();
        let mut later = end.is_over().then(|| (1 + end.rank(2) - end.rank(1)) as f32 / 2.0);
        for (pit, searched) in seen.iter().rev() {
            let discounted = later.map(|chance| 0.5 + DISCOUNT * (chance - 0.5));
            later = match (*searched, discounted) {
                (Some(now), Some(then)) => Some(now + LAMBDA * (then - now)),
                (now, then) => now.or(then),
            };
            if let Some(chance) = later {
                self.samples.extend(
                    [sample(pit, 1, chance), sample(pit, 2, 1.0 - chance)].into_iter().flatten(),
                );
            }
        }
    }

    /// Searches for both snakes. Each search assumes the worst, so snake 1's chance is the mean of
    /// the two.
    fn choose(&mut self, pit: &Pit) -> ([Direction; 2], Option<f32>) {
        let found = [1, 2].map(|id| {
            let budget = Budget::of_work(self.positions);
            self.searches[id - 1].choose(pit, id, budget).expect("both live until a duel is over")
        });
        let [first, second] = found.map(|f| f.value.map(|v| optimizer::chance(v as f32 / 1000.0)));
        // A snake with only one safe direction has a known move, so then its rival's value is
        // exact.
        let chance = match (first, second.map(|chance| 1.0 - chance)) {
            (Some(low), Some(high)) => Some((low + high) / 2.0),
            (first, second) => first.or(second),
        };
        (found.map(|result| result.direction), chance)
    }

    fn any_safe_direction(&mut self, pit: &Pit, id: usize) -> Direction {
        let snake = pit.snake(id);
        let is_safe = |direction: &Direction| {
            snake.head().is_some_and(|head| pit.is_safe(head.step(*direction)))
        };
        let directions =
            Turn::ALL.map(|turn| snake.heading().turned(turn)).into_iter().filter(is_safe);
        directions.max_by_key(|_| self.rng.random::<u32>()).unwrap_or(snake.heading())
    }
}

fn sample(pit: &Pit, id: usize, chance: f32) -> Option<Sample> {
    let mut stack = SearchStack::<Packed>::new();
    stack.start(pit, pit.snake(id))?;
    Some(Sample { features: features(&stack), chance })
}
