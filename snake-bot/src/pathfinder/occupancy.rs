//! When each cell of the board becomes free.

use snake_client::{Coordinate, Pit, Snake};

/// A cell's index in a [`Occupancy`].
pub type CellIndex = usize;

/// A time that never comes.
pub const NEVER: u32 = u32::MAX;

/// When each cell frees up, in ticks from now, as one snake sees it.
#[derive(Default)]
pub struct Occupancy {
    /// Row by row, with a wall all round: the first tick on which a head may enter.
    free_at: Vec<u32>,
    contents: Vec<Content>,
    /// The cells that are marked `Own`.
    trail: Vec<CellIndex>,
    row: usize,
    length: u32,
    growth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Other,
    Apple,
    /// The last to hold the cell was this snake.
    Own,
}

impl Occupancy {
    pub fn read(&mut self, pit: &Pit, own: Snake) {
        let (width, height) = (pit.size().x as usize, pit.size().y as usize);
        self.row = width + 2;
        self.length = own.length();
        self.growth = pit.rules().growth;
        self.free_at.clear();
        self.free_at.resize(self.row * (height + 2), NEVER);
        for cells in self.free_at.chunks_mut(self.row).skip(1).take(height) {
            cells[1..=width].fill(0);
        }
        self.contents.clear();
        self.contents.resize(self.free_at.len(), Content::Other);
        for &apple in pit.apples() {
            let index = self.index_of(apple);
            self.contents[index] = Content::Apple;
        }
        self.trail.clear();
        for snake in pit.living() {
            for (cell, behind) in snake.body().zip(0..) {
                let index = self.index_of(cell);
                self.free_at[index] = snake.length() - behind;
                if snake.id() == own.id() {
                    self.contents[index] = Content::Own;
                    self.trail.push(index);
                }
            }
        }
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.free_at.clone_from(&source.free_at);
        self.contents.clone_from(&source.contents);
        self.trail.clone_from(&source.trail);
        self.row = source.row;
        self.length = source.length;
        self.growth = source.growth;
    }

    pub fn cell_count(&self) -> usize {
        self.free_at.len()
    }

    /// This snake's length, growth included.
    pub fn length(&self) -> u32 {
        self.length
    }

    /// The index of a cell on the board or next to it.
    pub fn index_of(&self, cell: Coordinate) -> CellIndex {
        (cell.y + 1) as usize * self.row + (cell.x + 1) as usize
    }

    pub fn cell(&self, index: CellIndex) -> Coordinate {
        Coordinate::new((index % self.row) as i32 - 1, (index / self.row) as i32 - 1)
    }

    pub fn neighbours(&self, index: CellIndex) -> [CellIndex; 4] {
        [index - self.row, index + 1, index + self.row, index - 1]
    }

    pub fn is_free(&self, index: CellIndex, time: u32) -> bool {
        self.free_at[index] <= time
    }

    /// Whether this snake was the last to hold the cell. A head that enters such a cell can follow
    /// its own tail from then on.
    pub fn is_own(&self, index: CellIndex) -> bool {
        self.contents[index] == Content::Own
    }

    pub fn has_apple(&self, index: CellIndex) -> bool {
        self.contents[index] == Content::Apple
    }

    /// What this snake gains by entering `index`.
    pub fn growth_at(&self, index: CellIndex) -> u32 {
        if self.has_apple(index) { self.growth } else { 0 }
    }

    /// Whether `index` is free even if this snake's tail has been held up for `delay` ticks.
    pub fn is_free_despite(&self, index: CellIndex, time: u32, delay: u32) -> bool {
        self.is_free(index, if self.is_own(index) { time.saturating_sub(delay) } else { time })
    }

    /// Moves this snake's head to `index` at `time`, and eats what is there.
    pub fn enter(&mut self, index: CellIndex, time: u32) {
        let growth = self.growth_at(index);
        self.free_at[index] = time.saturating_add(self.length);
        if std::mem::replace(&mut self.contents[index], Content::Own) != Content::Own {
            self.trail.push(index);
        }
        if growth > 0 {
            self.length = self.length.saturating_add(growth);
            for &held in &self.trail {
                if self.free_at[held] > time {
                    self.free_at[held] = self.free_at[held].saturating_add(growth);
                }
            }
        }
    }

    /// Runs `explore` with `index` closed.
    pub fn without<T>(&mut self, index: CellIndex, explore: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.free_at[index], NEVER);
        let found = explore(self);
        self.free_at[index] = before;
        found
    }
}
