//! A snake on the one-way grid, and the rule that keeps it safe for ever.
//!
//! The cycles through every cell of the grid are the outlines of the spanning trees of its blocks.
//! A body is part of such a cycle if it closes no loop of blocks and no loop of junctions. So a head
//! may move to a vertex only if the body does not touch that vertex, or if it goes back the way that
//! it came. A snake that keeps to this rule always has a move, however much it grows.

use snake_client::Snake;

use super::grid::{CellIndex, OneWayGrid};

/// Times are counted in moves, and the tail's first cell is at time 1.
pub struct Walk {
    /// For each vertex, when and from which cell the head last touched it.
    touches: Vec<Touch>,
    /// The entries of `touches` that have been replaced since the start, to put them back.
    replaced: Vec<(u32, Touch)>,
    start: Progress,
    pub now: Progress,
}

#[derive(Clone, Copy, Default)]
struct Touch {
    time: u32,
    cell: u32,
}

#[derive(Clone, Copy)]
pub struct Progress {
    pub head: CellIndex,
    pub time: u32,
    /// The snake's cells and the growth that it is owed.
    pub length: u32,
    /// The time of the tail's cell.
    tail: u32,
}

impl Walk {
    /// `None` if the snake's body breaks the rule, or goes against the grid.
    pub fn of(snake: Snake, grid: &OneWayGrid) -> Option<Self> {
        let mut body: Vec<_> = snake.body().map(|cell| grid.index(cell)).collect();
        let tail = body.pop()?;
        let start = Progress { head: tail, time: 1, length: snake.length(), tail: 1 };
        let touches = vec![Touch::default(); grid.vertices];
        let mut walk = Self { touches, replaced: Vec::new(), start, now: start };
        walk.touch(grid);
        for &next in body.iter().rev() {
            let exits = grid.cells[walk.now.head].exits;
            let exit = exits.iter().position(|exit| exit.to as usize == next)?;
            if !walk.may_take(grid, walk.now.head, exit, 0) {
                return None;
            }
            walk.take(grid, exit);
        }
        walk.start = walk.now;
        walk.replaced.clear();
        Some(walk)
    }

    /// Whether a head that is on `cell` after `delay` more moves may take that exit. It is exact
    /// for a `delay` of 0, and otherwise leaves out what those moves touch. A cell's only exit leads
    /// to no new vertex, so it is always allowed.
    #[inline]
    pub fn may_take(&self, grid: &OneWayGrid, cell: CellIndex, exit: usize, delay: u32) -> bool {
        let entry = &grid.cells[cell];
        let touch = self.touches[entry.exits[exit].vertex as usize];
        let tail = self.now.tail.max((self.now.time + delay + 2).saturating_sub(self.now.length));
        (touch.time < tail) | (touch.cell == entry.partner) | grid.has_one_exit(cell)
    }

    #[inline]
    pub fn take(&mut self, grid: &OneWayGrid, exit: usize) {
        let now = &mut self.now;
        now.head = grid.cells[now.head].exits[exit].to as usize;
        now.time += 1;
        now.tail = now.tail.max((now.time + 1).saturating_sub(now.length));
        self.touch(grid);
    }

    /// Undoes every move since [`of`](Self::of).
    pub fn restart(&mut self) {
        for (vertex, touch) in self.replaced.drain(..).rev() {
            self.touches[vertex as usize] = touch;
        }
        self.now = self.start;
    }

    #[inline]
    fn touch(&mut self, grid: &OneWayGrid) {
        let touch = Touch { time: self.now.time, cell: self.now.head as u32 };
        for vertex in grid.cells[self.now.head].vertices {
            let old = std::mem::replace(&mut self.touches[vertex as usize], touch);
            self.replaced.push((vertex, old));
        }
    }
}
