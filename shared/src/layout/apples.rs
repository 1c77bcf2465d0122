//! Where a new apple may fall.

use crate::{Coordinate, Direction, Layout, Pit};

/// Whether a new apple may fall on `cell`.
pub(crate) fn takes_apple(pit: &Pit, cell: Coordinate) -> bool {
    pit.is_empty(cell) && !(pit.rules().layout == Layout::Battlesnake && is_by_a_head(pit, cell))
}

fn is_by_a_head(pit: &Pit, cell: Coordinate) -> bool {
    Direction::ALL
        .into_iter()
        .map(|direction| cell.step(direction))
        .any(|beside| pit.snake_at(beside).is_some_and(|id| pit.snake(id).head() == Some(beside)))
}
