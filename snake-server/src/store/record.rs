//! The records that the store takes and returns.

use std::fmt;

use hdrhistogram::Histogram;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use snake_shared::{GameId, Outcome, Seed};

use super::error::{Result, StoreError};

/// A position in the order that games and decisions were stored. The default precedes them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seq(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContestId(pub(super) u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ContestKind {
    Fest,
    Ladder,
}

impl fmt::Display for ContestKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Fest => "fest",
            Self::Ladder => "ladder",
        })
    }
}

/// A fest or a ladder, as it is stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Contest {
    pub id: ContestId,
    pub name: String,
    pub kind: ContestKind,
    pub settings: Value,
    /// Random and secret, because every game's seed is derived from it.
    pub seed: Seed,
}

/// What is stored with a game: its pit, or its contest and its slot in that contest.
#[derive(Clone, Debug, PartialEq)]
pub struct GameMeta {
    pub(super) pit: Option<String>,
    pub(super) contest: Option<ContestId>,
    pub(super) slot: Option<String>,
    pub(super) detail: String,
    pub(super) players: Vec<u32>,
    pub(super) division: &'static str,
    /// For a casual game, the stored name of the contest that any entrants in it belong to.
    pub(super) entrants_of: Option<String>,
}

impl GameMeta {
    /// A lobby game. The oldest are deleted once they take more than [`super::MAX_CASUAL_BYTES`].
    pub fn casual(pit_name: &str) -> Self {
        Self {
            pit: Some(pit_name.to_owned()),
            contest: None,
            slot: None,
            detail: "null".into(),
            players: Vec::new(),
            division: "",
            entrants_of: None,
        }
    }

    /// A contest's game. A `slot` can be filled only once. `detail` is shown to the public.
    pub fn contest(contest: ContestId, slot: impl Into<String>, detail: &impl Serialize) -> Self {
        let (contest, slot) = (Some(contest), Some(slot.into()));
        Self {
            pit: None,
            contest,
            slot,
            detail: json(detail),
            players: Vec::new(),
            division: "",
            entrants_of: None,
        }
    }

    pub fn is_casual(&self) -> bool {
        self.contest.is_none()
    }

    /// Adds the contest's id for the entrant in each seat, which [`Scope::Losses`] searches by.
    #[must_use]
    pub fn with_players(self, players: Vec<u32>) -> Self {
        Self { players, ..self }
    }

    /// Adds the contest whose automated entrants may have practised in this casual game.
    #[must_use]
    pub fn with_entrants_of(self, contest: Option<String>) -> Self {
        Self { entrants_of: contest, division: "automated", ..self }
    }

    /// Adds the division that its faults and drawings are stored under, since one name can be in two.
    #[must_use]
    pub fn in_division(self, division: &'static str) -> Self {
        Self { division, ..self }
    }
}

/// The result of saving a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saved {
    New(Seq),
    /// Nothing was written, because the game given here already has that id or slot.
    Already(GameId),
}

/// A stored game. Its JSON is public: the fields of the `end` message, and a few more.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StoredGame {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub seq: Seq,
    /// Milliseconds since 1970.
    pub stored_ms: u64,
    pub contest: Option<String>,
    #[serde(skip)]
    pub slot: Option<String>,
    pub pit: Option<String>,
    pub void: bool,
    pub has_replay: bool,
    /// One for each seat.
    pub thinking: Vec<ThinkingTime>,
    pub detail: Value,
}

impl StoredGame {
    /// Parses the detail that its contest stored with it.
    pub fn detail<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.detail).map_err(|error| {
            StoreError::Damaged(format!("game {} cannot be read: {error}", self.outcome.game))
        })
    }
}

/// A row that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DamagedRow {
    /// Such as "game 7".
    pub name: String,
    pub reason: String,
}

impl fmt::Display for DamagedRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cannot be read: {}", self.name, self.reason)
    }
}

impl From<DamagedRow> for StoreError {
    fn from(row: DamagedRow) -> Self {
        Self::Damaged(row.to_string())
    }
}

/// How long one seat's player took over the answers that came in time, in microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ThinkingTime {
    pub answers: u64,
    pub mean_us: u64,
    pub p99_us: u64,
    pub max_us: u64,
}

impl From<&Histogram<u32>> for ThinkingTime {
    fn from(times: &Histogram<u32>) -> Self {
        if times.is_empty() {
            return Self::default();
        }
        Self {
            answers: times.len(),
            mean_us: times.mean().round() as u64,
            p99_us: times.value_at_quantile(0.99),
            max_us: times.max(),
        }
    }
}

/// A stored decision of the host, or of the contest's driver.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision<T> {
    pub seq: Seq,
    /// Milliseconds since 1970.
    pub stored_ms: u64,
    pub body: T,
}

/// Which games a query returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    All,
    Casual,
    Contest(ContestId),
    /// The games in which somebody ranked above this player. See [`GameMeta::with_players`].
    Losses(ContestId, u32),
}

pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored records have only strings and numbers as keys")
}
