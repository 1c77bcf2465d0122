//! How long a snake can last from a cell, if rivals' heads keep out of its way.

use snake_client::{Direction, Pit, Snake};

use super::{
    occupancy::{CellIndex, NEVER, Occupancy},
    path_search::PathSearch,
};

/// The most cells that one search for the longest path through a pocket may try.
const MAX_TRIES: u32 = 1_500;

/// Beyond twice its length, this many cells are room enough for a snake to turn round in.
const SPARE_CELLS: usize = 64;

/// Finds how long a snake survives after each move, for a bot that keeps no [`Occupancy`] itself.
#[derive(Default)]
pub struct EscapeSearch {
    now: Occupancy,
    later: Occupancy,
    search: PathSearch,
}

impl EscapeSearch {
    /// For each direction, the ticks that `own` can last by moving in it, or [`NEVER`] if it gets out.
    pub fn ticks_left(&mut self, pit: &Pit, own: Snake) -> [u32; 4] {
        self.now.read(pit, own);
        Direction::ALL.map(|direction| {
            let cell =
                own.head().map(|head| head.step(direction)).filter(|&cell| pit.is_safe(cell));
            cell.map_or(0, |cell| {
                let index = self.now.index_of(cell);
                self.later.copy_from(&self.now);
                self.later.enter(index, 1);
                lasts_until(&mut self.later, &mut self.search, index, 1)
            })
        })
    }
}

/// The last tick that a head on `index` at `time` can live to see, or [`NEVER`] if it gets out.
pub fn lasts_until(
    occupancy: &mut Occupancy,
    search: &mut PathSearch,
    index: CellIndex,
    time: u32,
) -> u32 {
    if is_open(occupancy, search, index, time) {
        return NEVER;
    }
    let mut tries = MAX_TRIES;
    longest_path(occupancy, index, time, 0, &mut tries)
}

/// Whether a shortest path leads to the snake's own tail, or to plenty of room.
fn is_open(occupancy: &Occupancy, search: &mut PathSearch, index: CellIndex, time: u32) -> bool {
    let mut wanted = (occupancy.length() as usize).saturating_mul(2).saturating_add(SPARE_CELLS);
    search.start(occupancy, [index], time);
    let is_exit = |next| {
        wanted -= 1;
        wanted == 0 || (next != index && occupancy.is_own(next))
    };
    // Any apple in reach may lie on the path, and hold up the tail.
    let mut delay = 0;
    let allowed = |next, time| {
        delay += occupancy.growth_at(next);
        occupancy.is_free_despite(next, time, delay)
    };
    search.find(occupancy, allowed, is_exit).is_some()
}

/// Searches for the longest path, which may last until the body that closes the pocket has moved.
fn longest_path(
    occupancy: &mut Occupancy,
    index: CellIndex,
    time: u32,
    delay: u32,
    tries: &mut u32,
) -> u32 {
    let next = time + 1;
    let delay = delay + occupancy.growth_at(index);
    let is_free = |index| occupancy.is_free_despite(index, next, delay);
    let exits = |index| occupancy.neighbours(index).into_iter().filter(|&p| is_free(p)).count();
    // The cell with the fewest exits comes first, as hugging the walls wastes the least room.
    let mut steps = occupancy.neighbours(index).map(|p| is_free(p).then(|| (exits(p), p)));
    steps.sort_unstable();
    let mut longest = time;
    for (_, step) in steps.into_iter().flatten() {
        if occupancy.is_own(step) {
            return NEVER;
        }
        if *tries == 0 || longest == NEVER {
            break;
        }
        *tries -= 1;
        longest = longest.max(
            occupancy.without(step, |occupancy| longest_path(occupancy, step, next, delay, tries)),
        );
    }
    longest
}
