use std::fmt;

use serde::{Deserialize, Serialize};

/// When and how a snake died.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Death {
    /// The first tick at which the snake is shown dead.
    pub tick: u32,
    /// What killed it.
    pub cause: Cause,
    /// The id of the snake that it ran into, or of the one longest rival in a head-on.
    pub by: Option<usize>,
}

impl Death {
    /// A death at `tick`.
    pub const fn new(tick: u32, cause: Cause, by: Option<usize>) -> Self {
        Self { tick, cause, by }
    }
}

/// What killed a snake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// It ran out of health.
    Starved,
    /// It left the board.
    Wall,
    /// It ran into its own body. `self` on the wire.
    #[serde(rename = "self")]
    Itself,
    /// It ran into another snake's body.
    Body,
    /// Its head met another.
    HeadOn,
    /// A cause that this version does not know.
    #[serde(other)]
    Unknown,
}

impl Cause {
    /// Every cause that the rules give. The order is part of the replay and binary formats.
    pub const ALL: &[Self] = &[Self::Starved, Self::Wall, Self::Itself, Self::Body, Self::HeadOn];

    pub(crate) fn from_code(code: u8) -> Self {
        Self::ALL.get(usize::from(code)).copied().unwrap_or(Self::Unknown)
    }

    pub(crate) fn code(self) -> u8 {
        if self == Self::Unknown { u8::MAX } else { self as u8 }
    }
}

/// Writes the name used on the wire, such as `head_on`.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Starved => "starved",
            Self::Wall => "wall",
            Self::Itself => "self",
            Self::Body => "body",
            Self::HeadOn => "head_on",
            Self::Unknown => "unknown",
        })
    }
}
