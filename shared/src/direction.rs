use std::fmt;

use serde::{Deserialize, Serialize};

/// A compass heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Up the screen, to a lower y.
    North,
    /// Right on the screen, to a higher x.
    East,
    /// Down the screen, to a higher y.
    South,
    /// Left on the screen, to a lower x.
    West,
}

/// A change of heading, as the snake sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// Keep the heading.
    Straight,
    /// A quarter turn anticlockwise.
    Left,
    /// A quarter turn clockwise.
    Right,
}

impl Turn {
    /// Every turn, straight on first.
    pub const ALL: [Self; 3] = [Self::Straight, Self::Left, Self::Right];
}

impl Direction {
    /// Every direction, clockwise from north. `direction as usize` is its place here.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The heading after `turn`.
    #[inline]
    #[must_use]
    pub const fn turned(self, turn: Turn) -> Self {
        match turn {
            Turn::Straight => self,
            Turn::Left => Self::from_bits(self as u8 + 3),
            Turn::Right => Self::from_bits(self as u8 + 1),
        }
    }

    /// The way back.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::from_bits(self as u8 + 2)
    }

    /// The turn that leads to `heading`. No single turn reverses a snake.
    pub fn turn_to(self, heading: Self) -> Option<Turn> {
        Turn::ALL.into_iter().find(|&turn| self.turned(turn) == heading)
    }

    /// Reads the low two bits.
    #[inline]
    pub(crate) const fn from_bits(bits: u8) -> Self {
        match bits & 3 {
            0 => Self::North,
            1 => Self::East,
            2 => Self::South,
            _ => Self::West,
        }
    }

    #[inline]
    pub(crate) const fn offset(self) -> (i32, i32) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }

    pub(crate) const fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["straight", "left", "right"][*self as usize])
    }
}
