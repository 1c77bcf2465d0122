//! Games of the champion against itself, and under `score` also against pathfinders.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use snake_client::{Direction, Game, Pit, Rules, Seed, Turn, in_process::InProcessPlayer};

use super::{sample::Sample, score_samples, survival_samples};
use crate::champion::{
    budget::Budget,
    eval_score,
    nets::{GameKind, NetKind, Nets},
    root_search::{AnyRootSearch, Depths},
    value::Value,
};
use crate::pathfinder::Pathfinder;

/// The λ of TD(λ): how much of a position's target comes from later positions, and not from its own
/// estimate.
pub const LAMBDA: f32 = 0.9;
/// The chance on each tick of also playing a side branch: a few random moves, then a few searched
/// ones. Most positions that a search must evaluate are ones that good play never reaches.
const BRANCH_CHANCE: f64 = 0.15;
const SCORE_BRANCH_CHANCE: f64 = 0.03;
const BRANCH_TICKS: usize = 3;
const MAX_TICKS: usize = 1_800;
/// A game goes on for this long once it is of another kind, since a search gets that far.
const TICKS_AFTER_HANDOVER: usize = 12;

/// Under `score` the search is limited by these depths, and not by a number of positions.
const TRAINING_DEPTHS: Depths = [1, 2, 1];
/// The share of games under `score` in which the rivals are pathfinders.
const PATHFINDER_SHARE: f64 = 0.5;

struct SelfPlay<'a> {
    kind: GameKind,
    nets: &'a Nets,
    /// One for each snake.
    players: Vec<Player>,
    positions: u64,
    rng: Xoshiro256PlusPlus,
    samples: Vec<Sample>,
}

enum Player {
    Champion(AnyRootSearch),
    /// The champion avoids the traps that it knows, so only a simpler rival shows which ones work.
    Pathfinder(Box<InProcessPlayer<Pathfinder>>),
}

pub struct Step {
    pub pit: Pit,
    pub directions: Vec<Direction>,
    /// For each snake, the value of its search, if it had a choice. `None` for random moves.
    pub searched: Option<Vec<Option<Value>>>,
}

/// The samples of one game, in which about `positions` are searched for each move.
pub fn play(kind: GameKind, nets: &Nets, positions: u64, seed: u64) -> Vec<Sample> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (rules, snakes) = match kind {
        GameKind::Duel => (Rules::BATTLESNAKE, 2),
        GameKind::Crowd => (Rules::BATTLESNAKE, 4),
        GameKind::Score => random_score_game(&mut rng),
    };
    let game = Game::new(rules, snakes, Seed(rng.random())).expect("each board seats four");
    let meets_pathfinders = kind == GameKind::Score && rng.random_bool(PATHFINDER_SHARE);
    let player = |id| match id {
        2.. if meets_pathfinders => {
            let seat = InProcessPlayer::in_pit(Pathfinder::default(), game.pit(), id, rng.random());
            Player::Pathfinder(Box::new(seat))
        }
        _ => Player::Champion(AnyRootSearch::new(game.pit(), nets, TRAINING_DEPTHS)),
    };
    let players = (1..=snakes).map(player).collect();
    let (positions, branch_chance) = match kind {
        GameKind::Score => (u64::MAX, SCORE_BRANCH_CHANCE),
        _ => (positions, BRANCH_CHANCE),
    };
    let mut self_play = SelfPlay { kind, nets, players, positions, rng, samples: Vec::new() };
    self_play.play(game, 2, MAX_TICKS, branch_chance);
    self_play.samples
}

/// Rules and a number of snakes. Over half of the games are on small boards, which have more deaths to learn from.
fn random_score_game(rng: &mut Xoshiro256PlusPlus) -> (Rules, usize) {
    let mut rules = Rules::SNAKES;
    rules.max_ticks = 2 * MAX_TICKS as u32;
    if rng.random_bool(0.55) {
        rules.width = rng.random_range(12..=28);
        rules.height = rng.random_range(10..=rules.width.min(20));
        if rng.random_bool(0.3) {
            rules.apples = rng.random_range(eval_score::APPLES);
            rules.growth = rng.random_range(eval_score::GROWTHS);
        }
    }
    (rules, if rng.random_bool(0.7) { 2 } else { rng.random_range(3..=4) })
}

impl SelfPlay<'_> {
    /// Plays `random_ticks` ticks at random, then up to `ticks` with searched moves.
    fn play(&mut self, mut game: Game, random_ticks: usize, ticks: usize, branch_chance: f64) {
        let mut steps = Vec::new();
        let mut ticks_after_handover = 0;
        for tick in 0..random_ticks + ticks {
            let pit = game.pit();
            ticks_after_handover += usize::from(GameKind::of(pit) != Some(self.kind));
            if pit.is_over() || ticks_after_handover > TICKS_AFTER_HANDOVER {
                break;
            }
            let step = if tick < random_ticks { self.random_step(pit) } else { self.search(pit) };
            if self.rng.random_bool(branch_chance) {
                let branch = Game::from_pit(pit.clone(), Seed(self.rng.random()));
                let random_ticks = self.rng.random_range(1..=4);
                self.play(branch, random_ticks, BRANCH_TICKS, 0.0);
            }
            game.step(&step.directions);
            steps.push(step);
        }
        let (end, rng) = (game.pit(), &mut self.rng);
        for (id, _) in (1..).zip(&self.players).filter(|(_, it)| matches!(it, Player::Champion(_)))
        {
            self.samples.extend(match self.kind {
                GameKind::Duel => survival_samples::samples(NetKind::Duel, &steps, end, id, rng),
                GameKind::Crowd => survival_samples::samples(NetKind::Crowd, &steps, end, id, rng),
                GameKind::Score => score_samples::samples(self.nets, &steps, end, id, rng),
            });
        }
    }

    fn search(&mut self, pit: &Pit) -> Step {
        let choose = |(id, player): (usize, &mut Player)| match player {
            Player::Champion(search) => {
                let found = search.choose(pit, id, Budget::of_work(self.positions));
                found.map_or((Direction::North, None), |found| (found.direction, found.value))
            }
            Player::Pathfinder(seat) => (seat.direction(pit, None), None),
        };
        let (directions, values) = (1..).zip(&mut self.players).map(choose).unzip();
        Step { pit: pit.clone(), directions, searched: Some(values) }
    }

    fn random_step(&mut self, pit: &Pit) -> Step {
        let directions = (1..=pit.snakes().len()).map(|id| self.any_safe_direction(pit, id));
        Step { directions: directions.collect(), pit: pit.clone(), searched: None }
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
