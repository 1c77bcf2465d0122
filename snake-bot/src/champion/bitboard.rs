//! The cells of one checkerboard colour, as bits.
//!
//! A head changes colour with every move, so each tick of a flood fill touches one colour only.
//! That halves the work, and fits a colour of an 11×11 board in one register.

use std::array;

use snake_client::Coordinate;

/// A set of cells whose x + y is even (colour 0) or odd (colour 1). It does not know which.
pub trait Bitboard: Copy {
    /// One cell, or by default none, in the form that is quickest to test and to set.
    type Bit: Copy + Default;

    const NONE: Self;
    /// The most columns and rows that it covers.
    const SPAN: Coordinate;
    /// The work of evaluating one position, relative to the smallest kind of set.
    const COST: u64;

    /// Whether it covers all of a board of this `size`.
    fn holds(size: Coordinate) -> bool {
        size.x <= Self::SPAN.x && size.y <= Self::SPAN.y
    }

    fn bit(x: u32, y: u32) -> Self::Bit;
    fn has(&self, bit: Self::Bit) -> bool;
    fn add(&mut self, bit: Self::Bit);
    fn remove(&mut self, bit: Self::Bit);
    fn or(&self, other: &Self) -> Self;
    fn and(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn is_empty(&self) -> bool;
    fn count(&self) -> u32;
    /// The cells one move from these, which are of `colour`. Some may lie off the board.
    fn neighbours(&self, colour: usize) -> Self;
}

/// Every other cell of an 11×11 board that is read row by row.
#[derive(Clone, Copy)]
pub struct Packed(u64);

impl Packed {
    /// For each colour, the cells that are not in column `x`.
    const fn off_column(x: u32) -> [u64; 2] {
        let mut cells = [u64::MAX; 2];
        let mut y = 0;
        while y < 11 {
            cells[(x + y) as usize % 2] &= !(1 << ((y * 11 + x) / 2));
            y += 1;
        }
        cells
    }
}

impl Bitboard for Packed {
    type Bit = u64;

    const NONE: Self = Self(0);
    const SPAN: Coordinate = Coordinate::new(11, 11);
    const COST: u64 = 1;

    fn bit(x: u32, y: u32) -> u64 {
        1 << ((y * 11 + x) / 2)
    }

    fn has(&self, bit: u64) -> bool {
        self.0 & bit != 0
    }

    fn add(&mut self, bit: u64) {
        self.0 |= bit;
    }

    fn remove(&mut self, bit: u64) {
        self.0 &= !bit;
    }

    fn or(&self, other: &Self) -> Self {
        Self(self.0 | other.0)
    }

    fn and(&self, other: &Self) -> Self {
        Self(self.0 & other.0)
    }

    fn minus(&self, other: &Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn is_empty(&self) -> bool {
        self.0 == 0
    }

    fn count(&self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    fn neighbours(&self, colour: usize) -> Self {
        let west = self.0 & const { Self::off_column(0) }[colour];
        let east = self.0 & const { Self::off_column(10) }[colour];
        Self(match colour {
            0 => east | west >> 1 | self.0 << 5 | self.0 >> 6,
            _ => east << 1 | west | self.0 << 6 | self.0 >> 5,
        })
    }
}

/// `N` pairs of rows, 64 wide. In one colour a pair has no column twice, so it fits in a word.
#[derive(Clone, Copy)]
pub struct Rows<const N: usize>([u64; N]);

impl<const N: usize> Bitboard for Rows<N> {
    /// A pair of rows, and a bit in it.
    type Bit = (usize, u64);

    const NONE: Self = Self([0; N]);
    const SPAN: Coordinate = Coordinate::new(64, 2 * N as i32);
    const COST: u64 = (N * N / 16) as u64;

    fn bit(x: u32, y: u32) -> Self::Bit {
        (y as usize / 2, 1 << x)
    }

    fn has(&self, (pair, bit): Self::Bit) -> bool {
        self.0[pair] & bit != 0
    }

    fn add(&mut self, (pair, bit): Self::Bit) {
        self.0[pair] |= bit;
    }

    fn remove(&mut self, (pair, bit): Self::Bit) {
        self.0[pair] &= !bit;
    }

    fn or(&self, other: &Self) -> Self {
        Self(array::from_fn(|pair| self.0[pair] | other.0[pair]))
    }

    fn and(&self, other: &Self) -> Self {
        Self(array::from_fn(|pair| self.0[pair] & other.0[pair]))
    }

    fn minus(&self, other: &Self) -> Self {
        Self(array::from_fn(|pair| self.0[pair] & !other.0[pair]))
    }

    fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, pair| any | pair) == 0
    }

    fn count(&self) -> u32 {
        self.0.iter().map(|pair| pair.count_ones()).sum()
    }

    #[inline(always)]
    fn neighbours(&self, colour: usize) -> Self {
        let upper_row = 0x5555_5555_5555_5555_u64 << colour;
        let mut next = self.0;
        next.iter_mut().for_each(|pair| *pair |= *pair << 1 | *pair >> 1);
        for (pair, below) in next.iter_mut().zip(&self.0[1..]) {
            *pair |= below & upper_row;
        }
        for (pair, above) in next[1..].iter_mut().zip(&self.0) {
            *pair |= above & !upper_row;
        }
        Self(next)
    }
}
