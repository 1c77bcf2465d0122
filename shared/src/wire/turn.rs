//! The parts of a `turn` message.

use serde::Serialize;

use super::{BadMessage, bad_message::excerpt};
use crate::{Direction, GameId, Turn};

/// The snapshot that a turn answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Answering {
    pub game: GameId,
    pub tick: u32,
}

/// Where a turn goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steer {
    Relative(Turn),
    Compass(Direction),
}

impl Steer {
    pub const STRAIGHT: Self = Self::Relative(Turn::Straight);

    /// In the order of their binary codes.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Compass(Direction::North), "north"),
        (Self::Compass(Direction::East), "east"),
        (Self::Compass(Direction::South), "south"),
        (Self::Compass(Direction::West), "west"),
        (Self::Relative(Turn::Straight), "straight"),
        (Self::Relative(Turn::Left), "left"),
        (Self::Relative(Turn::Right), "right"),
    ];

    /// The direction that this gives a snake now going `heading`.
    #[inline]
    pub fn applied_to(self, heading: Direction) -> Direction {
        match self {
            Self::Relative(turn) => heading.turned(turn),
            Self::Compass(direction) => direction,
        }
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self.code()].1
    }

    pub(super) fn code(self) -> usize {
        match self {
            Self::Compass(direction) => direction as usize,
            Self::Relative(turn) => Direction::ALL.len() + turn as usize,
        }
    }

    pub fn named(name: &str) -> Result<Self, BadMessage> {
        let found = Self::ALL.iter().find(|(_, known)| *known == name);
        found.map(|&(steer, _)| steer).ok_or_else(|| {
            BadMessage(format!(
                "unknown turn {}: use left, right, straight, north, east, south or west",
                excerpt(name)
            ))
        })
    }
}

impl Serialize for Steer {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
