//! Sets of cells as bits, so that a flood fill advances its whole front in a few instructions.

use snake_client::Coordinate;

use super::half::Half;

/// A set of cells within a [`Frame`], by colour.
#[derive(Clone, Copy)]
pub struct Cells<H>(pub [H; 2]);

/// One cell. If it lies outside the frame, it is in no set.
#[derive(Clone, Copy)]
pub struct Spot<H: Half> {
    pub colour: usize,
    pub bit: H::Bit,
}

impl<H: Half> Cells<H> {
    pub const NONE: Self = Self([H::NONE; 2]);

    pub fn has(&self, spot: Spot<H>) -> bool {
        self.0[spot.colour & 1].has(spot.bit)
    }

    pub fn add(&mut self, spot: Spot<H>) {
        self.0[spot.colour & 1].add(spot.bit);
    }

    pub fn remove(&mut self, spot: Spot<H>) {
        self.0[spot.colour & 1].remove(spot.bit);
    }

    pub fn or(&self, other: &Self) -> Self {
        Self([self.0[0].or(&other.0[0]), self.0[1].or(&other.0[1])])
    }

    pub fn and(&self, other: &Self) -> Self {
        Self([self.0[0].and(&other.0[0]), self.0[1].and(&other.0[1])])
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self([self.0[0].minus(&other.0[0]), self.0[1].minus(&other.0[1])])
    }

    pub fn is_empty(&self) -> bool {
        self.0[0].or(&self.0[1]).is_empty()
    }

    pub fn count(&self) -> u32 {
        self.0[0].count() + self.0[1].count()
    }

    /// The cells one move from these. Some may lie outside the frame.
    pub fn beside(&self) -> Self {
        Self([self.0[1].beside(1), self.0[0].beside(0)])
    }
}

/// The part of the board that is judged: all of it, or as much as fits around the snake's head.
pub struct Frame<H> {
    corner: Coordinate,
    size: Coordinate,
    pub all: Cells<H>,
    /// The cells that are on no edge.
    pub inland: Cells<H>,
}

impl<H: Half> Frame<H> {
    pub fn new() -> Self {
        let (corner, size) = Default::default();
        Self { corner, size, all: Cells::NONE, inland: Cells::NONE }
    }

    pub fn centre_on(&mut self, head: Coordinate, board: Coordinate) {
        let size = Coordinate::new(board.x.min(H::SPAN.x), board.y.min(H::SPAN.y));
        self.corner = Coordinate::new(
            (head.x - size.x / 2).clamp(0, board.x - size.x),
            (head.y - size.y / 2).clamp(0, board.y - size.y),
        );
        if std::mem::replace(&mut self.size, size) != size {
            (self.all, self.inland) = (self.within(0), self.within(1));
        }
    }

    pub fn area(&self) -> u32 {
        (self.size.x * self.size.y) as u32
    }

    pub fn spot(&self, cell: Coordinate) -> Spot<H> {
        let (x, y) = (cell.x - self.corner.x, cell.y - self.corner.y);
        let inside = (x as u32) < self.size.x as u32 && (y as u32) < self.size.y as u32;
        let bit = if inside { H::bit(x as u32, y as u32) } else { H::Bit::default() };
        Spot { colour: ((x + y) & 1) as usize, bit }
    }

    pub fn cells(&self, cells: impl Iterator<Item = Coordinate>) -> Cells<H> {
        let mut set = Cells::NONE;
        cells.for_each(|cell| set.add(self.spot(cell)));
        set
    }

    fn within(&self, margin: i32) -> Cells<H> {
        let cell = |x, y| Coordinate::new(self.corner.x + x, self.corner.y + y);
        let row = |y| (margin..self.size.x - margin).map(move |x| cell(x, y));
        self.cells((margin..self.size.y - margin).flat_map(row))
    }
}

#[cfg(test)]
mod tests {
    use snake_client::Direction;

    use super::{
        super::half::{Packed, Rows},
        *,
    };

    fn check_neighbours<H: Half>(board: Coordinate, head: Coordinate) {
        let mut frame = Frame::<H>::new();
        frame.centre_on(head, board);
        assert_eq!(frame.all.count(), frame.area());
        assert!(frame.all.has(frame.spot(head)));
        let cells = (0..board.y).flat_map(|y| (0..board.x).map(move |x| Coordinate::new(x, y)));
        for cell in cells.filter(|&cell| frame.all.has(frame.spot(cell))) {
            let found = frame.cells([cell].into_iter()).beside().and(&frame.all);
            let right = frame.cells(Direction::ALL.into_iter().map(|way| cell.step(way)));
            let wrong = found.minus(&right).or(&right.minus(&found));
            assert_eq!(wrong.count(), 0, "beside {cell} on a board of {board}");
        }
    }

    #[test]
    fn every_cell_is_beside_its_four_neighbours_and_no_other() {
        let at = Coordinate::new;
        check_neighbours::<Packed>(at(11, 11), at(0, 0));
        check_neighbours::<Packed>(at(6, 9), at(5, 8));
        check_neighbours::<Rows<16>>(at(40, 30), at(3, 3));
        check_neighbours::<Rows<16>>(at(101, 31), at(71, 30));
        check_neighbours::<Rows<32>>(at(256, 256), at(100, 255));
    }
}
