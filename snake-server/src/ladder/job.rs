//! One game to be played, and the seam between deciding on it and playing it.

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use snake_shared::{GameId, Rules, Seed};

use super::{records::Lineup, view::WorkerView};
use crate::{contest::LadderFile, game::FinishedGame};

/// It names entrants, and never says how they are run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub game: GameId,
    pub seed: Seed,
    pub rules: Rules,
    pub tick_ms: u32,
    /// In the order of their seats.
    pub names: Vec<String>,
    pub lineup: Lineup,
}

/// Why a job has no result. Nobody's rating moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "why", rename_all = "snake_case")]
pub enum Unplayed {
    /// `log` is for the keeper alone: it may show the bot's command.
    #[error("{name} could not start")]
    NoStart { name: String, log: Vec<String> },
    #[error("{reason}")]
    Failed { reason: String },
    /// The file has changed under it.
    #[error("it was called off")]
    CalledOff,
}

impl Unplayed {
    pub fn failed(reason: impl ToString) -> Self {
        Self::Failed { reason: reason.to_string() }
    }
}

/// Other machines, which play the games of host-run bots.
pub trait Workers: Send + Sync {
    /// Resolves once the game is stored, or given up.
    fn play(&self, job: Job) -> BoxFuture<'static, Result<FinishedGame, Unplayed>>;

    /// Makes `file` the one that workers must agree with.
    fn follow(&self, file: &LadderFile);

    fn list(&self) -> Vec<WorkerView>;

    /// Why they cannot be reached, if they cannot.
    fn trouble(&self) -> Option<String>;
}
