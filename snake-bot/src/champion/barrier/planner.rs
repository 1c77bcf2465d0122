//! Searches for a barrier: it draws random lines from the head, and closes each one that parts the
//! board well into a loop.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use snake_client::{Direction, Turn};

use super::{
    Plan,
    closing::close_loop,
    simulation::{Simulation, Start},
};
use crate::champion::budget::Budget;

/// A new barrier is taken only with less risk than this. A rival that catches up has not won, so
/// the risk is not that of losing.
const MAX_NEW_RISK: f32 = 0.3;
/// A barrier is exchanged only for one with less than this share of its risk.
const IMPROVEMENT: f32 = 0.9;
/// With no more risk than this, it looks for no better barrier.
const NEGLIGIBLE_RISK: f32 = 0.01;

/// The longest line, and the mean number of turns that it takes by choice, for each crossing: the
/// board's width plus its height.
const LINE_IN_CROSSINGS: f32 = 1.5;
const TURNS_PER_CROSSING: f32 = 5.0;

/// The units of work for one move of a line, for finding the rivals' side, and for closing a loop.
const MOVE_WORK: u64 = 1;
const FLOOD_WORK: u64 = 8;
const CLOSING_WORK: u64 = 64;

pub struct Planner<'a> {
    start: &'a Start<'a>,
    best: Option<Plan>,
    rng: Xoshiro256PlusPlus,
}

impl<'a> Planner<'a> {
    pub fn new(start: &'a Start<'a>, kept: Option<Plan>) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(start.pit.tick().into());
        Self { start, best: kept, rng }
    }

    /// The plan with the least risk that it has or finds, if that risk is low enough.
    pub fn improve(mut self, mut budget: Budget) -> Option<Plan> {
        let unmoved = self.start.simulate();
        if !self.is_good_enough() {
            self.try_to_close(&unmoved, &mut budget);
        }
        budget.allow_stopping();
        while !self.is_good_enough() && !budget.is_spent() {
            self.draw_line(unmoved.clone(), &mut budget);
        }
        self.best
    }

    fn is_good_enough(&self) -> bool {
        self.best.as_ref().is_some_and(|plan| plan.risk <= NEGLIGIBLE_RISK)
    }

    /// Mostly goes straight on. Each time that it meets a wall or itself, it may have parted the board.
    fn draw_line(&mut self, mut simulation: Simulation, budget: &mut Budget) {
        let size = self.start.pit.size();
        let crossing = (size.x + size.y) as f32;
        let mut heading = self.start.own.heading();
        for moves in 0..self.start.own.length().min((LINE_IN_CROSSINGS * crossing) as u32) {
            let mut turns = [Turn::Straight, Turn::Left, Turn::Right];
            if self.rng.random() {
                turns.swap(1, 2);
            }
            let turn_chance = if moves == 0 { 2.0 / 3.0 } else { TURNS_PER_CROSSING / crossing };
            if self.rng.random::<f32>() < turn_chance {
                turns.rotate_left(1);
            }
            let head = simulation.head();
            let is_empty = |cell| self.start.empty.has(self.start.window.cell_bit(cell));
            let moved = |&direction: &Direction| {
                is_empty(head.step(direction)) && simulation.advance(head.step(direction))
            };
            budget.charge(MOVE_WORK);
            let Some(direction) = turns.map(|turn| heading.turned(turn)).into_iter().find(moved)
            else {
                return;
            };
            heading = direction;
            if simulation.is_wall_or_own(simulation.head().step(heading)) {
                self.try_to_close(&simulation, budget);
            }
        }
    }

    fn try_to_close(&mut self, simulation: &Simulation, budget: &mut Budget) {
        let start = self.start;
        let limit = self.best.as_ref().map_or(MAX_NEW_RISK, |plan| IMPROVEMENT * plan.risk);
        let rival_side = simulation.rival_side();
        budget.charge(FLOOD_WORK);
        if start.risk(&rival_side) >= limit {
            return;
        }
        budget.charge(CLOSING_WORK);
        let laid = start.window.cells(simulation.trail.iter().copied());
        let route =
            close_loop(start, &simulation.trail, start.empty.minus(&laid).minus(&rival_side));
        if let Some(plan) = route.and_then(|route| start.check(route))
            && plan.risk < limit
        {
            self.best = Some(plan);
        }
    }
}
