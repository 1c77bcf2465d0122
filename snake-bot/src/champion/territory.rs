//! Finds which side reaches each cell first, by a flood fill from every head at once. Body cells
//! open as tails leave them.

use std::cmp::Ordering;

use super::{bitboard::Bitboard, cell_set::CellSet, search_stack::SearchStack, tails::Tails};

/// What one side reaches first. Times are in ticks from now.
#[derive(Clone, Copy)]
pub struct Territory<B> {
    /// Heads included.
    pub cells: CellSet<B>,
    /// When it reaches its first apple.
    pub apple_in: Option<u32>,
    /// When it reaches a cell that a tail has left, and so can follow that tail.
    pub exit_in: Option<u32>,
    /// When it runs out of cells, if it does while tails are being followed.
    pub trapped_in: Option<u32>,
}

/// The champion's territory, then its rivals'. Tails are followed for `horizon` ticks.
///
/// `strength` is the champion's in a head-on: the stronger side has a cell that both reach on the
/// same tick, and equals both have it.
#[inline(always)]
pub fn divide<B: Bitboard>(
    stack: &SearchStack<B>,
    strength: Ordering,
    horizon: u32,
) -> [Territory<B>; 2] {
    let mut fill = FloodFill::new(stack, strength, horizon);
    // Two ticks at a time, so that every colour is known when this is compiled.
    if stack.head(0).cell_bit.colour == 0 {
        fill.tick(1);
    }
    while fill.tick(0) | fill.tick(1) {}
    [fill.own.into_territory(fill.time), fill.rivals.into_territory(fill.time)]
}

struct FloodFill<'a, B: Bitboard> {
    stack: &'a SearchStack<B>,
    tails: Tails<'a, B>,
    strength: Ordering,
    horizon: u32,
    time: u32,
    unclaimed: CellSet<B>,
    apples: CellSet<B>,
    own: Side<B>,
    rivals: Side<B>,
}

impl<'a, B: Bitboard> FloodFill<'a, B> {
    #[inline(always)]
    fn new(stack: &'a SearchStack<B>, strength: Ordering, horizon: u32) -> Self {
        let head = stack.head(0).cell_bit;
        let mut unclaimed = stack.open();
        let tails = Tails::new(stack, &unclaimed);
        let mut own = CellSet::NONE;
        own.add(head);
        let mut rivals = CellSet::NONE;
        for seat in 1..stack.seats() {
            if let Some(head) = stack.body(seat).last() {
                rivals.add(head.cell_bit);
            }
        }
        // A rival on the other colour, which no layout starts, is given its first move now.
        let (same, other) = (head.colour & 1, !head.colour & 1);
        if !rivals.0[other].is_empty() {
            let first_moves = rivals.0[other].neighbours(other).and(&unclaimed.0[same]);
            rivals.0[same] = rivals.0[same].or(&first_moves);
            unclaimed = unclaimed.minus(&rivals);
        }
        let own = Side::new(own);
        let rivals = Side::new(rivals);
        let apples = stack.now().apples;
        Self { stack, tails, strength, horizon, time: 0, unclaimed, apples, own, rivals }
    }

    /// Moves both fronts to cells of `colour`. Returns whether there may be more to claim.
    #[inline(always)]
    fn tick(&mut self, colour: usize) -> bool {
        self.time += 1;
        let time = self.time;
        let open = &mut self.unclaimed.0[colour];
        let following = time <= self.horizon;
        let distant = self.stack.distant.after(self.stack.ply() + time as usize);
        if following {
            self.tails.free_cells(open, colour, time, distant);
        }
        let mut theirs = if self.stack.seats() > 1 { self.rivals.front(colour) } else { B::NONE };
        if let Some(distant) = distant {
            theirs = theirs.or(&distant.reach.0[colour]);
        }
        let (mut ours, mut theirs) = (self.own.front(colour).and(open), theirs.and(open));
        let taken = ours.or(&theirs);
        *open = open.minus(&taken);
        match self.strength {
            Ordering::Greater => theirs = theirs.minus(&ours),
            Ordering::Less => ours = ours.minus(&theirs),
            Ordering::Equal => {}
        }
        let apples = &self.apples.0[colour];
        let covered = &self.tails.covered.0[colour];
        self.own.advance(colour, &ours, apples, covered, time, following);
        self.rivals.advance(colour, &theirs, apples, covered, time, following);
        !taken.is_empty() | (following & (self.own.is_waiting() | self.rivals.is_waiting()))
    }
}

struct Side<B> {
    cells: CellSet<B>,
    /// The ticks on which it first reached an apple, first reached a cell that a tail had left, and
    /// ran out of cells. Each is `NOT_YET` until then.
    apple_at: u32,
    exit_at: u32,
    trapped_at: u32,
    /// The cells that it had when they were last counted.
    counted_cells: u32,
}

const NOT_YET: u32 = u32::MAX;

impl<B: Bitboard> Side<B> {
    #[inline(always)]
    fn new(heads: CellSet<B>) -> Self {
        Self {
            cells: heads,
            apple_at: NOT_YET,
            exit_at: NOT_YET,
            trapped_at: NOT_YET,
            counted_cells: 0,
        }
    }

    #[inline(always)]
    fn front(&self, colour: usize) -> B {
        if self.trapped_at == NOT_YET {
            self.cells.0[colour ^ 1].neighbours(colour ^ 1)
        } else {
            B::NONE
        }
    }

    #[inline(always)]
    fn is_waiting(&self) -> bool {
        self.exit_at & self.trapped_at == NOT_YET
    }

    #[inline(always)]
    fn advance(
        &mut self,
        colour: usize,
        front: &B,
        apples: &B,
        covered: &B,
        time: u32,
        following: bool,
    ) {
        let when = |cells: &B| if front.and(cells).is_empty() { NOT_YET } else { time };
        self.cells.0[colour] = self.cells.0[colour].or(front);
        // On a small board, computing this every time is cheaper than a mispredicted branch.
        if B::COST == 1 || self.apple_at == NOT_YET {
            self.apple_at = self.apple_at.min(when(apples));
        }
        if B::COST == 1 || self.exit_at == NOT_YET {
            self.exit_at = self.exit_at.min(when(covered));
        }
        // A snake can wait for a cell to free up only while it has other cells to move through.
        if following && time >= self.counted_cells && front.is_empty() {
            self.counted_cells = self.cells.count();
            if self.counted_cells <= time {
                self.trapped_at = time;
                self.counted_cells = NOT_YET;
            }
        }
    }

    #[inline(always)]
    fn into_territory(self, now: u32) -> Territory<B> {
        let past = |time: u32| (time <= now).then_some(time);
        let apple_in = past(self.apple_at);
        let exit_in = past(self.exit_at);
        let trapped_in = past(self.trapped_at);
        Territory { cells: self.cells, apple_in, exit_in, trapped_in }
    }
}

#[cfg(test)]
mod tests {
    use snake_client::{Pit, Rules};

    use super::{
        super::bitboard::{Packed, Rows},
        *,
    };

    /// Cells, and the ticks to an apple, to an exit and to being shut in, for A and for the rest.
    type Summary = [(u32, Option<u32>, Option<u32>, Option<u32>); 2];

    fn summary(drawing: &str, strength: Ordering, horizon: u32) -> Summary {
        fn with<B: Bitboard>(pit: &Pit, strength: Ordering, horizon: u32) -> Summary {
            let mut stack = SearchStack::<B>::new();
            stack.start(pit, pit.snake(1)).unwrap();
            let territories = divide(&stack, strength, horizon);
            territories.map(|territory| {
                (
                    territory.cells.count(),
                    territory.apple_in,
                    territory.exit_in,
                    territory.trapped_in,
                )
            })
        }
        let pit = Pit::from_text(Rules::BATTLESNAKE, drawing).unwrap();
        let packed = with::<Packed>(&pit, strength, horizon);
        assert_eq!(packed, with::<Rows<16>>(&pit, strength, horizon));
        packed
    }

    #[test]
    fn the_stronger_side_has_the_cells_that_both_reach_together() {
        let drawing = ". . * . .
                       . . . . .
                       A . . . B
                       ^ . . . ^
                       ^ . . . ^";
        let with = (13, Some(4), None, None);
        let without = (8, None, None, None);
        assert_eq!(summary(drawing, Ordering::Greater, 0), [with, without]);
        assert_eq!(summary(drawing, Ordering::Less, 0), [without, with]);
        assert_eq!(summary(drawing, Ordering::Equal, 0), [with, with]);
    }

    #[test]
    fn a_pocket_opens_only_if_the_tail_leaves_in_time() {
        let drawing = "A . v . *
                       ^ . v . .
                       ^ < < . .
                       . . . . .
                       . . . . .";
        assert_eq!(summary(drawing, Ordering::Equal, 0)[0], (3, None, None, None));
        assert_eq!(summary(drawing, Ordering::Equal, 30)[0], (25, Some(4), Some(2), None));
        let growing = format!("{drawing}\nA: growth 4");
        assert_eq!(summary(&growing, Ordering::Equal, 30)[0], (3, None, None, Some(3)));
    }
}
