//! When tails leave their cells.

use super::{
    bitboard::Bitboard,
    cell_set::CellSet,
    distant_rivals::ForecastTick,
    search_stack::{SEATS, SearchStack, TrailCell},
};

/// Frees cells for a flood fill that covers one colour on each tick.
pub struct Tails<'a, B: Bitboard> {
    /// Each body from its tail, and the ticks until a head could enter the first of those cells.
    bodies: [(&'a [TrailCell<B>], u32); SEATS],
    /// The cells that a body covers now.
    pub covered: CellSet<B>,
}

impl<'a, B: Bitboard> Tails<'a, B> {
    /// `open` is the stack's cells with no body on them.
    #[inline(always)]
    pub fn new(stack: &'a SearchStack<B>, open: &CellSet<B>) -> Self {
        let head = stack.head(0).cell_bit;
        let mut bodies: [(&[TrailCell<B>], u32); SEATS] = Default::default();
        for (seat, entry) in bodies.iter_mut().enumerate().take(stack.seats()) {
            let body = stack.body(seat);
            let Some(tail) = body.first() else { continue };
            // A cell that is left on a tick of the other colour can be entered on the next.
            let left_in = stack.snake(seat).growth().min(u32::MAX / 2) + 1;
            let wait = (left_in as usize + head.colour + tail.cell_bit.colour) & 1;
            *entry = (body, left_in + wait as u32);
        }
        Self { bodies, covered: stack.window.all.minus(open) }
    }

    /// Adds to `open` the cells that can first be entered `time` ticks from now, which are of
    /// `colour`. `distant` is the forecast for that tick.
    #[inline(always)]
    pub fn free_cells(
        &self,
        open: &mut B,
        colour: usize,
        time: u32,
        distant: Option<&ForecastTick<B>>,
    ) {
        for (body, wait) in self.bodies {
            if let Some(left) = body.get(time.wrapping_sub(wait) as usize) {
                open.add(left.cell_bit.bit);
            }
        }
        if let Some(distant) = distant {
            *open = open.or(&distant.leaving.0[colour].and(&self.covered.0[colour]));
        }
    }
}

/// When the snake in `seat` leaves the first of its cells that borders `room`.
pub fn ticks_until_exit<B: Bitboard>(
    stack: &SearchStack<B>,
    seat: usize,
    room: &CellSet<B>,
) -> u32 {
    let border = room.neighbours();
    let body = stack.body(seat);
    let passing = body.iter().position(|entry| border.has(entry.cell_bit)).unwrap_or(body.len());
    (passing as u32).saturating_add(stack.snake(seat).growth())
}
