//! How strong a player wants the house bots to be.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{BadMessage, bad_message::excerpt};

/// Levels are ordered from the easiest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Easy,
    Normal,
    /// A client reads a level that it does not know as this one.
    #[serde(other)]
    Hard,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }
}

impl FromStr for Level {
    type Err = BadMessage;

    fn from_str(name: &str) -> Result<Self, BadMessage> {
        let found = Self::ALL.into_iter().find(|level| level.name() == name);
        found.ok_or_else(|| {
            BadMessage(format!("unknown level {}: use easy, normal or hard", excerpt(name)))
        })
    }
}
