//! Fills the board, for a snake that is alone on it.

mod cycle;
mod distances;
mod grid;
mod planner;
mod walk;

use snake_client::{Coordinate, Direction, Pit};

use self::{
    grid::{OneWayGrid, exit_directions},
    planner::{Move, Planner},
};
use super::budget::Budget;

pub struct Filler {
    grid: OneWayGrid,
    /// The rest of the route to the next apple, last move first.
    route: Vec<Move>,
    /// The route holds only while no other apple falls, and no tick is missed.
    apples: Vec<Coordinate>,
    next_tick: u32,
}

impl Filler {
    /// `None` for a game in which the search does better, or which the one-way grid does not fit.
    /// The grid's detours pay only if there is time to cover about a quarter of the board.
    pub fn for_game(pit: &Pit) -> Option<Self> {
        let (rules, size) = (pit.rules(), pit.size());
        let apples_in_reach =
            (pit.ends_at() - pit.tick()) / (rules.width + rules.height).div_ceil(2);
        let grows_long = apples_in_reach * rules.growth >= rules.width * rules.height / 4;
        // A game starts with one cell, so this is a drawn test, whose goal allows no detour.
        let is_drawn = pit.tick() == 0 && pit.snake(1).body().len() > 1;
        let suits =
            is_alone(pit) && rules.health == 0 && rules.apples > 0 && grows_long && !is_drawn;
        let grid = suits.then(|| OneWayGrid::new(size)).flatten()?;
        Some(Self { grid, route: Vec::new(), apples: Vec::new(), next_tick: 0 })
    }

    /// `None` if the snake has left the grid, as it may after a late turn.
    pub fn choose(&mut self, pit: &Pit, budget: Budget) -> Option<Direction> {
        let head = pit.snake(1).head().filter(|_| is_alone(pit) && pit.size() == self.grid.size)?;
        let is_on_route = self.route.last().is_some_and(|&(cell, _)| cell == self.grid.index(head));
        if !is_on_route || pit.tick() != self.next_tick || pit.apples() != self.apples {
            self.route = Planner::new(&self.grid, pit)?.plan(budget);
            self.route.reverse();
            self.apples = pit.apples().into();
        }
        self.next_tick = pit.tick() + 1;
        let (_, exit) = self.route.pop()?;
        Some(exit_directions(head)[exit])
    }

    /// The cells that the head will enter after its next.
    pub fn route(&self) -> impl Iterator<Item = Coordinate> {
        let cells =
            self.route.iter().rev().map(|&(cell, exit)| self.grid.cells[cell].exits[exit].to);
        cells.map(|cell| self.grid.coordinate(cell as usize))
    }
}

fn is_alone(pit: &Pit) -> bool {
    pit.snakes().len() == 1
}
