//! A breadth-first search through the cells that are safe on the next tick.

use snake_shared::{Coordinate, Direction, Pit};

/// A cell that the search has reached.
#[derive(Clone, Copy)]
pub struct Reached {
    pub cell: Coordinate,
    pub moves: u32,
    /// The index of the cell before it on a shortest path.
    previous: u32,
}

/// The cells reached from `start`, nearest first, up to the first one that `is_last` accepts. It
/// is also told how many have been reached.
///
/// A search starts from a safe cell or a living head. From any other it reaches nothing.
pub fn reach(
    pit: &Pit,
    start: Coordinate,
    mut is_last: impl FnMut(Coordinate, usize) -> bool,
) -> Vec<Reached> {
    let is_head = || pit.snake_at(start).is_some_and(|id| pit.snake(id).head() == Some(start));
    if !pit.is_safe(start) && !is_head() {
        return Vec::new();
    }
    let size = pit.size();
    let index_of = |cell: Coordinate| (cell.y * size.x + cell.x) as usize;
    let mut seen = vec![false; (size.x * size.y) as usize];
    seen[index_of(start)] = true;
    let mut reached = vec![Reached { cell: start, moves: 0, previous: 0 }];
    if is_last(start, 1) {
        return reached;
    }
    let mut previous = 0;
    while let Some(&Reached { cell: from, moves, .. }) = reached.get(previous as usize) {
        for direction in Direction::ALL {
            let cell = from.step(direction);
            if pit.is_safe(cell) && !std::mem::replace(&mut seen[index_of(cell)], true) {
                reached.push(Reached { cell, moves: moves + 1, previous });
                if is_last(cell, reached.len()) {
                    return reached;
                }
            }
        }
        previous += 1;
    }
    reached
}

/// The cells after `start` on a shortest path to the nearest of `goals`, which are sorted.
pub fn shortest_path(
    pit: &Pit,
    start: Coordinate,
    goals: &[Coordinate],
) -> Option<Vec<Coordinate>> {
    let is_goal = |cell| goals.binary_search(&cell).is_ok();
    let reached = reach(pit, start, |cell, _| is_goal(cell));
    let mut step = reached.last().filter(|last| is_goal(last.cell))?;
    let mut path = Vec::new();
    while step.moves > 0 {
        path.push(step.cell);
        step = &reached[step.previous as usize];
    }
    path.reverse();
    Some(path)
}
