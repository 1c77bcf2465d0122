//! Leads the head back to its own body, so that they form a loop of exactly the snake's length.

use snake_client::{Coordinate, Direction, Turn};

use super::{Bits, Route, simulation::Start};
use crate::champion::cell_set::CellSet;

/// The whole route, for a snake that has laid `trail` and may go on through `free` cells. It joins
/// the oldest cell that it can, since that keeps the most of the barrier.
pub fn close_loop(start: &Start, trail: &[Coordinate], free: CellSet<Bits>) -> Option<Route> {
    let (window, length) = (start.window, start.own.length() as usize);
    let head = *trail.last()?;
    // For each number of moves, the cells that it can have reached.
    let mut reached = vec![window.cells([head].into_iter())];
    while let Some(last) = reached.last()
        && let new = last.neighbours().and(&free).minus(last)
        && !new.is_empty()
    {
        reached.push(last.or(&new));
    }
    let beside = |cell: Coordinate, cells: &CellSet<Bits>| {
        let mut neighbours = Direction::ALL.into_iter().map(move |direction| cell.step(direction));
        neighbours.find(|&neighbour| cells.has(window.cell_bit(neighbour)))
    };
    // The head cannot join its neck.
    let joins = trail.len().saturating_sub(length)..trail.len().saturating_sub(2);
    let (join, moves) = joins.into_iter().find_map(|join| {
        let missing = length - (trail.len() - join);
        let moves = reached.partition_point(|cells| beside(trail[join], cells).is_none());
        (moves <= missing && moves < reached.len()).then_some((join, moves))
    })?;

    let mut path = vec![trail[join]];
    for cells in reached[..=moves].iter().rev() {
        path.push(beside(path[path.len() - 1], cells)?);
    }
    path.reverse();
    let path = lengthen(start, path, length - (trail.len() - join) + 2, free)?;
    let ahead = trail[start.body.len()..].iter().chain(&path[1..path.len() - 1]);
    Some(ahead.chain(start.body.get(join..).unwrap_or_default()).copied().collect())
}

/// Adds detours through `free` cells until `path` has `length` cells. Each replaces one move by
/// three: aside, along and back.
fn lengthen(
    start: &Start,
    mut path: Vec<Coordinate>,
    length: usize,
    free: CellSet<Bits>,
) -> Option<Vec<Coordinate>> {
    let window = start.window;
    let mut free = free.minus(&window.cells(path.iter().copied()));
    let mut done = vec![path.pop()?];
    while let Some(&next) = path.last() {
        let here = done[done.len() - 1];
        let along = here.direction_to(next)?;
        let detours = [Turn::Left, Turn::Right]
            .map(|turn| [next, here].map(|cell| cell.step(along.turned(turn))));
        let is_free =
            |cells: &[Coordinate; 2]| cells.iter().all(|&it| free.has(window.cell_bit(it)));
        match detours.into_iter().find(is_free).filter(|_| done.len() + path.len() < length) {
            Some(detour) => {
                detour.iter().for_each(|&cell| free.remove(window.cell_bit(cell)));
                path.extend(detour);
            }
            None => done.extend(path.pop()),
        }
    }
    done.reverse();
    (done.len() == length).then_some(done)
}
