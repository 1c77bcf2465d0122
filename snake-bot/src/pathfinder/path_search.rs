//! Shortest paths over a board whose cells free up as snakes move.

use super::occupancy::{CellIndex, NEVER, Occupancy};

/// A breadth-first search that enters each cell only once it has freed up.
#[derive(Default)]
pub struct PathSearch {
    arrival: Vec<u32>,
    /// The cells reached, soonest first.
    reached: Vec<CellIndex>,
    /// How many of them have been searched from.
    searched: usize,
}

impl PathSearch {
    /// Starts again, with heads on `starts` at `time`.
    pub fn start(
        &mut self,
        occupancy: &Occupancy,
        starts: impl IntoIterator<Item = CellIndex>,
        time: u32,
    ) {
        self.arrival.clear();
        self.arrival.resize(occupancy.cell_count(), NEVER);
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
        occupancy: &Occupancy,
        mut allowed: impl FnMut(CellIndex, u32) -> bool,
        mut wanted: impl FnMut(CellIndex) -> bool,
    ) -> Option<CellIndex> {
        while let Some(&index) = self.reached.get(self.searched) {
            self.searched += 1;
            let time = self.arrival[index] + 1;
            for next in occupancy.neighbours(index) {
                if self.arrival[next] == NEVER
                    && occupancy.is_free(next, time)
                    && allowed(next, time)
                {
                    self.arrival[next] = time;
                    self.reached.push(next);
                }
            }
            if wanted(index) {
                return Some(index);
            }
        }
        None
    }

    /// Searches to the end, and returns how many cells were reached.
    pub fn fill(
        &mut self,
        occupancy: &Occupancy,
        allowed: impl Fn(CellIndex, u32) -> bool,
    ) -> usize {
        self.find(occupancy, allowed, |_| false);
        self.reached.len()
    }

    pub fn arrival(&self, index: CellIndex) -> u32 {
        self.arrival[index]
    }

    /// Writes a shortest path to `goal`, from its first step. Where there are several, it keeps
    /// near the middle of the board, which is nearest the next apple on average.
    pub fn trace(&self, occupancy: &Occupancy, goal: CellIndex, path: &mut Vec<CellIndex>) {
        let corner = occupancy.cell(occupancy.cell_count() - 1);
        let off_centre = |&index: &CellIndex| {
            let cell = occupancy.cell(index);
            (2 * cell.x + 1 - corner.x).pow(2) + (2 * cell.y + 1 - corner.y).pow(2)
        };
        let before = |&index: &CellIndex| {
            let time = self.arrival[index] - 1;
            let earlier =
                occupancy.neighbours(index).into_iter().filter(|&p| self.arrival[p] == time);
            earlier.min_by_key(off_centre).filter(|_| time > 0)
        };
        path.clear();
        path.extend(std::iter::successors(Some(goal), before));
        path.reverse();
    }
}
