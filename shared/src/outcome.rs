use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Cause, Death, Pit, Seed};

/// A game's number: the same on the wire, in the store and in a link.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct GameId(pub u64);

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How a game ended: the `end` message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The game.
    pub game: GameId,
    /// The seed that it was played from.
    pub seed: Seed,
    /// Its last tick.
    pub ticks: u32,
    /// One for each snake, in the order of their ids.
    pub results: Vec<Placing>,
}

/// How one snake did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placing {
    /// The snake's number, from 1.
    pub id: usize,
    /// Its name.
    pub name: String,
    /// 1 is first. Equals share a rank: 1, 1, 3.
    pub rank: usize,
    /// Apples eaten.
    pub score: u32,
    /// The ticks on which it lived and gave no answer in time.
    pub late: u32,
    /// `None` if it was alive at the end.
    pub death: Option<Death>,
    /// What went wrong with its player, such as a crash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
}

impl Outcome {
    /// The results as `pit` stands, with nobody late or at fault.
    #[doc(hidden)]
    pub fn of(game: GameId, seed: Seed, pit: &Pit, names: Vec<String>) -> Self {
        let results = pit.snakes().zip(names).map(|(snake, name)| Placing {
            id: snake.id(),
            name,
            rank: pit.rank(snake.id()),
            score: snake.score(),
            late: 0,
            death: snake.death(),
            fault: None,
        });
        Self { game, seed, ticks: pit.tick(), results: results.collect() }
    }

    /// The snake that came first alone, if one did.
    pub fn winner(&self) -> Option<&Placing> {
        let mut first = self.results.iter().filter(|placing| placing.rank == 1);
        first.next().filter(|_| first.next().is_none())
    }
}

impl Death {
    /// Says what happened, such as "ran into Ada". `name_of` gives the name for an id.
    pub fn describe<'a>(&self, name_of: impl Fn(usize) -> Option<&'a str>) -> String {
        match (self.cause, self.by.and_then(name_of)) {
            (Cause::Starved, _) => "starved".into(),
            (Cause::Wall, _) => "hit the wall".into(),
            (Cause::Itself, _) => "ran into itself".into(),
            (Cause::Body, rival) => format!("ran into {}", rival.unwrap_or("another snake")),
            (Cause::HeadOn, Some(rival)) => format!("met {rival} head-on"),
            (Cause::HeadOn, None) => "died in a head-on".into(),
            (Cause::Unknown, _) => "died".into(),
        }
    }
}
