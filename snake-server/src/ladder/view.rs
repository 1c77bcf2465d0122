//! What the public, the keeper and an entrant are shown.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::{Cause, GameId, Rules};

use crate::contest;
use crate::store::StoredGame;

/// The whole ladder, without its secrets.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct View {
    pub name: String,
    /// Games rated in this season.
    pub games: u64,
    /// Those of them played since the server started.
    pub played: u64,
    pub season: u32,
    /// Oldest first. The last is this one.
    pub seasons: Vec<SeasonView>,
    pub seats: usize,
    /// The keeper's limit. 0 is none.
    pub games_per_hour: u32,
    /// Games an hour, as measured over the last few minutes.
    pub rate: f64,
    /// Why no game starts, if the keeper or a full disk has stopped them.
    pub paused: Option<String>,
    /// Why no game starts, if there is nobody to play it.
    pub idle: Option<String>,
    pub running: Vec<RunningView>,
    pub benched: Vec<BenchView>,
    /// Best first, and after them those that play no more.
    pub standings: Vec<Standing>,
    /// `None` unless games go to a work queue.
    pub workers: Option<Vec<WorkerView>>,
    /// What is wrong with the work queue's broker, if anything.
    pub broker: Option<String>,
    /// The latest games that the workers gave up on, newest first. They count nowhere.
    pub set_aside: Vec<SetAsideView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SeasonView {
    pub number: u32,
    /// Milliseconds since 1970.
    pub began_ms: u64,
    pub rules: Rules,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RunningView {
    pub game: GameId,
    pub names: Vec<String>,
    /// It is played on this server, and so can be watched.
    pub watchable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BenchView {
    pub name: String,
    /// What went wrong in its last game.
    pub reason: String,
    /// Seconds until it is tried again.
    pub retry_in: u64,
    /// Its last output, which is for the keeper and its author alone.
    #[serde(skip)]
    pub log: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WorkerView {
    pub name: String,
    /// The games that it plays at once.
    pub jobs: usize,
    pub playing: usize,
    /// Games finished since it started.
    pub played: u64,
    /// Why it takes no games, if it does not.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SetAsideView {
    pub game: GameId,
    pub names: Vec<String>,
    pub reason: String,
}

/// One version of one entrant, in one season.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub rank: usize,
    pub name: String,
    pub version: Option<String>,
    pub status: Status,
    /// What it is ranked by: `rating` less three times `uncertainty`.
    pub floor: f64,
    pub rating: f64,
    /// One standard deviation.
    pub uncertainty: f64,
    pub games: u64,
    pub wins: u64,
    pub mean_score: f64,
    /// The number of this version of this entrant, for good.
    pub player: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Active,
    /// It connects with a token, and is not connected.
    Away,
    Benched,
    Retired,
    /// Another version of the entrant plays instead.
    Replaced,
}

impl Status {
    /// Whether it is still on the ladder.
    pub fn is_current(self) -> bool {
        !matches!(self, Self::Retired | Self::Replaced)
    }
}

/// All that is public about one player's season.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BotPage {
    #[serde(flatten)]
    pub standing: Standing,
    pub season: u32,
    #[serde(flatten)]
    pub conduct: Conduct,
    /// Evenly spaced over its games, from before the first to the latest. At most 257 points.
    pub history: Vec<RatingPoint>,
    /// Most met first.
    pub head_to_head: Vec<HeadToHead>,
    /// The entrant's other versions in this season.
    pub versions: Vec<Standing>,
    /// Newest first. Its seat in each is the one with its name.
    pub losses: Vec<StoredGame>,
}

/// How a player's games went, beyond their ranks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Conduct {
    /// It has every cause.
    pub deaths: BTreeMap<Cause, u64>,
    /// Games that it ended alive.
    pub survived: u64,
    /// Games in which it crashed, hung or left.
    pub faults: u64,
    /// Ticks that it lived, and those that it left unanswered.
    pub ticks: u64,
    pub late: u64,
    /// Over the answers that came in time.
    pub thinking_mean_ms: f64,
    /// The mean, over its games, of each game's 99th percentile.
    pub thinking_p99_ms: f64,
    pub thinking_max_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RatingPoint {
    /// The games that it had played by then.
    pub games: u64,
    pub rating: f64,
    pub uncertainty: f64,
}

/// How a player ranked against one rival in the games that they shared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HeadToHead {
    pub player: u32,
    pub name: String,
    pub version: Option<String>,
    pub above: u64,
    pub level: u64,
    pub below: u64,
}

/// For the keeper alone.
#[derive(Clone, Default, Serialize)]
pub struct HostView {
    /// What is wrong with the file as it is now saved. The last good one stays in force.
    pub file_error: Option<String>,
    pub entrants: Vec<HostEntrantView>,
}

pub type HostEntrantView = contest::HostEntrantView<EntrantView>;

pub type EntrantView = contest::EntrantView<Standing, EntrantDetails>;

/// The part of an entrant's own view that only a ladder has.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EntrantDetails {
    pub bench: Option<BenchView>,
}
