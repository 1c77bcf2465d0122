//! The history heuristic: directions that did well in a search are tried first.

use snake_client::{Coordinate, Direction};

use super::search_stack::SEATS;

/// Cells share their scores with those that are a multiple of 16 columns and rows away.
const CELLS: usize = 16 * 16;

/// How well each direction out of each cell has done, by seat.
pub struct History(Vec<[i32; 4]>);

impl History {
    pub fn new() -> Self {
        Self(vec![[0; 4]; SEATS * CELLS])
    }

    /// Makes the scores so far count for less than those to come.
    pub fn fade(&mut self) {
        self.0.iter_mut().flatten().for_each(|score| *score /= 4);
    }

    /// Sorts up to three `directions` out of `head`: `first` if it is given, then the best so far.
    #[inline(always)]
    pub fn sort(
        &self,
        seat: usize,
        head: Coordinate,
        directions: &mut [Direction],
        first: Option<Direction>,
    ) {
        let Some(last_pair) = directions.len().checked_sub(2) else { return };
        let mut scores = self.0[index(seat, head)];
        if let Some(first) = first {
            scores[first as usize] = i32::MAX;
        }
        for pair in [0, last_pair, 0] {
            let (a, b) = (directions[pair], directions[pair + 1]);
            let swap = scores[b as usize] > scores[a as usize];
            (directions[pair], directions[pair + 1]) = if swap { (b, a) } else { (a, b) };
        }
    }

    /// Notes that `best` was the best of `directions` out of `head`.
    #[inline(always)]
    pub fn record(
        &mut self,
        seat: usize,
        head: Coordinate,
        directions: &[Direction],
        best: Direction,
    ) {
        let scores = &mut self.0[index(seat, head)];
        for &direction in directions {
            let score = &mut scores[direction as usize];
            *score += if direction == best { 256 } else { 0 } - *score / 8;
        }
    }
}

#[inline(always)]
fn index(seat: usize, head: Coordinate) -> usize {
    seat * CELLS + (head.y as usize & 15) * 16 + (head.x as usize & 15)
}
