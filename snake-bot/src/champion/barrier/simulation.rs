//! Tries a route against everything that the rivals could do meanwhile.

use snake_client::{Coordinate, Pit, Snake};

use super::{Bits, Plan, Route, catching_up::RivalSide};
use crate::{
    champion::cell_set::{CellBit, CellSet, Window},
    pathfinder::{gains_head_on, rivals},
};

/// The position that routes start from.
pub struct Start<'a> {
    pub pit: &'a Pit,
    pub own: Snake<'a>,
    pub window: &'a Window<Bits>,
    /// The champion's cells, tail first.
    pub body: Vec<Coordinate>,
    /// The cells with neither a body nor an apple. Eating would make the snake too long for its loop.
    pub empty: CellSet<Bits>,
    apples: CellSet<Bits>,
    rivals: Vec<Snake<'a>>,
    /// Each rival's cells, with the tick from now on which it leaves them at the earliest. Soonest first.
    rival_cells: Vec<(u32, CellBit<Bits>)>,
    gains_head_on: bool,
}

/// The champion some way along a route.
#[derive(Clone)]
pub struct Simulation<'a> {
    start: &'a Start<'a>,
    /// Every cell that it has held, from its tail at the start to its head.
    pub trail: Vec<Coordinate>,
    /// The cells that it holds now.
    body: CellSet<Bits>,
    rival_bodies: CellSet<Bits>,
    /// How many of the start's `rival_cells` have been left.
    rival_cells_left: usize,
    /// Where a rival's head can have been.
    reach: CellSet<Bits>,
}

impl<'a> Start<'a> {
    pub fn new(pit: &'a Pit, own: Snake<'a>, window: &'a Window<Bits>) -> Self {
        let rivals: Vec<_> = rivals(pit, own).collect();
        let mut body: Vec<_> = own.body().collect();
        body.reverse();
        let mut rival_cells = Vec::new();
        for rival in &rivals {
            let cells = rival.body().zip(0..);
            rival_cells.extend(
                cells.map(|(cell, behind)| (rival.length() - behind, window.cell_bit(cell))),
            );
        }
        rival_cells.sort_by_key(|&(tick, _)| tick);
        let apples = window.cells(pit.apples().iter().copied());
        let bodies = window.cells(pit.living().flat_map(Snake::body));
        let empty = window.all.minus(&bodies).minus(&apples);
        let gains_head_on = rivals.iter().all(|&rival| gains_head_on(pit, own, rival));
        Self { pit, own, window, body, empty, apples, rivals, rival_cells, gains_head_on }
    }

    pub fn simulate(&self) -> Simulation<'_> {
        let rivals = || self.rivals.iter().copied();
        Simulation {
            start: self,
            trail: self.body.clone(),
            body: self.window.cells(self.body.iter().copied()),
            rival_bodies: self.window.cells(rivals().flat_map(Snake::body)),
            rival_cells_left: 0,
            reach: self.window.cells(rivals().filter_map(Snake::head)),
        }
    }

    /// `None` unless `route` ends in a loop of the snake's length, and no rival can get onto it first.
    pub fn check(&self, route: Route) -> Option<Plan> {
        let loop_start = route.get(route.len().checked_sub(self.own.length() as usize)?)?;
        route.back()?.direction_to(*loop_start)?;
        let mut simulation = self.simulate();
        let is_safe = route.iter().all(|&cell| simulation.advance(cell));
        is_safe.then(|| Plan { risk: self.risk(&simulation.rival_side()), route })
    }

    /// The chance that any rival catches up, if `side` is all that they can reach.
    pub fn risk(&self, side: &CellSet<Bits>) -> f32 {
        let rival_cells = self.rivals.iter().map(|it| it.length()).fold(0, u32::saturating_add);
        let free = (self.window.area() - self.own.length()).saturating_sub(rival_cells).max(1);
        let side = RivalSide {
            apples: side.and(&self.apples).count() as usize,
            share: (side.count().saturating_sub(rival_cells) as f32 / free as f32).min(1.0),
            rivals: self.rivals.len(),
        };
        let leads = self.rivals.iter().map(|rival| self.own.score() - rival.score());
        leads.map(|lead| side.chance_of_eating(lead)).sum()
    }
}

impl Simulation<'_> {
    pub fn head(&self) -> Coordinate {
        self.trail[self.trail.len() - 1]
    }

    /// Moves the head to `cell`. If that is not a safe move, it returns false and changes nothing.
    pub fn advance(&mut self, cell: Coordinate) -> bool {
        let Start { own, window, body, apples, rival_cells, gains_head_on, .. } = self.start;
        let tick = (self.trail.len() - body.len() + 1) as u32;
        let tail = tick.checked_sub(own.growth() + 1).map(|index| self.trail[index as usize]);
        let cell_bit = window.cell_bit(cell);
        let could_meet = self.reach.neighbours();
        // A loop cannot avoid the cell that its tail leaves, though a rival could also go there.
        let is_safe = Some(cell) == tail
            || (window.all.minus(&self.body).minus(&self.rival_bodies).minus(apples).has(cell_bit)
                && !self.reach.has(cell_bit)
                && (*gains_head_on || !could_meet.has(cell_bit)));
        if !is_safe || self.head().distance(cell) != 1 {
            return false;
        }
        if let Some(tail) = tail {
            self.body.remove(window.cell_bit(tail));
        }
        self.body.add(cell_bit);
        self.trail.push(cell);
        while let Some(&(left_on, cell_bit)) = rival_cells.get(self.rival_cells_left)
            && left_on <= tick
        {
            self.rival_bodies.remove(cell_bit);
            self.rival_cells_left += 1;
        }
        let open = window.all.minus(&self.body).minus(&self.rival_bodies);
        self.reach = self.reach.or(&could_meet.and(&open));
        true
    }

    /// All that the rivals can ever reach, if the champion's body stays where it is now.
    pub fn rival_side(&self) -> CellSet<Bits> {
        self.reach.flood(&self.start.window.all.minus(&self.body))
    }

    /// Whether `cell` is off the board, or part of the champion.
    pub fn is_wall_or_own(&self, cell: Coordinate) -> bool {
        let window = self.start.window;
        !window.all.minus(&self.body).has(window.cell_bit(cell))
    }
}
