use crate::Direction;

/// What is on one cell of the grid.
///
/// A body is a list linked through its cells in both directions, so a snake of any length moves
/// by touching three cells, and the whole pit copies as one block of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell(u16);

/// What is on a cell, as one snake sees it. For the workspace alone.
pub mod content {
    #![allow(missing_docs)]
    pub const EMPTY: u8 = 0;
    pub const APPLE: u8 = 1;
    pub const WALL: u8 = 2;
    pub const OWN_BODY: u8 = 3;
    pub const RIVAL_BODY: u8 = 4;
}

const BODY: u16 = 1 << 15;
const OWNER_SHIFT: u32 = 4;
const HEADWARD_SHIFT: u32 = 2;

impl Cell {
    pub const EMPTY: Self = Self(content::EMPTY as u16);
    pub const APPLE: Self = Self(content::APPLE as u16);
    pub const WALL: Self = Self(content::WALL as u16);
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

    /// Its [`content`] for the snake with the index `viewer`. It has no branch, so that the
    /// compiler converts many cells with each instruction.
    #[inline]
    pub fn content(self, viewer: usize) -> u8 {
        let is_own = self.0 >> OWNER_SHIFT == BODY >> OWNER_SHIFT | viewer as u16;
        let capped = self.0.min(content::RIVAL_BODY.into());
        (capped - u16::from(is_own) * u16::from(content::RIVAL_BODY - content::OWN_BODY)) as u8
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
