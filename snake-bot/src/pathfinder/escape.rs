//! How long a snake can last from a cell, if rivals' heads keep out of its way.

use snake_client::{Direction, Pit, Snake};

use super::{
    routes::Routes,
    timetable::{NEVER, Place, Timetable},
};

/// Cells that one search for the longest way through a pocket may try.
const TRIES: u32 = 1_500;

/// Beyond twice its length, this many cells are room enough for a snake to turn round in.
const ELBOW_ROOM: usize = 64;

/// Judges single steps, for a bot that has no timetable of its own.
#[derive(Default)]
pub struct Lookout {
    now: Timetable,
    later: Timetable,
    routes: Routes,
}

impl Lookout {
    /// For each direction, the ticks that `own` can last by going that way, or `u32::MAX`.
    pub fn ticks_left(&mut self, pit: &Pit, own: Snake) -> [u32; 4] {
        self.now.read(pit, own);
        Direction::ALL.map(|way| {
            let cell = own.head().map(|head| head.step(way)).filter(|&cell| pit.is_safe(cell));
            cell.map_or(0, |cell| {
                let place = self.now.place(cell);
                self.later.copy(&self.now);
                self.later.enter(place, 1);
                lasts_until(&mut self.later, &mut self.routes, place, 1)
            })
        })
    }
}

/// The last tick that a head on `place` at `time` can live to see, or [`NEVER`] if it gets out.
pub fn lasts_until(table: &mut Timetable, routes: &mut Routes, place: Place, time: u32) -> u32 {
    if is_open(table, routes, place, time) {
        return NEVER;
    }
    wind(table, place, time, 0, &mut { TRIES })
}

/// Whether a shortest path leads to the snake's own tail, or to plenty of room.
fn is_open(table: &Timetable, routes: &mut Routes, place: Place, time: u32) -> bool {
    let mut wanted = (table.length() as usize).saturating_mul(2).saturating_add(ELBOW_ROOM);
    routes.start(table, [place], time);
    let way_out = |next| {
        wanted -= 1;
        wanted == 0 || (next != place && table.is_own(next))
    };
    // Any apple in reach may lie on the path, and hold up the tail.
    let mut delay = 0;
    let allowed = |next, time| {
        delay += table.growth_at(next);
        table.is_free_despite(next, time, delay)
    };
    routes.find(table, allowed, way_out).is_some()
}

/// Looks for the longest path, which may outlast a body that shuts the pocket.
fn wind(table: &mut Timetable, place: Place, time: u32, delay: u32, tries: &mut u32) -> u32 {
    let (next, delay) = (time + 1, delay + table.growth_at(place));
    let is_free = |place| table.is_free_despite(place, next, delay);
    let exits = |place| table.around(place).into_iter().filter(|&p| is_free(p)).count();
    // The cell with the fewest exits comes first, as hugging the walls wastes the least room.
    let mut steps = table.around(place).map(|p| is_free(p).then(|| (exits(p), p)));
    steps.sort_unstable();
    let mut longest = time;
    for (_, step) in steps.into_iter().flatten() {
        if table.is_own(step) {
            return NEVER;
        }
        if *tries == 0 || longest == NEVER {
            break;
        }
        *tries -= 1;
        longest = longest.max(table.without(step, |table| wind(table, step, next, delay, tries)));
    }
    longest
}
