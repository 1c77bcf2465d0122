//! The running ladder, as the public, the host and an entrant see it.

use serde::Serialize;
use snake_shared::GameId;

use super::Standing;
use crate::{
    contest::{self, qualification::Qualification},
    ladder::persistence::Season,
};

/// The whole ladder, without its secrets.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct View {
    pub name: String,
    /// Games rated in this season.
    pub games: u64,
    /// Games played since the server started.
    pub played: u64,
    pub season: u32,
    /// Oldest first. The last is this one.
    pub seasons: Vec<Season>,
    pub seats: usize,
    /// The host's limit. 0 is none.
    pub games_per_hour: u32,
    /// Games an hour, as measured over the last few minutes.
    pub rate: f64,
    /// Why no game starts, if the host or a full disk has stopped them.
    pub paused: Option<String>,
    /// Why no game starts, if there is nobody to play it.
    pub idle: Option<String>,
    pub running: Vec<RunningView>,
    pub benched: Vec<SuspensionView>,
    /// Best first, then the retired and the replaced.
    pub standings: Vec<Standing>,
    /// `None` unless games go to a work queue.
    pub workers: Option<Vec<WorkerView>>,
    /// What is wrong with the work queue's broker, if anything.
    pub broker: Option<String>,
    /// The latest games that the workers gave up on, newest first. They count nowhere.
    pub set_aside: Vec<SetAsideView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RunningView {
    pub game: GameId,
    pub names: Vec<String>,
    /// It is played on this server, and so can be watched.
    pub watchable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SuspensionView {
    pub name: String,
    /// What went wrong in its last game.
    pub reason: String,
    /// Seconds until it is tried again.
    pub retry_in: u64,
    /// Its last output, which is for the host and its author alone.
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

/// For the host alone.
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
    pub bench: Option<SuspensionView>,
    /// `None` if the ladder has no qualification.
    pub qualification: Option<Qualification>,
    /// The cases that it failed in its latest test.
    pub failures: Vec<String>,
}
