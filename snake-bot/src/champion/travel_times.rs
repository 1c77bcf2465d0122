//! How soon each side can reach each apple and each cell, if the other does not get in its way.

use snake_client::Coordinate;

use super::{bitboard::Bitboard, cell_set::CellSet, search_stack::SearchStack, tails::Tails};

/// The most apples that are timed.
pub const TIMED_APPLES: usize = 4;

/// A side holds a cell safely if it reaches it more than this many ticks before the other.
const SAFE_MARGIN: usize = 12;

/// Each array has the champion's figure, then its rivals'.
pub struct TravelTimes {
    /// The apples nearest the champion, of which the first `apple_count` are real.
    pub apples: [Coordinate; TIMED_APPLES],
    pub apple_count: usize,
    /// For each apple, the ticks to it. One that is not reached counts as just out of reach.
    pub to_apples: [[u32; TIMED_APPLES]; 2],
    /// The cells that a side holds safely.
    pub safe_cells: [u32; 2],
}

impl TravelTimes {
    /// Looks `horizon` ticks ahead.
    #[inline(always)]
    pub fn new<B: Bitboard>(stack: &SearchStack<B>, horizon: u32) -> Self {
        let head = stack.head(0);
        let (apples, apple_count) = nearest(stack.now().pit.apples(), head.cell);
        let apple_bits = apples.map(|apple| stack.window.cell_bit(apple));
        let mut open = stack.open();
        let tails = Tails::new(stack, &open);
        let mut reach = [CellSet::NONE; 2];
        reach[0].add(head.cell_bit);
        stack.rivals().for_each(|seat| reach[1].add(stack.head(seat).cell_bit));
        // What each side had reached on each of the last ticks, in that tick's colour.
        let mut earlier = [[B::NONE; 2]; SAFE_MARGIN];
        let mut safe = [CellSet::<B>::NONE; 2];
        let mut to_apples = [[horizon + 1; TIMED_APPLES]; 2];

        for time in 1..=horizon {
            let colour = (head.cell_bit.colour + time as usize) & 1;
            let open = &mut open.0[colour];
            let distant = stack.distant.after(stack.ply() + time as usize);
            tails.free_cells(open, colour, time, distant);
            let ours = advanced(&reach[0], colour, open);
            let mut theirs =
                if stack.seats() > 1 { advanced(&reach[1], colour, open) } else { B::NONE };
            reach[1].0[colour] = theirs;
            reach[0].0[colour] = ours;
            if let Some(distant) = distant {
                theirs = theirs.or(&distant.reach.0[colour].and(open));
            }
            let earlier = &mut earlier[time as usize % SAFE_MARGIN];
            safe[0].0[colour] = safe[0].0[colour].or(&earlier[0].minus(&theirs));
            safe[1].0[colour] = safe[1].0[colour].or(&earlier[1].minus(&ours));
            *earlier = [ours, theirs];
            for (times, cells) in to_apples.iter_mut().zip(&*earlier) {
                for (first_time, apple) in times.iter_mut().zip(apple_bits) {
                    if apple.colour == colour && cells.has(apple.bit) {
                        *first_time = time.min(*first_time);
                    }
                }
            }
        }
        Self { apples, apple_count, to_apples, safe_cells: safe.map(|cells| cells.count()) }
    }
}

/// The `cells` of `colour`, and the `open` ones that are a move from the others.
#[inline(always)]
fn advanced<B: Bitboard>(cells: &CellSet<B>, colour: usize, open: &B) -> B {
    cells.0[colour ^ 1].neighbours(colour ^ 1).and(open).or(&cells.0[colour])
}

fn nearest(apples: &[Coordinate], head: Coordinate) -> ([Coordinate; TIMED_APPLES], usize) {
    let mut nearest = [head; TIMED_APPLES];
    let count = apples.len().min(TIMED_APPLES);
    nearest[..count].copy_from_slice(&apples[..count]);
    for &apple in &apples[count..] {
        if let Some(farthest) = nearest.iter_mut().max_by_key(|it| it.distance(head))
            && apple.distance(head) < farthest.distance(head)
        {
            *farthest = apple;
        }
    }
    (nearest, count)
}

#[cfg(test)]
mod tests {
    use snake_client::{Pit, Rules};

    use super::{super::bitboard::Rows, *};

    #[test]
    fn a_side_waits_for_a_tail_and_holds_safely_what_the_other_cannot_reach() {
        let times = |growth: u32| {
            let drawing = format!(
                ". . . A . . *
                 . . . ^ . . .
                 * B . ^ . . .
                 . ^ . ^ . . .
                 . ^ . ^ . . .
                 A: growth {growth}"
            );
            let pit = Pit::from_text(Rules::SNAKES, &drawing).unwrap();
            let mut stack = SearchStack::<Rows<8>>::new();
            stack.start(&pit, pit.snake(1)).unwrap();
            let times = TravelTimes::new(&stack, 30);
            assert_eq!(times.apples[..times.apple_count], *pit.apples());
            (times.to_apples.map(|side| [side[0], side[1]]), times.safe_cells[0])
        };
        assert_eq!(times(0), ([[5, 3], [1, 9]], 0));
        // It holds its head's cell and the 15 east of its body. The apple there is out of the rival's reach.
        assert_eq!(times(40), ([[5, 3], [1, 31]], 15 + 1));
    }
}
