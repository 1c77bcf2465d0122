//! What the editor's page is told of one run.

use serde::Serialize;
use snake_shared::{Death, Outcome, Seed};

use super::{RandomKey, error_report::ErrorReport};
use crate::tools::replay::AnswerView;

#[derive(Clone, Serialize)]
pub struct RunView {
    pub id: RandomKey,
    /// Rises with every change.
    pub version: u64,
    pub status: Status,
    /// While it is queued, how many will be served first.
    pub ahead: Option<usize>,
    pub seed: Seed,
    pub games: Vec<GameView>,
    pub answer: Option<AnswerView>,
    pub error: Option<ErrorReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Queued,
    Building,
    Playing,
    Done,
    Failed,
    Cancelled,
}

/// A game, from its author's side.
#[derive(Clone, Serialize)]
pub struct GameView {
    source: String,
    snake: usize,
    result: GameResult,
    ticks: u32,
    score: u32,
    /// The best of the other snakes' scores.
    rival_score: u32,
    death: Option<Death>,
    late: u32,
    cut_short: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum GameResult {
    Won,
    Lost,
    Tied,
    /// It was cut short, and does not count.
    Stopped,
}

impl RunView {
    pub(super) fn queued(seed: Seed) -> Self {
        Self {
            id: RandomKey::new(),
            version: 1,
            status: Status::Queued,
            ahead: None,
            seed,
            games: Vec::new(),
            answer: None,
            error: None,
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.status, Status::Done | Status::Failed | Status::Cancelled)
    }
}

impl GameView {
    pub(super) fn new(replay: RandomKey, outcome: &Outcome, snake: usize, cut_short: bool) -> Self {
        let own = &outcome.results[snake - 1];
        let rivals = outcome.results.iter().filter(|placing| placing.id != snake);
        let result = match own.rank {
            _ if cut_short => GameResult::Stopped,
            1 if outcome.winner().is_some() => GameResult::Won,
            1 => GameResult::Tied,
            _ => GameResult::Lost,
        };
        Self {
            source: replay.replay_path(),
            snake,
            result,
            ticks: outcome.ticks,
            score: own.score,
            rival_score: rivals.map(|placing| placing.score).max().unwrap_or(0),
            death: own.death,
            late: own.late,
            cut_short,
        }
    }
}
