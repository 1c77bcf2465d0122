//! Builds a pit from unchecked descriptions of snakes and apples.

use super::{Pit, cell::Cell, record::SnakeRecord};
use crate::{Cause, Coordinate, Death, Direction, MAX_SNAKES, Rules};

/// Shorter snakes could reverse, or pass through each other.
pub(super) const MIN_LENGTH: u32 = 3;

/// A description of a snake, from which [`Pit::new`] sets up a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnakeState {
    /// Distinct cells, head first. Empty for a dead snake.
    pub body: Vec<Coordinate>,
    /// Where it is going.
    pub heading: Direction,
    /// Growth still owed.
    pub growth: u32,
    /// Ticks that it lasts without food. `None` is full health.
    pub health: Option<u32>,
    /// Apples eaten.
    pub score: u32,
    /// How it died, where that is known. Ignored unless `body` is empty.
    pub death: Option<Death>,
}

impl SnakeState {
    /// A snake with full health, no score and no growth owed.
    pub fn new(body: Vec<Coordinate>, heading: Direction) -> Self {
        Self { body, heading, growth: 0, health: None, score: 0, death: None }
    }
}

/// A position that cannot arise. Its message says what is wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PositionError(String);

impl Pit {
    /// Sets up a position. The snakes get the ids 1, 2… in the order given.
    pub fn new(
        rules: Rules,
        tick: u32,
        snakes: &[SnakeState],
        apples: &[Coordinate],
    ) -> Result<Self, PositionError> {
        rules.check_ranges().map_err(|error| PositionError(error.to_string()))?;
        let count = snakes.len();
        if !(1..=MAX_SNAKES).contains(&count) {
            return Err(PositionError(format!(
                "a pit holds 1 to {MAX_SNAKES} snakes, not {count}"
            )));
        }
        let mut pit = Self::empty(rules, tick);
        for (index, snake) in snakes.iter().enumerate() {
            let problem = |problem| PositionError(format!("snake {} {problem}", index + 1));
            let record = pit.place_snake(index, snake).map_err(problem)?;
            pit.snakes.push(record);
        }
        // Sorting first means that each apple is inserted at the end of the pit's sorted list.
        let mut apples = apples.to_vec();
        apples.sort_unstable();
        match apples.into_iter().find(|&apple| !pit.place_apple(apple)) {
            Some(cell) => Err(PositionError(format!("the apple at {cell} is not on a free cell"))),
            None => Ok(pit),
        }
    }

    /// Tick 0, from the cell and heading of each snake.
    pub(crate) fn opening(
        rules: Rules,
        starts: &[(Coordinate, Direction)],
        apples: &[Coordinate],
    ) -> Result<Self, PositionError> {
        let growth = rules.start_length.saturating_sub(1);
        let starting_state =
            |&(cell, heading)| SnakeState { growth, ..SnakeState::new(vec![cell], heading) };
        Self::new(rules, 0, &starts.iter().map(starting_state).collect::<Vec<_>>(), apples)
    }

    /// A board with nothing on it: what a client shows before its first game.
    #[doc(hidden)]
    pub fn vacant() -> Self {
        Self::empty(Rules::default(), 0)
    }

    pub(super) fn empty(rules: Rules, tick: u32) -> Self {
        let row = rules.width + 2;
        let mut grid = vec![Cell::WALL; (row * (rules.height + 2)) as usize];
        for cells in grid.chunks_mut(row as usize).skip(1).take(rules.height as usize) {
            cells[1..=rules.width as usize].fill(Cell::EMPTY);
        }
        let strides = [row.wrapping_neg(), 1, row, u32::MAX];
        let row_reciprocal = u32::MAX / row + 1;
        Self { rules, tick, grid, strides, row_reciprocal, snakes: Vec::new(), apples: Vec::new() }
    }

    fn place_snake(&mut self, index: usize, snake: &SnakeState) -> Result<SnakeRecord, String> {
        let full = self.rules.health;
        let mut record = SnakeRecord {
            head: 0,
            tail: 0,
            cells: 0,
            growth: 0,
            health: snake.health.map_or(full, |health| health.min(full)),
            score: snake.score,
            heading: snake.heading,
            death: None,
        };
        let mut headward = Direction::North;
        for (number, &cell) in snake.body.iter().enumerate() {
            if !self.is_empty(cell) {
                let reason = if self.contains(cell) { "taken" } else { "off the board" };
                return Err(format!("lies on {cell}, which is {reason}"));
            }
            let tailward = match snake.body.get(number + 1) {
                Some(&next) => cell
                    .direction_to(next)
                    .ok_or_else(|| format!("has a gap between {cell} and {next}"))?,
                None => Direction::North,
            };
            record.tail = self.grid_index(cell);
            let mut content = Cell::body(index, tailward);
            match number {
                0 => record.head = record.tail,
                _ => content.link_headward(headward),
            }
            self.grid[record.tail as usize] = content;
            record.cells += 1;
            headward = tailward.opposite();
        }
        if record.is_alive() {
            record.growth = snake.growth;
            if record.length() < MIN_LENGTH {
                return Err(format!("is too short: cells and growth must make {MIN_LENGTH}"));
            }
        } else {
            record.death = snake.death.or(Some(Death::new(self.tick, Cause::Unknown, None)));
        }
        Ok(record)
    }
}
