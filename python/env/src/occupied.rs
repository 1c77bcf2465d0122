//! The occupied cells of an almost empty pit, listed once for all the windows of a position.

use snake_shared::{Coordinate, Pit};
use wide::i16x8;

/// With more occupied cells than this, copying a window's rows is quicker than drawing each.
const MAX_CELLS: usize = 32;
const LANES: usize = 8;
/// Fills the lanes that are left over. No window reaches it.
const FAR_AWAY: i16 = -1_000;

/// Each array has an entry for each cell, so that eight cells are worked on at once.
#[derive(Default)]
pub(crate) struct Occupied {
    /// `None` if there are too many.
    count: Option<usize>,
    x: [i16; MAX_CELLS],
    y: [i16; MAX_CELLS],
    /// The id of the snake on it, negated for a head, or 0 for an apple.
    owner: [i16; MAX_CELLS],
}

/// Eight cells.
pub(crate) struct Group {
    pub x: i16x8,
    pub y: i16x8,
    pub owner: i16x8,
}

impl Occupied {
    #[inline]
    pub(crate) fn read(&mut self, pit: &Pit) {
        let cells: usize = pit.snakes().map(|snake| snake.body().len()).sum();
        self.count = Some(cells + pit.apples().len()).filter(|&count| count <= MAX_CELLS);
        if self.count.is_none() {
            return;
        }
        self.x = [FAR_AWAY; MAX_CELLS];
        let mut count = 0;
        let mut push = |cell: Coordinate, owner: i16| {
            // The remainder changes nothing, and spares a bounds check.
            let index = count % MAX_CELLS;
            (self.x[index], self.y[index], self.owner[index]) =
                (cell.x as i16, cell.y as i16, owner);
            count += 1;
        };
        for &apple in pit.apples() {
            push(apple, 0);
        }
        for snake in pit.snakes() {
            let id = snake.id() as i16;
            let mut owner = -id;
            for cell in snake.body() {
                push(cell, std::mem::replace(&mut owner, id));
            }
        }
    }

    /// `None` if there were too many to list.
    #[inline]
    pub(crate) fn groups(&self) -> Option<impl Iterator<Item = Group>> {
        let groups = self.count?.div_ceil(LANES).min(MAX_CELLS / LANES);
        Some((0..groups).map(|group| {
            let lanes = |values: &[i16]| i16x8::new(values.as_chunks::<LANES>().0[group]);
            Group { x: lanes(&self.x), y: lanes(&self.y), owner: lanes(&self.owner) }
        }))
    }
}
