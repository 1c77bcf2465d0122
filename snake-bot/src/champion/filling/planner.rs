//! Chooses the route to the next apple by simulated annealing. A good route is short, and leaves the
//! body so that the apple after it is near, wherever that falls.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use snake_client::Pit;

use super::{
    cycle::exits_of_a_cycle,
    distances::Distances,
    grid::{CellIndex, OneWayGrid},
    walk::Walk,
};
use crate::champion::budget::Budget;

/// The weight of the next apple's distance. It is over 1 because a tangle lasts for several apples.
const LATER_APPLES: f32 = 2.5;
/// No cell counts as farther than this many times the board's side: the tail moves away meanwhile.
const FAR_IN_SIDES: f32 = 4.0;

/// The shortest routes that are tried first, and the changes that are then tried. More gain little.
const FIRST_TRIES: usize = 8;
const CHANGES: usize = 300;
/// A change that costs this many moves is at first accepted about one time in three.
const START_TEMPERATURE: f32 = 2.0;
/// The chance that a change also drops the moves after it, and the most that it then drops.
const REROUTE_CHANCE: f64 = 0.3;
const MAX_REROUTED: usize = 60;
/// A route's cost takes about one unit of work for this many cells.
const CELLS_PER_UNIT: usize = 64;

/// The cell that a move is from, and the exit that it takes.
pub type Move = (CellIndex, usize);

pub struct Planner<'a> {
    grid: &'a OneWayGrid,
    growth: u32,
    walk: Walk,
    /// Tail first.
    body: Vec<CellIndex>,
    to_apple: Distances,
    from_head: Distances,
    /// The exit to take from each cell where both are allowed. Elsewhere it heads for an apple.
    preferred: Vec<Option<u8>>,
    rng: Xoshiro256PlusPlus,
}

#[derive(Clone, Default)]
struct Route {
    moves: Vec<Move>,
    /// The indices of the moves that had a choice.
    choices: Vec<usize>,
    cost: f32,
}

impl<'a> Planner<'a> {
    /// For snake 1. `None` unless its body is a [`Walk`], and there is an apple.
    pub fn new(grid: &'a OneWayGrid, pit: &Pit) -> Option<Self> {
        let walk = Walk::of(pit.snake(1), grid).filter(|_| !pit.apples().is_empty())?;
        let mut body: Vec<_> = pit.snake(1).body().map(|cell| grid.index(cell)).collect();
        body.reverse();
        let (mut from_head, mut to_apple) = (Distances::default(), Distances::default());
        from_head.measure_from_head(grid, &walk);
        to_apple.measure_to(grid, &walk, &from_head, pit.apples().iter().map(|&it| grid.index(it)));
        Some(Self {
            grid,
            growth: pit.rules().growth,
            walk,
            body,
            to_apple,
            from_head,
            preferred: Vec::new(),
            rng: Xoshiro256PlusPlus::seed_from_u64(pit.tick().into()),
        })
    }

    /// The moves up to and including the next one that eats.
    pub fn plan(mut self, mut budget: Budget) -> Vec<Move> {
        let (mut current, mut trial) = (Route::default(), Route::default());
        self.preferred = exits_of_a_cycle(self.grid, &self.body).into_iter().map(Some).collect();
        self.follow(&mut current, f32::INFINITY);
        let mut best = current.clone();
        for attempt in 0..FIRST_TRIES + CHANGES {
            if budget.is_spent() || current.choices.is_empty() {
                break;
            }
            self.preferred.fill(None);
            let mut limit = current.cost;
            if let Some(changes) = attempt.checked_sub(FIRST_TRIES) {
                let temperature = START_TEMPERATURE * (1.0 - changes as f32 / CHANGES as f32);
                limit -= temperature * self.rng.random::<f32>().ln();
                self.prefer_a_variant_of(&current);
            }
            if self.follow(&mut trial, limit) {
                std::mem::swap(&mut current, &mut trial);
                if current.cost < best.cost {
                    best.clone_from(&current);
                }
            }
            budget.allow_stopping();
            budget.charge((self.grid.cells.len() / CELLS_PER_UNIT) as u64);
        }
        best.moves
    }

    /// Takes the other exit at one of the route's choices, and then a few exits at random.
    fn prefer_a_variant_of(&mut self, route: &Route) {
        let changed = route.choices[self.rng.random_range(0..route.choices.len())];
        let reroutes = self.rng.random_bool(REROUTE_CHANCE);
        let dropped = if reroutes { self.rng.random_range(0..MAX_REROUTED) } else { 0 };
        let after = route.moves.iter().skip(changed + 1 + dropped);
        for &(cell, exit) in route.moves[..changed].iter().chain(after) {
            self.preferred[cell] = Some(exit as u8);
        }
        let (mut cell, mut exit) = route.moves[changed];
        exit ^= 1;
        self.preferred[cell] = Some(exit as u8);
        while self.rng.random_bool(0.5) {
            cell = self.grid.cells[cell].exits[exit].to as usize;
            exit = self.rng.random_range(0..2);
            self.preferred[cell] = Some(exit as u8);
        }
    }

    /// Makes `route` that of the preferred exits. Returns whether it eats, and costs at most `limit`.
    fn follow(&mut self, route: &mut Route, limit: f32) -> bool {
        route.moves.clear();
        route.choices.clear();
        self.walk.restart();
        let max_moves = (limit as usize).min(self.grid.cells.len());
        while self.to_apple.of[self.walk.now.head] > 0 {
            if route.moves.len() >= max_moves {
                return false;
            }
            let cell = self.walk.now.head;
            let exit = match [0, 1].map(|exit| self.walk.may_take(self.grid, cell, exit, 0)) {
                [true, true] if !self.grid.has_one_exit(cell) => {
                    route.choices.push(route.moves.len());
                    self.choose(cell)
                }
                [round, _] => usize::from(!round),
            };
            route.moves.push((cell, exit));
            self.walk.take(self.grid, exit);
        }
        route.cost = route.moves.len() as f32 + LATER_APPLES * self.next_distance(&route.moves);
        route.cost <= limit
    }

    fn choose(&mut self, cell: CellIndex) -> usize {
        if let Some(exit) = self.preferred[cell] {
            return exit.into();
        }
        let [round, across] =
            self.grid.cells[cell].exits.map(|it| self.to_apple.of[it.to as usize]);
        if round == across { self.rng.random_range(0..2) } else { usize::from(across < round) }
    }

    /// The mean distance to an apple that falls on a free cell, once `moves` have been made.
    fn next_distance(&mut self, moves: &[Move]) -> f32 {
        let covered = (self.walk.now.length as usize).min(self.body.len() + moves.len());
        self.walk.now.length = self.walk.now.length.saturating_add(self.growth);
        self.from_head.measure_from_head(self.grid, &self.walk);
        let entered = moves[1..].iter().map(|&(cell, _)| cell);
        for cell in self.body.iter().copied().chain(entered).rev().take(covered - 1) {
            self.from_head.of[cell] = 0;
        }
        let area = self.grid.cells.len();
        let far = (FAR_IN_SIDES * (area as f32).sqrt()) as u32;
        let total: u32 = self.from_head.of.iter().map(|&moves| moves.min(far)).sum();
        total as f32 / area.saturating_sub(covered).max(1) as f32
    }
}
