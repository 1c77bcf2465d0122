//! Searches for moves that keep a snake alive until a scenario's goal.

use std::cmp::Reverse;

use snake_shared::{Coordinate, Direction, Pit, Snake};

use super::scenario::Scenario;

/// Copying a position costs about as much as visiting this fraction of its cells, and a few more.
const CELLS_COPIED_PER_UNIT: usize = 64;
const UNITS_PER_STEP: usize = 32;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Escape {
    /// The moves, last first.
    Found(Vec<Direction>),
    Impossible,
    /// The search ran out of work.
    Unknown,
}

pub(super) struct EscapeSearch<'a> {
    scenario: &'a Scenario,
    /// In cells visited. A count, and not a time, so that every machine gives the same answer.
    pub work_left: usize,
    /// For each cell, the number of the last flood fill that reached it.
    reached_by: Vec<u32>,
    fills: u32,
    queue: Vec<Coordinate>,
}

/// A position in which the snake is alive, and may last until the goal.
struct Branch {
    direction: Direction,
    pit: Pit,
    /// The branch with the least is tried first.
    order: (Reverse<usize>, u32, usize),
}

impl<'a> EscapeSearch<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, work_left: 0, reached_by: Vec::new(), fills: 0, queue: Vec::new() }
    }

    /// Whether the snake can last until the goal by going in `direction` first.
    pub fn after(&mut self, pit: &Pit, direction: Direction) -> Escape {
        self.branch(pit, direction).map_or(Escape::Impossible, |branch| self.explore(&branch))
    }

    fn explore(&mut self, Branch { direction, pit, .. }: &Branch) -> Escape {
        if pit.tick() >= self.scenario.goal {
            return Escape::Found(vec![*direction]);
        }
        if self.work_left == 0 {
            return Escape::Unknown;
        }
        let mut branches =
            Vec::from_iter(Direction::ALL.into_iter().flat_map(|it| self.branch(pit, it)));
        branches.sort_by_key(|branch| branch.order);
        for branch in &branches {
            match self.explore(branch) {
                Escape::Impossible => {}
                Escape::Unknown => return Escape::Unknown,
                Escape::Found(mut moves) => {
                    moves.push(*direction);
                    return Escape::Found(moves);
                }
            }
        }
        Escape::Impossible
    }

    /// `None` if the move kills the snake, or is proved to later.
    fn branch(&mut self, pit: &Pit, direction: Direction) -> Option<Branch> {
        let copying = (pit.size().x * pit.size().y) as usize / CELLS_COPIED_PER_UNIT;
        self.spend(UNITS_PER_STEP + copying + pit.apples().len());
        let pit = self.scenario.step(pit, direction);
        let snake = pit.snake(self.scenario.snake);
        let head = snake.head()?;
        let room = self.room(&pit, snake, head)?;
        let apple_gap = self.gap_to_needed_apple(&pit, snake, head)?;
        // Following walls and bodies wastes the least room.
        let exits = Direction::ALL.into_iter().filter(|&it| pit.is_safe(head.step(it))).count();
        Some(Branch { direction, order: (Reverse(room), apple_gap, exits), pit })
    }

    /// The distance to the nearest apple if the snake must eat before the goal, and otherwise 0.
    /// `None` if it is sure to starve.
    fn gap_to_needed_apple(
        &mut self,
        pit: &Pit,
        snake: Snake<'_>,
        head: Coordinate,
    ) -> Option<u32> {
        let Some(health) = snake.health().filter(|it| pit.tick() + it <= self.scenario.goal) else {
            return Some(0);
        };
        self.spend(health as usize);
        let to_come =
            (pit.tick()..pit.tick() + health).flat_map(|it| self.scenario.apples_falling(it));
        let gaps = pit.apples().iter().chain(to_come).map(|&apple| head.distance(apple));
        gaps.min().filter(|&gap| gap <= health)
    }

    /// The empty cells that the head can reach, up to as many as it needs. `None` if it is sure to
    /// fill them before the goal, and before its own body opens a way out.
    fn room(&mut self, pit: &Pit, snake: Snake<'_>, head: Coordinate) -> Option<usize> {
        let needed = (self.scenario.goal - pit.tick()).min(snake.length()) as usize;
        let width = pit.size().x;
        let index = |cell: Coordinate| (cell.y * width + cell.x) as usize;
        self.reached_by.resize((width * pit.size().y) as usize, 0);
        self.fills += 1;
        self.reached_by[index(head)] = self.fills;
        self.queue.clear();
        self.queue.push(head);
        let mut touches_rival = false;
        let mut searched = 0;
        while let Some(&cell) = self.queue.get(searched).filter(|_| self.queue.len() <= needed) {
            searched += 1;
            for next in
                Direction::ALL.map(|it| cell.step(it)).into_iter().filter(|&it| pit.contains(it))
            {
                match pit.snake_at(next) {
                    Some(owner) => touches_rival |= owner != snake.id(),
                    None if self.reached_by[index(next)] == self.fills => {}
                    None => {
                        self.reached_by[index(next)] = self.fills;
                        self.queue.push(next);
                    }
                }
            }
        }
        self.spend(searched);
        let room = self.queue.len() - 1;
        // A rival may die at any tick and take its body with it, so a space beside one proves nothing.
        if room >= needed || touches_rival {
            return Some(room.min(needed));
        }
        let is_reached = |cell| pit.contains(cell) && self.reached_by[index(cell)] == self.fills;
        let mut leaving = snake.body().skip((snake.length() as usize).saturating_sub(room + 1));
        leaving
            .any(|cell| Direction::ALL.iter().any(|&it| is_reached(cell.step(it))))
            .then_some(room)
    }

    fn spend(&mut self, work: usize) {
        self.work_left = self.work_left.saturating_sub(work);
    }
}
