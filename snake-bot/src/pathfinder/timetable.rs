use snake_client::{Coordinate, Pit, Snake};

/// A cell's index in a [`Timetable`].
pub type Place = usize;

/// A time that never comes.
pub const NEVER: u32 = u32::MAX;

/// When each cell frees up, in ticks from now, as one snake sees it.
#[derive(Default)]
pub struct Timetable {
    /// Row by row, with a wall all round: the first tick on which a head may enter.
    free_at: Vec<u32>,
    marks: Vec<Mark>,
    /// The cells that are marked `Own`.
    trail: Vec<Place>,
    row: usize,
    length: u32,
    growth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Plain,
    Apple,
    /// The last to hold the cell was this snake.
    Own,
}

impl Timetable {
    pub fn read(&mut self, pit: &Pit, own: Snake) {
        let (width, height) = (pit.size().x as usize, pit.size().y as usize);
        self.row = width + 2;
        (self.length, self.growth) = (own.length(), pit.rules().growth);
        self.free_at.clear();
        self.free_at.resize(self.row * (height + 2), NEVER);
        for cells in self.free_at.chunks_mut(self.row).skip(1).take(height) {
            cells[1..=width].fill(0);
        }
        self.marks.clear();
        self.marks.resize(self.free_at.len(), Mark::Plain);
        for &apple in pit.apples() {
            let place = self.place(apple);
            self.marks[place] = Mark::Apple;
        }
        self.trail.clear();
        for snake in pit.living() {
            for (cell, behind) in snake.body().zip(0..) {
                let place = self.place(cell);
                self.free_at[place] = snake.length() - behind;
                if snake.id() == own.id() {
                    self.marks[place] = Mark::Own;
                    self.trail.push(place);
                }
            }
        }
    }

    pub fn copy(&mut self, source: &Self) {
        self.free_at.clone_from(&source.free_at);
        self.marks.clone_from(&source.marks);
        self.trail.clone_from(&source.trail);
        (self.row, self.length, self.growth) = (source.row, source.length, source.growth);
    }

    pub fn places(&self) -> usize {
        self.free_at.len()
    }

    /// This snake's length, growth included.
    pub fn length(&self) -> u32 {
        self.length
    }

    /// The place of a cell on the board or next to it.
    pub fn place(&self, cell: Coordinate) -> Place {
        (cell.y + 1) as usize * self.row + (cell.x + 1) as usize
    }

    pub fn cell(&self, place: Place) -> Coordinate {
        Coordinate::new((place % self.row) as i32 - 1, (place / self.row) as i32 - 1)
    }

    pub fn around(&self, place: Place) -> [Place; 4] {
        [place - self.row, place + 1, place + self.row, place - 1]
    }

    pub fn is_free(&self, place: Place, time: u32) -> bool {
        self.free_at[place] <= time
    }

    /// A head that enters such a cell can follow its own tail from then on.
    pub fn is_own(&self, place: Place) -> bool {
        self.marks[place] == Mark::Own
    }

    pub fn has_apple(&self, place: Place) -> bool {
        self.marks[place] == Mark::Apple
    }

    /// What this snake gains by entering `place`.
    pub fn growth_at(&self, place: Place) -> u32 {
        if self.has_apple(place) { self.growth } else { 0 }
    }

    /// Whether `place` is free even if this snake's tail has been held up for `delay` ticks.
    pub fn is_free_despite(&self, place: Place, time: u32, delay: u32) -> bool {
        self.is_free(place, if self.is_own(place) { time.saturating_sub(delay) } else { time })
    }

    /// Moves this snake's head to `place` at `time`, and eats what is there.
    pub fn enter(&mut self, place: Place, time: u32) {
        let growth = self.growth_at(place);
        self.free_at[place] = time.saturating_add(self.length);
        if std::mem::replace(&mut self.marks[place], Mark::Own) != Mark::Own {
            self.trail.push(place);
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

    /// Runs `explore` with `place` closed.
    pub fn without<T>(&mut self, place: Place, explore: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.free_at[place], NEVER);
        let found = explore(self);
        self.free_at[place] = before;
        found
    }
}
