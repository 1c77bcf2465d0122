//! Says which memory the next step will read, so that a caller with thousands of pits can have the
//! processor fetch it early. For the workspace alone.

use super::Pit;

/// Asks the processor to bring something into its cache.
pub trait Prefetch {
    /// It does not wait for the memory.
    fn prefetch<T>(place: &T);
}

impl Pit {
    /// Prefetches the snakes' records and the list of apples.
    #[doc(hidden)]
    #[inline]
    pub fn prefetch_records<P: Prefetch>(&self) {
        for snake in &self.snakes {
            P::prefetch(&snake.death);
            P::prefetch(&snake.heading);
        }
        if let Some(apple) = self.apples.first() {
            P::prefetch(apple);
        }
    }

    /// Prefetches each tail, and the rows within two moves of each head. It reads the records.
    #[doc(hidden)]
    #[inline]
    pub fn prefetch_cells<P: Prefetch>(&self) {
        let row = self.rules.width + 2;
        for snake in self.snakes.iter().filter(|snake| snake.is_alive()) {
            let north = snake.head.wrapping_sub(2 * row);
            let column = (0..5).map(|rows| north.wrapping_add(rows * row));
            for index in column.chain([snake.tail]) {
                if let Some(cell) = self.grid.get(index as usize) {
                    P::prefetch(cell);
                }
            }
        }
    }
}
