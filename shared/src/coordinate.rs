use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Direction;

/// A cell. (0, 0) is the north-west corner; x grows east and y grows south.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Coordinate {
    /// The column, from the west wall.
    pub x: i32,
    /// The row, from the north wall.
    pub y: i32,
}

impl Coordinate {
    /// The cell in column `x` and row `y`.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The next cell in `direction`, which may be off the board.
    #[inline]
    #[must_use]
    pub const fn step(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self::new(self.x.wrapping_add(dx), self.y.wrapping_add(dy))
    }

    /// The fewest moves to `other` on an empty board.
    #[inline]
    pub const fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).saturating_add(self.y.abs_diff(other.y))
    }

    /// The direction of `other`, if it is one move away.
    #[inline]
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.step(direction) == other)
    }
}

impl From<[i32; 2]> for Coordinate {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Coordinate> for [i32; 2] {
    fn from(cell: Coordinate) -> Self {
        [cell.x, cell.y]
    }
}

impl fmt::Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// Every cell of a board, row by row.
pub(crate) fn all_cells(size: Coordinate) -> impl Iterator<Item = Coordinate> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| Coordinate::new(x, y)))
}
