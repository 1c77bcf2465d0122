use crate::Direction;

/// What is on one cell of the grid.
///
/// A body is a list linked through its cells in both directions, so a snake of any length moves
/// by touching three cells, and the whole pit copies as one block of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell(u16);

const BODY: u16 = 1 << 15;
const OWNER_SHIFT: u32 = 4;
const HEADWARD_SHIFT: u32 = 2;

impl Cell {
    pub const EMPTY: Self = Self(0);
    pub const APPLE: Self = Self(1);
    pub const WALL: Self = Self(2);
    /// Only within a step: a head is about to enter.
    pub const CLAIMED: Self = Self(3);
    /// Only within a step: several heads are about to enter.
    pub const CONTESTED: Self = Self(4);

    #[inline]
    pub const fn body(owner: usize, tailward: Direction) -> Self {
        Self(BODY | (owner as u16) << OWNER_SHIFT | tailward as u16)
    }

    /// Links the cell that was the head to the new head.
    #[inline]
    pub const fn link_headward(&mut self, headward: Direction) {
        self.0 |= (headward as u16) << HEADWARD_SHIFT;
    }

    /// The index of the snake that lies here.
    #[inline]
    pub const fn owner(self) -> Option<usize> {
        if self.0 & BODY == 0 { None } else { Some(((self.0 & !BODY) >> OWNER_SHIFT) as usize) }
    }

    #[inline]
    pub const fn headward(self) -> Direction {
        Direction::from_bits((self.0 >> HEADWARD_SHIFT) as u8)
    }

    #[inline]
    pub const fn tailward(self) -> Direction {
        Direction::from_bits(self.0 as u8)
    }
}
