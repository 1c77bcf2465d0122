//! Breadth-first searches of the one-way grid, in which the tail moves on as the head does.

use super::{
    grid::{CellIndex, OneWayGrid},
    walk::Walk,
};

const UNREACHED: u32 = u32::MAX;

/// A number of moves for each cell.
#[derive(Default)]
pub struct Distances {
    pub of: Vec<u32>,
    queue: Vec<u32>,
}

impl Distances {
    /// Finds the moves from the head to each cell.
    pub fn measure_from_head(&mut self, grid: &OneWayGrid, walk: &Walk) {
        self.search(grid, [walk.now.head], |cell, moves| {
            let exits = grid.cells[cell].exits;
            [0, 1].map(|exit| (exits[exit].to, walk.may_take(grid, cell, exit, moves)))
        });
    }

    /// Finds the moves from each cell to the nearest of `targets`, for a head that gets to that cell
    /// at its time in `arrivals`.
    pub fn measure_to(
        &mut self,
        grid: &OneWayGrid,
        walk: &Walk,
        arrivals: &Self,
        targets: impl IntoIterator<Item = CellIndex>,
    ) {
        self.search(grid, targets, |cell, _| {
            grid.cells[cell].entries.map(|(from, exit)| {
                let delay = arrivals.of[from as usize].min(grid.cells.len() as u32);
                (from, walk.may_take(grid, from as usize, exit.into(), delay))
            })
        });
    }

    /// `next` gives a cell's two neighbours, each with whether it can be reached.
    #[inline]
    fn search(
        &mut self,
        grid: &OneWayGrid,
        starts: impl IntoIterator<Item = CellIndex>,
        next: impl Fn(CellIndex, u32) -> [(u32, bool); 2],
    ) {
        self.of.clear();
        self.of.resize(grid.cells.len(), UNREACHED);
        self.queue.resize(grid.cells.len() + 1, 0);
        let (distances, queue) = (&mut self.of[..], &mut self.queue[..]);
        let (mut done, mut queued) = (0, 0);
        for start in starts {
            (distances[start], queue[queued]) = (0, start as u32);
            queued += 1;
        }
        while done < queued {
            let cell = queue[done] as usize;
            let moves = distances[cell];
            done += 1;
            // This has no branches, since the processor could not predict them.
            for (neighbour, is_open) in next(cell, moves) {
                let known = &mut distances[neighbour as usize];
                let is_new = is_open & (*known == UNREACHED);
                *known = if is_new { moves + 1 } else { *known };
                queue[queued] = neighbour;
                queued += usize::from(is_new);
            }
        }
    }
}
