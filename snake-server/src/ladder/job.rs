//! One game that the ladder has chosen, and how it is played, here or by a worker.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use snake_shared::{GameId, Rules, Seed};

use super::{persistence::Lineup, views::WorkerView};
use crate::{
    bots::{BotLease, BotPool},
    contest::LadderFile,
    game::{FinishedGame, GameSetup, NamedSeat, Timing},
    play::{GamePlan, KeepDrawings, PlayError, Player, ResultWriter, RunningGames, play_game},
    store::{GameMeta, StoreError},
};

/// The pit in which spectators find a ladder's games.
const PIT: &str = "ladder";

/// A job names its entrants and holds no commands, so a worker runs only what its own file says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub game: GameId,
    pub seed: Seed,
    pub rules: Rules,
    pub tick_ms: u32,
    /// In the order of their seats.
    pub names: Vec<String>,
    pub lineup: Lineup,
    /// The hand-ins among them, by name. A worker fetches these, and runs them in its sandbox.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hand_ins: BTreeMap<String, HandInRef>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandInRef {
    pub file_name: String,
    pub hash: String,
}

pub type JobResult = Result<FinishedGame, JobError>;

/// Why a job has no result. No rating changes.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "why", rename_all = "snake_case")]
pub enum JobError {
    /// Only the host may see `log`, since it can show the bot's command.
    #[error("{name} could not start")]
    #[serde(rename = "no_start")]
    BotDidNotStart { name: String, log: Vec<String> },
    #[error("{reason}")]
    Failed { reason: String },
    /// The host's file changed after the job was made.
    #[error("it was called off")]
    #[serde(rename = "called_off")]
    Cancelled,
    /// The store has failed for good, which stops the ladder. A worker has no store.
    #[error(transparent)]
    #[serde(skip)]
    Store(StoreError),
}

/// Other machines, which play the games of host-run bots.
pub trait WorkerPool: Send + Sync {
    /// Resolves once the game is stored, or given up.
    fn play(self: Arc<Self>, job: Job) -> BoxFuture<'static, JobResult>;

    /// Makes `file` the one that the workers' files must agree with.
    fn set_file(&self, file: &LadderFile);

    fn list(&self) -> Vec<WorkerView>;

    /// Why the workers cannot be reached, if they cannot.
    fn broker_error(&self) -> Option<String>;

    /// Fails if the store has refused a worker's result for good.
    fn check_store(&self) -> Result<(), StoreError>;
}

impl Job {
    /// `connected` has the seats of the entrants that connect, by name. The rest come from `lease`.
    pub(super) async fn play(
        &self,
        lease: impl Fn(&str) -> Option<BotLease>,
        mut connected: HashMap<String, NamedSeat>,
        running_games: &RunningGames,
        storage: Option<(ResultWriter, GameMeta)>,
    ) -> JobResult {
        let players = self.names.iter().map(|name| match connected.remove(name) {
            Some(seat) => Some(Player::Seat(seat)),
            None => lease(name).map(Player::Bot),
        });
        let players = players.collect::<Option<_>>().ok_or(JobError::Cancelled)?;
        let timing = Timing::headless(self.tick_ms);
        let setup = GameSetup { id: self.game, seed: self.seed, rules: self.rules, timing };
        let listing = Some((running_games.clone(), PIT.into()));
        let plan = GamePlan {
            require_bots: true,
            listing,
            storage,
            drawings: KeepDrawings::ExceptBuiltIn,
            ..GamePlan::new(setup, players)
        };
        play_game(plan).await.map_err(|error| match error {
            PlayError::BotDidNotStart { name, error } => {
                let log = error.to_string().lines().map(String::from).collect();
                JobError::BotDidNotStart { name, log }
            }
            PlayError::Store(error) => JobError::Store(error),
            other => JobError::failed(other),
        })
    }
}

/// Makes `bots` hold the file's host-run bots. Returns the names of those that are new or changed.
pub(super) fn set_bots(bots: &BotPool, file: &LadderFile) -> Vec<String> {
    let active = file.entrants.iter().filter(|entrant| !entrant.retired);
    bots.set_bots(active.filter_map(|entrant| {
        let spec = entrant.bot.as_ref()?.spec().ok()?;
        Some((entrant.name.as_str(), spec, entrant.version.clone()))
    }))
}

impl JobError {
    pub fn failed(reason: impl ToString) -> Self {
        Self::Failed { reason: reason.to_string() }
    }
}
