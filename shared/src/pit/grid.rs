//! The [`Pit`] type: its grid, and queries about its cells.

use std::fmt;

use super::{cell::Cell, record::SnakeRecord};
use crate::{Coordinate, Direction, Rules};

/// A position: the board, its snakes and its apples at one tick.
///
/// A pit is cheap to copy, and `clone_from` reuses its memory, so a bot can search with the very
/// engine that judges the game. It prints as the drawing that [`Pit::from_text`] reads.
pub struct Pit {
    pub(super) rules: Rules,
    pub(super) tick: u32,
    /// Row by row, with a wall all round, so that a move needs no test for the edge.
    pub(super) grid: Vec<Cell>,
    /// What a move in each direction adds to an index into the grid, wrapping.
    pub(super) strides: [u32; 4],
    /// 2³² divided by a row's length, rounded up. Multiplying by it is quicker than dividing, and
    /// exact for every index of the largest grid.
    pub(super) row_reciprocal: u32,
    pub(super) snakes: Vec<SnakeRecord>,
    /// Sorted, so that equal positions list them alike.
    pub(super) apples: Vec<Coordinate>,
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
                snake.growth == 0 && snake.tail == self.grid_index(cell)
            }
            None => content != Cell::WALL,
        }
    }

    /// Puts an apple on `cell`, unless it is taken or off the board. Returns whether it did.
    pub fn place_apple(&mut self, cell: Coordinate) -> bool {
        let empty = self.is_empty(cell);
        if empty {
            let grid_index = self.grid_index(cell);
            self.grid[grid_index as usize] = Cell::APPLE;
            self.apples.insert(self.apples.partition_point(|&apple| apple < cell), cell);
        }
        empty
    }

    /// The [`content`](super::content) of `cell` for snake `id`.
    #[doc(hidden)]
    #[inline]
    pub fn content(&self, cell: Coordinate, id: usize) -> u8 {
        self.at(cell).content(id - 1)
    }

    /// The content of `N` cells of a row, eastwards from `first`. That of a cell which is off the
    /// board is meaningless. Returns `None` if they lie so far off that the grid does not hold them.
    #[doc(hidden)]
    #[inline]
    pub fn contents<const N: usize>(&self, first: Coordinate, id: usize) -> Option<[u8; N]> {
        let start = (first.y + 1) as isize * (self.rules.width + 2) as isize + first.x as isize + 1;
        let cells: &[Cell; N] = self.grid.get(start as usize..)?.first_chunk()?;
        let mut contents = [0; N];
        for (content, cell) in contents.iter_mut().zip(cells) {
            *content = cell.content(id - 1);
        }
        Some(contents)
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
    pub(super) fn at(&self, cell: Coordinate) -> Cell {
        if self.contains(cell) { self.grid[self.grid_index(cell) as usize] } else { Cell::WALL }
    }

    /// The grid index of a cell that is on the board.
    #[inline]
    pub(super) fn grid_index(&self, cell: Coordinate) -> u32 {
        (cell.y as u32 + 1) * (self.rules.width + 2) + cell.x as u32 + 1
    }

    #[inline]
    pub(super) fn coordinate(&self, grid_index: u32) -> Coordinate {
        let row = self.rules.width + 2;
        let y = ((u64::from(grid_index) * u64::from(self.row_reciprocal)) >> 32) as u32;
        Coordinate::new((grid_index - y * row) as i32 - 1, y as i32 - 1)
    }

    #[inline]
    pub(super) fn neighbour(&self, grid_index: u32, direction: Direction) -> u32 {
        grid_index.wrapping_add(self.strides[direction as usize])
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
        self.rules = source.rules;
        self.tick = source.tick;
        self.strides = source.strides;
        self.row_reciprocal = source.row_reciprocal;
        self.grid.clone_from(&source.grid);
        self.snakes.clone_from(&source.snakes);
        self.apples.clone_from(&source.apples);
    }
}

impl fmt::Debug for Pit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}\n{self}", self.tick)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::coordinate::all_cells;

    #[test]
    fn every_cell_of_every_width_is_found_from_its_index() {
        for width in 5..=256 {
            let pit = Pit::empty(Rules { width, height: 256, ..Rules::default() }, 0);
            assert!(all_cells(pit.size()).all(|cell| pit.coordinate(pit.grid_index(cell)) == cell));
        }
    }
}
