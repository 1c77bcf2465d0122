//! Protects a lead under `score`, by making the snake's body a barrier between rivals and apples.
//!
//! A snake that follows its own tail round a loop, with no gap, covers the same cells for ever. No
//! rival can cross them. An apple that falls behind the barrier stays there, so the rivals soon have
//! none left to catch up with.

mod catching_up;
mod closing;
mod planner;
mod simulation;

use std::collections::VecDeque;

use snake_client::{Coordinate, Direction, Pit, Snake};

use self::{planner::Planner, simulation::Start};
use super::{
    bitboard::{Bitboard, Rows},
    budget::Budget,
    cell_set::Window,
    nets::GameKind,
};
use crate::pathfinder::{EscapeSearch, NEVER, gains_head_on, leads, rivals};

/// With more ticks left than this it plays on, so that a long game does not stand still.
const MAX_TICKS_LEFT: u32 = 2_000;

/// A barrier is given up when its risk rises above this.
const MAX_KEPT_RISK: f32 = 0.5;

/// The whole board must fit in this.
type Bits = Rows<16>;

/// The cells that the head will enter. The last of them, as many as the snake is long, are the loop.
pub type Route = VecDeque<Coordinate>;

/// A route that no rival can get onto first. One can still meet the champion head-on, on the cell that
/// its tail leaves, which in a duel wins the game for the champion.
pub struct Plan {
    pub route: Route,
    /// The chance that a rival still catches up.
    pub risk: f32,
}

#[derive(Default)]
pub struct Barrier {
    /// What is left of the last turn's route. It is checked again before it is used.
    route: Route,
    window: Window<Bits>,
    escape: EscapeSearch,
}

impl Barrier {
    /// The next move on a route, and its risk. `None` if it has found no route that is worth taking,
    /// or if that move would end in a head-on collision that it does not gain by.
    pub fn choose(&mut self, pit: &Pit, own: Snake, budget: Budget) -> Option<(Direction, f32)> {
        let kept = std::mem::take(&mut self.route);
        let head = own.head().filter(|_| is_possible(pit, own))?;
        self.window.centre_on(head, pit.size());
        let start = Start::new(pit, own, &self.window);
        let kept = start.check(kept).filter(|plan| plan.risk <= MAX_KEPT_RISK);
        let Plan { mut route, risk } = Planner::new(&start, kept).improve(budget)?;
        let next = route.pop_front()?;
        let mut harmful = rivals(pit, own).filter(|&rival| !gains_head_on(pit, own, rival));
        if harmful.any(|rival| self.is_forced_onto(pit, rival, next)) {
            return None;
        }
        if route.len() < own.length() as usize {
            route.push_back(next);
        }
        self.route = route;
        Some((head.direction_to(next)?, risk))
    }

    /// Whether `rival` is beside `cell`, and has only dead ends elsewhere. Such a rival takes the cell
    /// that the champion's tail leaves, though it means a head-on collision.
    fn is_forced_onto(&mut self, pit: &Pit, rival: Snake, cell: Coordinate) -> bool {
        let Some(onto) = rival.head().and_then(|head| head.direction_to(cell)) else {
            return false;
        };
        let lasts = self.escape.ticks_left(pit, rival);
        let others = Direction::ALL.into_iter().filter(|&direction| direction != onto);
        let elsewhere = others.map(|direction| lasts[direction as usize]).max().unwrap_or(0);
        elsewhere != NEVER && elsewhere <= lasts[onto as usize]
    }

    /// The cells that the head will enter after its next.
    pub fn route(&self) -> impl Iterator<Item = Coordinate> {
        self.route.iter().copied()
    }
}

/// Whether a loop could win this game.
fn is_possible(pit: &Pit, own: Snake) -> bool {
    let rules = pit.rules();
    let ticks_left = pit.ends_at() - pit.tick();
    // Every loop on a grid has an even number of cells.
    let fits = own.length().is_multiple_of(2) && own.length() < rules.width * rules.height;
    GameKind::of(pit) == Some(GameKind::Score)
        && rules.apple_chance == 0
        && pit.size().x <= Bits::SPAN.x
        && pit.size().y <= Bits::SPAN.y
        && ticks_left <= MAX_TICKS_LEFT
        && own.health().is_none_or(|health| health > ticks_left)
        && leads(pit, own)
        && fits
}

#[cfg(test)]
mod tests;
