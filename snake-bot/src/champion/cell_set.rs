//! Sets of cells as bits, so that a flood fill advances its whole front in a few instructions.

use snake_client::Coordinate;

use super::bitboard::Bitboard;

/// A set of cells within a [`Window`], by colour.
#[derive(Clone, Copy)]
pub struct CellSet<B>(pub [B; 2]);

/// One cell. If it lies outside the window, it is in no set.
#[derive(Clone, Copy)]
pub struct CellBit<B: Bitboard> {
    pub colour: usize,
    pub bit: B::Bit,
}

impl<B: Bitboard> CellSet<B> {
    pub const NONE: Self = Self([B::NONE; 2]);

    pub fn has(&self, cell_bit: CellBit<B>) -> bool {
        self.0[cell_bit.colour & 1].has(cell_bit.bit)
    }

    pub fn add(&mut self, cell_bit: CellBit<B>) {
        self.0[cell_bit.colour & 1].add(cell_bit.bit);
    }

    pub fn remove(&mut self, cell_bit: CellBit<B>) {
        self.0[cell_bit.colour & 1].remove(cell_bit.bit);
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

    /// The cells one move from these. Some may lie outside the window.
    #[inline(always)]
    pub fn neighbours(&self) -> Self {
        Self([self.0[1].neighbours(1), self.0[0].neighbours(0)])
    }

    /// These cells, and all that can be reached from them through `open` ones.
    pub fn flood(&self, open: &Self) -> Self {
        let [mut even, mut odd] = self.0;
        loop {
            odd = odd.or(&even.neighbours(0).and(&open.0[1]));
            let new = odd.neighbours(1).and(&open.0[0]).minus(&even);
            if new.is_empty() {
                return Self([even, odd]);
            }
            even = even.or(&new);
        }
    }
}

/// The part of the board that is evaluated: all of it, or as much as fits around the snake's head.
pub struct Window<B> {
    corner: Coordinate,
    size: Coordinate,
    pub all: CellSet<B>,
    /// The cells that are on no edge.
    pub interior: CellSet<B>,
}

impl<B: Bitboard> Default for Window<B> {
    fn default() -> Self {
        Self {
            corner: Coordinate::default(),
            size: Coordinate::default(),
            all: CellSet::NONE,
            interior: CellSet::NONE,
        }
    }
}

impl<B: Bitboard> Window<B> {
    pub fn centre_on(&mut self, head: Coordinate, board: Coordinate) {
        let size = Coordinate::new(board.x.min(B::SPAN.x), board.y.min(B::SPAN.y));
        self.corner = Coordinate::new(
            (head.x - size.x / 2).clamp(0, board.x - size.x),
            (head.y - size.y / 2).clamp(0, board.y - size.y),
        );
        if std::mem::replace(&mut self.size, size) != size {
            self.all = self.within(0);
            self.interior = self.within(1);
        }
    }

    pub fn area(&self) -> u32 {
        (self.size.x * self.size.y) as u32
    }

    pub fn cell_bit(&self, cell: Coordinate) -> CellBit<B> {
        let (x, y) = (cell.x - self.corner.x, cell.y - self.corner.y);
        let inside = (x as u32) < self.size.x as u32 && (y as u32) < self.size.y as u32;
        let bit = if inside { B::bit(x as u32, y as u32) } else { B::Bit::default() };
        CellBit { colour: ((x + y) & 1) as usize, bit }
    }

    pub fn cells(&self, cells: impl Iterator<Item = Coordinate>) -> CellSet<B> {
        let mut set = CellSet::NONE;
        cells.for_each(|cell| set.add(self.cell_bit(cell)));
        set
    }

    fn within(&self, margin: i32) -> CellSet<B> {
        let cell = |x, y| Coordinate::new(self.corner.x + x, self.corner.y + y);
        let row = |y| (margin..self.size.x - margin).map(move |x| cell(x, y));
        self.cells((margin..self.size.y - margin).flat_map(row))
    }
}

#[cfg(test)]
mod tests {
    use snake_client::Direction;

    use super::{
        super::bitboard::{Packed, Rows},
        *,
    };

    fn check_neighbours<B: Bitboard>(board: Coordinate, head: Coordinate) {
        let mut window = Window::<B>::default();
        window.centre_on(head, board);
        assert_eq!(window.all.count(), window.area());
        assert!(window.all.has(window.cell_bit(head)));
        let cells = (0..board.y).flat_map(|y| (0..board.x).map(move |x| Coordinate::new(x, y)));
        for cell in cells.filter(|&cell| window.all.has(window.cell_bit(cell))) {
            let found = window.cells([cell].into_iter()).neighbours().and(&window.all);
            let expected =
                window.cells(Direction::ALL.into_iter().map(|direction| cell.step(direction)));
            let wrong = found.minus(&expected).or(&expected.minus(&found));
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
