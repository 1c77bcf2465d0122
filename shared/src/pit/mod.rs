mod cell;
mod drawing;
mod ending;
mod position;
mod snake;
mod step;

use std::fmt;

use self::{cell::Cell, snake::Record};
pub use self::{
    drawing::DrawingError,
    position::{PositionError, SnakeState},
    snake::Snake,
};
use crate::{Coordinate, Direction, Rules};

/// A position: the board, its snakes and its apples at one tick.
///
/// A pit is cheap to copy, and `clone_from` reuses its memory, so a bot can search with the very
/// engine that judges the game. It prints as the drawing that [`Pit::from_text`] reads.
pub struct Pit {
    rules: Rules,
    tick: u32,
    /// Row by row, with a wall all round, so that a move needs no test for the edge.
    grid: Vec<Cell>,
    /// What a move in each direction adds to a place in the grid, wrapping.
    strides: [u32; 4],
    snakes: Vec<Record>,
    /// Sorted, so that equal positions list them alike.
    apples: Vec<Coordinate>,
}

impl Pit {
    /// The rules being played.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many ticks have been played.
    #[inline]
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// The width and height. The farthest cell is (x − 1, y − 1).
    #[inline]
    pub fn size(&self) -> Coordinate {
        Coordinate::new(self.rules.width as i32, self.rules.height as i32)
    }

    /// Whether `cell` is on the board.
    #[inline]
    pub fn contains(&self, cell: Coordinate) -> bool {
        (cell.x as u32) < self.rules.width && (cell.y as u32) < self.rules.height
    }

    /// Every snake, the dead too, in the order of their ids.
    #[inline]
    pub fn snakes(&self) -> impl ExactSizeIterator<Item = Snake<'_>> + Clone {
        self.snakes.iter().enumerate().map(|(index, record)| Snake::new(self, index, record))
    }

    /// The snakes that are alive, in the order of their ids.
    #[inline]
    pub fn living(&self) -> impl Iterator<Item = Snake<'_>> + Clone {
        self.snakes().filter(|snake| snake.is_alive())
    }

    /// The snake numbered `id`, counting from 1.
    ///
    /// # Panics
    /// If there is no such snake.
    #[inline]
    #[track_caller]
    pub fn snake(&self, id: usize) -> Snake<'_> {
        match self.snakes.get(id.wrapping_sub(1)) {
            Some(record) => Snake::new(self, id - 1, record),
            None => panic!("no snake {id}: they are numbered 1 to {}", self.snakes.len()),
        }
    }

    /// Where the apples are.
    #[inline]
    pub fn apples(&self) -> &[Coordinate] {
        &self.apples
    }

    /// Whether an apple lies on `cell`.
    #[inline]
    pub fn has_apple(&self, cell: Coordinate) -> bool {
        self.at(cell) == Cell::APPLE
    }

    /// The id of the snake that lies on `cell`.
    #[inline]
    pub fn snake_at(&self, cell: Coordinate) -> Option<usize> {
        self.at(cell).owner().map(|index| index + 1)
    }

    /// Whether a head could enter `cell` on the next tick and meet no wall or body.
    ///
    /// A tail that is about to move is safe. Another head may still choose the same cell.
    #[inline]
    pub fn is_safe(&self, cell: Coordinate) -> bool {
        let content = self.at(cell);
        match content.owner() {
            Some(index) => {
                let snake = &self.snakes[index];
                snake.growth == 0 && snake.tail == self.place(cell)
            }
            None => content != Cell::WALL,
        }
    }

    /// Puts an apple on `cell`, unless it is taken or off the board. Returns whether it did.
    pub fn place_apple(&mut self, cell: Coordinate) -> bool {
        let empty = self.is_empty(cell);
        if empty {
            let place = self.place(cell);
            self.grid[place as usize] = Cell::APPLE;
            self.apples.insert(self.apples.partition_point(|&apple| apple < cell), cell);
        }
        empty
    }

    #[inline]
    pub(crate) fn is_empty(&self, cell: Coordinate) -> bool {
        self.at(cell) == Cell::EMPTY
    }

    pub(crate) fn area(&self) -> usize {
        (self.rules.width * self.rules.height) as usize
    }

    /// How many cells hold a body.
    pub(crate) fn covered(&self) -> usize {
        self.snakes.iter().map(|snake| snake.cells as usize).sum()
    }

    #[inline]
    fn at(&self, cell: Coordinate) -> Cell {
        if self.contains(cell) { self.grid[self.place(cell) as usize] } else { Cell::WALL }
    }

    /// The place in the grid of a cell that is on the board.
    #[inline]
    fn place(&self, cell: Coordinate) -> u32 {
        (cell.y as u32 + 1) * (self.rules.width + 2) + cell.x as u32 + 1
    }

    #[inline]
    fn coordinate(&self, place: u32) -> Coordinate {
        let row = self.rules.width + 2;
        Coordinate::new((place % row) as i32 - 1, (place / row) as i32 - 1)
    }

    #[inline]
    fn beside(&self, place: u32, direction: Direction) -> u32 {
        place.wrapping_add(self.strides[direction as usize])
    }
}

impl Clone for Pit {
    fn clone(&self) -> Self {
        Self {
            grid: self.grid.clone(),
            snakes: self.snakes.clone(),
            apples: self.apples.clone(),
            ..*self
        }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        (self.rules, self.tick, self.strides) = (source.rules, source.tick, source.strides);
        self.grid.clone_from(&source.grid);
        self.snakes.clone_from(&source.snakes);
        self.apples.clone_from(&source.apples);
    }
}

/// A tail's link leads to where it was, which is no part of the position, so grids can differ.
impl PartialEq for Pit {
    fn eq(&self, other: &Self) -> bool {
        (self.rules, self.tick, &self.apples) == (other.rules, other.tick, &other.apples)
            && self.snakes().map(Snake::state).eq(other.snakes().map(Snake::state))
    }
}

impl Eq for Pit {}

impl fmt::Debug for Pit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}\n{self}", self.tick)
    }
}
