use super::timetable::{NEVER, Place, Timetable};

/// A breadth-first search that enters each cell only once it has freed up.
#[derive(Default)]
pub struct Routes {
    arrival: Vec<u32>,
    /// The cells reached, soonest first.
    reached: Vec<Place>,
    /// How many of them have been searched from.
    searched: usize,
}

impl Routes {
    /// Starts again, with heads on `starts` at `time`.
    pub fn start(&mut self, table: &Timetable, starts: impl IntoIterator<Item = Place>, time: u32) {
        self.arrival.clear();
        self.arrival.resize(table.places(), NEVER);
        self.reached.clear();
        self.reached.extend(starts);
        self.searched = 0;
        for &start in &self.reached {
            self.arrival[start] = time;
        }
    }

    /// Searches on, through the cells that `allowed` accepts at that time, to the next one that is
    /// `wanted`. Returns `None` once there is nowhere left to go.
    pub fn find(
        &mut self,
        table: &Timetable,
        mut allowed: impl FnMut(Place, u32) -> bool,
        mut wanted: impl FnMut(Place) -> bool,
    ) -> Option<Place> {
        while let Some(&place) = self.reached.get(self.searched) {
            self.searched += 1;
            let time = self.arrival[place] + 1;
            for next in table.around(place) {
                if self.arrival[next] == NEVER && table.is_free(next, time) && allowed(next, time) {
                    self.arrival[next] = time;
                    self.reached.push(next);
                }
            }
            if wanted(place) {
                return Some(place);
            }
        }
        None
    }

    /// Searches to the end, and returns how many cells were reached.
    pub fn fill(&mut self, table: &Timetable, allowed: impl Fn(Place, u32) -> bool) -> usize {
        self.find(table, allowed, |_| false);
        self.reached.len()
    }

    pub fn arrival(&self, place: Place) -> u32 {
        self.arrival[place]
    }

    /// Writes a shortest path to `goal`, from its first step. Where there are several, it keeps
    /// near the middle of the board, which is nearest the next apple on average.
    pub fn trace(&self, table: &Timetable, goal: Place, path: &mut Vec<Place>) {
        let corner = table.cell(table.places() - 1);
        let off_centre = |&place: &Place| {
            let cell = table.cell(place);
            (2 * cell.x + 1 - corner.x).pow(2) + (2 * cell.y + 1 - corner.y).pow(2)
        };
        let before = |&place: &Place| {
            let time = self.arrival[place] - 1;
            let earlier = table.around(place).into_iter().filter(|&p| self.arrival[p] == time);
            earlier.min_by_key(off_centre).filter(|_| time > 0)
        };
        path.clear();
        path.extend(std::iter::successors(Some(goal), before));
        path.reverse();
    }
}
