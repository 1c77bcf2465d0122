use std::{fmt, str::FromStr};

use snake_client::Player;

use crate::{
    cautious::Cautious, champion::Champion, greedy::Greedy, pathfinder::Pathfinder, random::Random,
};

/// A built-in bot. It parses from its name and prints as it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Takes any safe turn.
    Random,
    /// Takes the safe turn that ends nearest an apple.
    Greedy,
    /// Follows shortest paths to the apples that it reaches first and can get away from.
    Pathfinder,
    /// Searches its own moves and its nearest rivals', for up to half of the time allowed.
    Champion,
    /// Heads straight for an apple, but avoids dead ends and rivals' heads.
    Cautious,
}

impl Strategy {
    /// Every strategy, weakest first.
    pub const ALL: &[Self] =
        &[Self::Random, Self::Greedy, Self::Cautious, Self::Pathfinder, Self::Champion];

    /// Its name on a command line or in a file.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Cautious => "cautious",
            Self::Pathfinder => "pathfinder",
            Self::Champion => "champion",
        }
    }

    /// A new player, good for any number of games.
    pub fn player(self) -> Box<dyn Player + Send> {
        match self {
            Self::Random => Box::<Random>::default(),
            Self::Greedy => Box::<Greedy>::default(),
            Self::Cautious => Box::<Cautious>::default(),
            Self::Pathfinder => Box::<Pathfinder>::default(),
            Self::Champion => Box::<Champion>::default(),
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Strategy {
    type Err = UnknownStrategy;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().find(|strategy| strategy.name() == name);
        found.copied().ok_or_else(|| UnknownStrategy(name.into()))
    }
}

/// A name that is no built-in bot's. Its message lists those that are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no built-in bot is called {0:?}: use one of {names}", names = names())]
pub struct UnknownStrategy(String);

fn names() -> String {
    Strategy::ALL.iter().map(|strategy| strategy.name()).collect::<Vec<_>>().join(", ")
}
