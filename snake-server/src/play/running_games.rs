//! The games that are being played, as spectators find them.

use std::{collections::BTreeMap, sync::Arc};

use prometheus_client::{metrics::gauge::Gauge, registry::Registry};
use snake_shared::GameId;
use tokio::sync::watch;
use tracing::Instrument;

use crate::game::{Aborted, Clock, LiveGame, Runner, TickMetrics, UnannouncedGame};

/// A running game, and the name of its pit.
#[derive(Clone, Debug)]
pub struct RunningGame {
    pub pit: Arc<str>,
    pub game: Arc<LiveGame>,
}

/// Clones share one list.
#[derive(Clone)]
pub struct RunningGames {
    /// Marked as changed only when a game is added.
    index: watch::Sender<Index>,
    count: Gauge,
    clock: Clock,
    metrics: TickMetrics,
}

#[derive(Default)]
struct Index {
    by_id: BTreeMap<GameId, RunningGame>,
    by_pit: BTreeMap<(Arc<str>, GameId), Arc<LiveGame>>,
}

/// Dropping this takes its game off the list, and cancels it if it is still being played.
pub(super) struct ListedGame {
    games: RunningGames,
    entry: RunningGame,
}

impl RunningGames {
    /// The listed games keep time by `clock`, and report to `registry`.
    pub fn new(clock: Clock, registry: &mut Registry) -> Self {
        let count = Gauge::default();
        registry.register("games", "Running games", count.clone());
        Self { index: watch::Sender::default(), count, clock, metrics: TickMetrics::new(registry) }
    }

    pub fn get(&self, id: GameId) -> Option<RunningGame> {
        self.index.borrow().by_id.get(&id).cloned()
    }

    /// At most `limit` games, newest first.
    pub fn newest(&self, limit: usize) -> Vec<RunningGame> {
        self.index.borrow().by_id.values().rev().take(limit).cloned().collect()
    }

    /// The newest game in `pit`, as soon as there is one.
    pub async fn newest_in(&self, pit: Arc<str>) -> Arc<LiveGame> {
        let mut changes = self.index.subscribe();
        loop {
            let games = (pit.clone(), GameId(0))..=(pit.clone(), GameId(u64::MAX));
            if let Some((_, game)) = changes.borrow_and_update().by_pit.range(games).next_back() {
                return game.clone();
            }
            _ = changes.changed().await;
        }
    }

    pub(super) fn list(self, pit: &str, game: Arc<LiveGame>) -> ListedGame {
        let id = game.start().game;
        let entry = RunningGame { pit: pit.into(), game };
        self.index.send_modify(|index| {
            index.by_pit.insert((entry.pit.clone(), id), entry.game.clone());
            index.by_id.insert(id, entry.clone());
        });
        self.count.inc();
        ListedGame { games: self, entry }
    }
}

impl ListedGame {
    /// A game that never yields gets a thread of its own, so that it delays no other game.
    pub async fn play(self, runner: Runner) -> Result<UnannouncedGame, Aborted> {
        let RunningGame { pit, game } = &self.entry;
        let span = tracing::info_span!("pit", name = &**pit, game = game.start().game.0);
        let runner = runner.timed(self.games.clock, self.games.metrics.clone());
        let is_inline = runner.is_inline();
        let playing = async {
            tracing::debug!("started");
            let result = runner.play().await;
            match &result {
                Ok(game) => tracing::info!(ticks = game.finished.outcome.ticks, "ended"),
                Err(Aborted::Panicked) => tracing::error!("a panic ended this game"),
                Err(Aborted::Cancelled) => {}
            }
            result
        };
        let playing = playing.instrument(span);
        if !is_inline {
            return playing.await;
        }
        let runtime = tokio::runtime::Handle::current();
        let thread = tokio::task::spawn_blocking(move || runtime.block_on(playing));
        thread.await.unwrap_or(Err(Aborted::Panicked))
    }
}

impl Drop for ListedGame {
    fn drop(&mut self) {
        let RunningGame { pit, game } = &self.entry;
        game.control().cancel();
        self.games.index.send_if_modified(|index| {
            index.by_id.remove(&game.start().game);
            index.by_pit.remove(&(pit.clone(), game.start().game));
            false
        });
        self.games.count.dec();
    }
}
