//! A cache of recently watched replays, so that each is played through and indexed only once.

use std::{collections::VecDeque, sync::Arc};

use axum::http::StatusCode;
use parking_lot::Mutex;
use snake_shared::{GameId, replay::ReplayError};
use tokio::sync::Semaphore;

use super::{HttpError, HttpResult, SeekableReplay};
use crate::store::Store;

/// Beyond either limit, the least recently used replay is evicted.
const MAX_REPLAYS: usize = 64;
const MAX_BYTES: usize = 64 << 20;

pub struct ReplayCache {
    /// The most recently used is last.
    replays: Mutex<VecDeque<Arc<SeekableReplay>>>,
    /// Only one replay is indexed and one seek runs at a time, to leave cores for live games.
    indexing: Arc<Semaphore>,
    seeking: Arc<Semaphore>,
}

impl Default for ReplayCache {
    fn default() -> Self {
        let one_at_a_time = || Arc::new(Semaphore::new(1));
        Self { replays: Mutex::default(), indexing: one_at_a_time(), seeking: one_at_a_time() }
    }
}

impl ReplayCache {
    /// `None` if the store has no such replay.
    pub async fn load(
        self: &Arc<Self>,
        store: &Store,
        id: GameId,
    ) -> HttpResult<Option<Arc<SeekableReplay>>> {
        if let Some(replay) = self.find(id) {
            return Ok(Some(replay));
        }
        let permit = self.indexing.clone().acquire_owned().await;
        if let Some(replay) = self.find(id) {
            return Ok(Some(replay));
        }
        let Some(file) = store.read(move |db| db.replay(id)).await? else { return Ok(None) };
        let cache = self.clone();
        // It is cached even if the request has timed out by then, so that a retry is quick.
        let index = move || Ok(Some(cache.insert(SeekableReplay::new(file.into())?)));
        run_blocking(permit, index).await
    }

    /// See [`SeekableReplay::window`].
    pub async fn window(
        &self,
        replay: Arc<SeekableReplay>,
        from: u32,
        limit: usize,
    ) -> HttpResult<Vec<u8>> {
        let permit = self.seeking.clone().acquire_owned().await;
        run_blocking(permit, move || replay.window(from, limit)).await
    }

    fn find(&self, id: GameId) -> Option<Arc<SeekableReplay>> {
        let mut replays = self.replays.lock();
        let index = replays.iter().position(|replay| replay.game() == id)?;
        let replay = replays.remove(index)?;
        replays.push_back(replay.clone());
        Some(replay)
    }

    fn insert(&self, replay: SeekableReplay) -> Arc<SeekableReplay> {
        let mut replays = self.replays.lock();
        let mut bytes =
            replay.memory_bytes() + replays.iter().map(|it| it.memory_bytes()).sum::<usize>();
        while replays.len() >= MAX_REPLAYS || bytes > MAX_BYTES {
            let Some(evicted) = replays.pop_front() else { break };
            bytes -= evicted.memory_bytes();
        }
        let replay = Arc::new(replay);
        replays.push_back(replay.clone());
        replay
    }
}

async fn run_blocking<T: Send + 'static>(
    permit: impl Send + 'static,
    work: impl FnOnce() -> Result<T, ReplayError> + Send + 'static,
) -> HttpResult<T> {
    let task = tokio::task::spawn_blocking(move || {
        let _held = permit;
        work()
    });
    let failed =
        |_| HttpError::new(StatusCode::INTERNAL_SERVER_ERROR, "this replay cannot be played");
    Ok(task.await.map_err(failed)??)
}
