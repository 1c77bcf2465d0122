//! Who gets where first: a flood from every head at once, through cells as tails leave them.

use std::cmp::Ordering;

use super::{
    cast::MOST_NEAR,
    cells::Cells,
    half::Half,
    line::{Line, Mark},
};

/// What one side reaches first. Times are in ticks from now.
pub struct Claim<H> {
    /// Heads included.
    pub cells: Cells<H>,
    /// When it reaches its first apple.
    pub apple_in: Option<u32>,
    /// When it reaches a cell that a tail has left, and so can follow that tail.
    pub exit_in: Option<u32>,
    /// When it runs out of cells, if it does while tails are being followed.
    pub shut_in: Option<u32>,
}

/// The champion's claim, then its rivals'. Tails are followed for `horizon` ticks.
///
/// `strength` is the champion's in a head-on: the stronger side has a cell that both reach on the
/// same tick, and equals both have it.
#[inline(always)]
pub fn divide<H: Half>(line: &Line<H>, strength: Ordering, horizon: u32) -> [Claim<H>; 2] {
    let mut race = Race::new(line, strength, horizon);
    // Two ticks at a time, so that every colour is known when this is compiled.
    if line.head(0).spot.colour == 0 {
        race.tick(1);
    }
    while race.tick(0) | race.tick(1) {}
    [race.own.claim(race.time), race.rivals.claim(race.time)]
}

struct Race<'a, H: Half> {
    line: &'a Line<H>,
    /// Each body from its tail, and the ticks until a head could enter the first of those cells.
    tails: [(&'a [Mark<H>], u32); MOST_NEAR + 1],
    strength: Ordering,
    horizon: u32,
    time: u32,
    covered: Cells<H>,
    unclaimed: Cells<H>,
    apples: Cells<H>,
    own: Flood<H>,
    rivals: Flood<H>,
}

impl<'a, H: Half> Race<'a, H> {
    #[inline(always)]
    fn new(line: &'a Line<H>, strength: Ordering, horizon: u32) -> Self {
        let (head, mut unclaimed) = (line.head(0).spot, line.open());
        let covered = line.frame.all.minus(&unclaimed);
        let (mut own, mut rivals) = (Cells::NONE, Cells::NONE);
        let mut tails: [(&[Mark<H>], u32); MOST_NEAR + 1] = Default::default();
        for (seat, tail) in tails.iter_mut().enumerate().take(line.seats()) {
            let body = line.body(seat);
            let (Some(first), Some(last)) = (body.first(), body.last()) else { continue };
            if seat == 0 { &mut own } else { &mut rivals }.add(last.spot);
            // A cell that is left on a tick of the other colour can be entered on the next.
            let left_in = line.snake(seat).growth() + 1;
            *tail =
                (body, left_in + ((left_in as usize + head.colour + first.spot.colour) & 1) as u32);
        }
        // A rival on the other colour, which no layout starts, is given its first move now.
        let (same, other) = (head.colour & 1, !head.colour & 1);
        if !rivals.0[other].is_empty() {
            let first_moves = rivals.0[other].beside(other).and(&unclaimed.0[same]);
            rivals.0[same] = rivals.0[same].or(&first_moves);
            unclaimed = unclaimed.minus(&rivals);
        }
        let (own, rivals, apples) = (Flood::new(own), Flood::new(rivals), line.now().apples);
        Self { line, tails, strength, horizon, time: 0, covered, unclaimed, apples, own, rivals }
    }

    /// Moves both fronts to cells of `colour`. Returns whether there may be more to claim.
    #[inline(always)]
    fn tick(&mut self, colour: usize) -> bool {
        self.time += 1;
        let (time, open) = (self.time, &mut self.unclaimed.0[colour]);
        let following = time <= self.horizon;
        if following {
            for (body, wait) in self.tails {
                if let Some(left) = body.get(time.wrapping_sub(wait) as usize) {
                    open.add(left.spot.bit);
                }
            }
        }
        let mut theirs = if self.line.seats() > 1 { self.rivals.front(colour) } else { H::NONE };
        if let Some(far) = self.line.far.after(self.line.ply() + time as usize) {
            theirs = theirs.or(&far.reach.0[colour]);
            if following {
                *open = open.or(&far.leaving.0[colour].and(&self.covered.0[colour]));
            }
        }
        let (mut ours, mut theirs) = (self.own.front(colour).and(open), theirs.and(open));
        let taken = ours.or(&theirs);
        *open = open.minus(&taken);
        match self.strength {
            Ordering::Greater => theirs = theirs.minus(&ours),
            Ordering::Less => ours = ours.minus(&theirs),
            Ordering::Equal => {}
        }
        let (apples, covered) = (&self.apples.0[colour], &self.covered.0[colour]);
        self.own.advance(colour, &ours, apples, covered, time, following);
        self.rivals.advance(colour, &theirs, apples, covered, time, following);
        !taken.is_empty() | (following & (self.own.is_waiting() | self.rivals.is_waiting()))
    }
}

struct Flood<H> {
    cells: Cells<H>,
    /// Each of these is the tick on which it happened, or `NOT_YET`.
    fed: u32,
    out: u32,
    shut: u32,
    /// The cells that it had when they were last counted.
    stock: u32,
}

const NOT_YET: u32 = u32::MAX;

impl<H: Half> Flood<H> {
    #[inline(always)]
    fn new(heads: Cells<H>) -> Self {
        Self { cells: heads, fed: NOT_YET, out: NOT_YET, shut: NOT_YET, stock: 0 }
    }

    #[inline(always)]
    fn front(&self, colour: usize) -> H {
        if self.shut == NOT_YET { self.cells.0[colour ^ 1].beside(colour ^ 1) } else { H::NONE }
    }

    #[inline(always)]
    fn is_waiting(&self) -> bool {
        self.out & self.shut == NOT_YET
    }

    #[inline(always)]
    fn advance(
        &mut self,
        colour: usize,
        front: &H,
        apples: &H,
        covered: &H,
        time: u32,
        following: bool,
    ) {
        let when = |cells: &H| if front.and(cells).is_empty() { NOT_YET } else { time };
        self.cells.0[colour] = self.cells.0[colour].or(front);
        // On a small board the test costs less than a wrong guess at whether it is needed.
        if H::COST == 1 || self.fed == NOT_YET {
            self.fed = self.fed.min(when(apples));
        }
        if H::COST == 1 || self.out == NOT_YET {
            self.out = self.out.min(when(covered));
        }
        // A snake can wait for a cell to free up only while it has other cells to spend.
        if following && time >= self.stock && front.is_empty() {
            self.stock = self.cells.count();
            if self.stock <= time {
                (self.shut, self.stock) = (time, NOT_YET);
            }
        }
    }

    #[inline(always)]
    fn claim(self, now: u32) -> Claim<H> {
        let past = |time: u32| (time <= now).then_some(time);
        let (apple_in, exit_in, shut_in) = (past(self.fed), past(self.out), past(self.shut));
        Claim { cells: self.cells, apple_in, exit_in, shut_in }
    }
}

#[cfg(test)]
mod tests {
    use snake_client::{Pit, Rules};

    use super::{
        super::half::{Packed, Rows},
        *,
    };

    /// Cells, and the ticks to an apple, to an exit and to being shut in, for A and for the rest.
    type Summary = [(u32, Option<u32>, Option<u32>, Option<u32>); 2];

    fn summary(drawing: &str, strength: Ordering, horizon: u32) -> Summary {
        fn with<H: Half>(pit: &Pit, strength: Ordering, horizon: u32) -> Summary {
            let mut line = Line::<H>::new();
            line.start(pit, pit.snake(1)).unwrap();
            let claims = divide(&line, strength, horizon);
            claims.map(|claim| (claim.cells.count(), claim.apple_in, claim.exit_in, claim.shut_in))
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
        let (with, without) = ((13, Some(4), None, None), (8, None, None, None));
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
