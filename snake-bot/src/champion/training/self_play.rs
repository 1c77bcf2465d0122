//! Games of the champion against itself, turned into training samples by temporal-difference
//! learning.

use rand::{RngExt, rngs::Xoshiro256PlusPlus};
use snake_client::{Direction, Game, Pit, Rules, Seed, Turn};

use super::{chances, leaf::features_after, sample::Sample};
use crate::champion::{
    budget::Budget,
    nets::{NetKind, Nets},
    root_search::AnyRootSearch,
};

/// The λ of TD(λ): how much of a position's chance comes from later positions, and not from its own
/// search.
const LAMBDA: f32 = 0.9;
/// The chance on each tick of also playing a side branch: a few random moves, then a few searched
/// ones. Most positions that a search must evaluate are ones that good play never reaches.
const BRANCH_CHANCE: f64 = 0.15;
const BRANCH_TICKS: usize = 3;
/// A sample is a position as a search sees it from up to this many ticks before.
const MAX_LEAF_PLY: usize = 4;
/// Neighbouring positions teach much the same, so only this share of them become samples.
const SAMPLED_SHARE: f64 = 0.5;
const MAX_TICKS: usize = 1_800;
/// A game goes on for this long once the duel's net has taken over, since a search gets that far.
const TICKS_AFTER_HANDOVER: usize = 12;

struct SelfPlay<'a> {
    kind: NetKind,
    /// One for each snake.
    searches: Vec<AnyRootSearch>,
    positions: u64,
    rng: &'a mut Xoshiro256PlusPlus,
    samples: &'a mut Vec<Sample>,
}

struct Step {
    pit: Pit,
    directions: Vec<Direction>,
    /// For each snake, its chance by its search, if it had a choice. Empty for random moves.
    searched: Vec<Option<f32>>,
}

/// Plays one game, searching about `positions` for each move.
pub fn play(
    kind: NetKind,
    nets: &Nets,
    positions: u64,
    rng: &mut Xoshiro256PlusPlus,
    samples: &mut Vec<Sample>,
) {
    let snakes = if kind == NetKind::Duel { 2 } else { 4 };
    let game = Game::new(Rules::BATTLESNAKE, snakes, Seed(rng.random())).expect("it seats four");
    let searches = (0..snakes).map(|_| AnyRootSearch::new(game.pit(), nets)).collect();
    SelfPlay { kind, searches, positions, rng, samples }.play(game, 2, MAX_TICKS, BRANCH_CHANCE);
}

impl SelfPlay<'_> {
    /// Plays `random_ticks` ticks at random, then up to `ticks` with searched moves.
    fn play(&mut self, mut game: Game, random_ticks: usize, ticks: usize, branch_chance: f64) {
        let mut steps = Vec::new();
        let mut ticks_after_handover = 0;
        for tick in 0..random_ticks + ticks {
            let pit = game.pit();
            ticks_after_handover += usize::from(NetKind::of(pit) != Some(self.kind));
            if pit.is_over() || ticks_after_handover > TICKS_AFTER_HANDOVER {
                break;
            }
            let (directions, searched) = if tick < random_ticks {
                let ids = 1..=pit.snakes().len();
                (ids.map(|id| self.any_safe_direction(pit, id)).collect(), Vec::new())
            } else {
                self.choose(pit)
            };
            if self.rng.random_bool(branch_chance) {
                let branch = Game::from_pit(pit.clone(), Seed(self.rng.random()));
                let random_ticks = self.rng.random_range(1..=4);
                self.play(branch, random_ticks, BRANCH_TICKS, 0.0);
            }
            let pit = pit.clone();
            game.step(&directions);
            steps.push(Step { pit, directions, searched });
        }
        for id in 1..=game.pit().snakes().len() {
            self.add_samples(&steps, game.pit(), id);
        }
    }

    /// Works back from `end` through the searched steps in which the snake lived.
    fn add_samples(&mut self, steps: &[Step], end: &Pit, id: usize) {
        let (mut next, mut later) = (end, None);
        for (index, Step { pit, searched, .. }) in steps.iter().enumerate().rev() {
            let Some(&searched) = searched.get(id - 1) else { return };
            if pit.snake(id).is_alive() {
                let from_next = chances::one_tick_earlier(self.kind, next, id, later);
                later = match (searched, from_next) {
                    (Some(now), Some(then)) => Some(now + LAMBDA * (then - now)),
                    (now, then) => now.or(then),
                };
                if let Some(chance) = later.filter(|_| self.rng.random_bool(SAMPLED_SHARE)) {
                    let ticks_back = self.rng.random_range(1..=MAX_LEAF_PLY).min(index);
                    let path = &steps[index - ticks_back..index];
                    let moves = path.iter().map(|step| &step.directions[..]);
                    let features = features_after(self.kind, &path[0].pit, id, moves);
                    self.samples.extend(features.map(|features| Sample { features, chance }));
                }
            }
            next = pit;
        }
    }

    fn choose(&mut self, pit: &Pit) -> (Vec<Direction>, Vec<Option<f32>>) {
        let choose = |(id, search): (usize, &mut AnyRootSearch)| {
            let Some(found) = search.choose(pit, id, Budget::of_work(self.positions)) else {
                return (Direction::North, None);
            };
            (found.direction, found.value.map(|it| chances::from_log_odds(it as f32 / 1000.0)))
        };
        let (directions, mut searched): (_, Vec<_>) =
            (1..).zip(&mut self.searches).map(choose).unzip();
        chances::remove_pessimism(pit, &mut searched);
        (directions, searched)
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
