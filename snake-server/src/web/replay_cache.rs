//! A cache of recently watched replays, so that each is played through and indexed only once.

use std::{collections::VecDeque, sync::Arc};

use axum::http::StatusCode;
use bytes::Bytes;
use parking_lot::Mutex;
use snake_shared::{GameId, replay::ReplayError};
use tokio::sync::Semaphore;

use super::{HttpError, HttpResult, SeekableReplay};
use crate::editor::RandomKey;

/// Beyond either limit, the least recently used replay is evicted.
const MAX_REPLAYS: usize = 64;
const MAX_BYTES: usize = 64 << 20;
/// This many are kept whatever their size, or their viewers would evict each other at every page.
const MIN_REPLAYS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplayId {
    Stored(GameId),
    Temporary(RandomKey),
}

pub struct ReplayCache {
    /// The most recently used is last.
    replays: Mutex<VecDeque<(ReplayId, Arc<SeekableReplay>)>>,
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
    /// `file` is awaited only if the replay is not cached.
    pub async fn load(
        self: &Arc<Self>,
        id: ReplayId,
        file: impl Future<Output = HttpResult<Bytes>>,
    ) -> HttpResult<Arc<SeekableReplay>> {
        if let Some(replay) = self.find(id) {
            return Ok(replay);
        }
        let permit = self.indexing.clone().acquire_owned().await;
        if let Some(replay) = self.find(id) {
            return Ok(replay);
        }
        let file = file.await?;
        let cache = self.clone();
        // It is cached even if the request has timed out by then, so that a retry is quick.
        let index = move || Ok(cache.insert(id, SeekableReplay::new(file)?));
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

    fn find(&self, id: ReplayId) -> Option<Arc<SeekableReplay>> {
        let mut replays = self.replays.lock();
        let index = replays.iter().position(|(cached, _)| *cached == id)?;
        let (_, replay) = replays.remove(index)?;
        replays.push_back((id, replay.clone()));
        Some(replay)
    }

    fn insert(&self, id: ReplayId, replay: SeekableReplay) -> Arc<SeekableReplay> {
        let mut replays = self.replays.lock();
        let mut bytes =
            replay.memory_bytes() + replays.iter().map(|(_, it)| it.memory_bytes()).sum::<usize>();
        while replays.len() >= MAX_REPLAYS || (bytes > MAX_BYTES && replays.len() >= MIN_REPLAYS) {
            let Some((_, evicted)) = replays.pop_front() else { break };
            bytes -= evicted.memory_bytes();
        }
        let replay = Arc::new(replay);
        replays.push_back((id, replay.clone()));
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

#[cfg(test)]
mod tests {
    use snake_shared::{Game, Outcome, Rules, Seed, Turn, replay::Recorder, wire::Pace};

    use super::*;

    fn stored(id: u64) -> ReplayId {
        ReplayId::Stored(GameId(id))
    }

    /// A snake goes round in a circle on the largest board, for long enough to fill every keyframe.
    fn long_replay(id: u64) -> SeekableReplay {
        let mut rules = Rules::default();
        for (key, value) in
            [("width", "256"), ("height", "256"), ("apples", "0"), ("max_ticks", "70000")]
        {
            rules.set(key, value).unwrap();
        }
        let mut game = Game::new(rules, 1, Seed(id)).unwrap();
        let mut recorder = Recorder::new(&game);
        while !game.pit().is_over() {
            let left: Vec<_> =
                game.pit().snakes().map(|snake| snake.heading().turned(Turn::Left)).collect();
            game.step(&left);
            recorder.record(&game);
        }
        let outcome = Outcome::of(GameId(id), Seed(id), game.pit(), vec!["Ada".into()]);
        assert_eq!(outcome.ticks, 70_000);
        SeekableReplay::new(recorder.finish(Pace::Lockstep, 500, &outcome).into()).unwrap()
    }

    #[test]
    fn ten_long_replays_on_the_largest_board_stay_cached_together() {
        let cache = ReplayCache::default();
        let bytes: usize =
            (1..=10).map(|id| cache.insert(stored(id), long_replay(id)).memory_bytes()).sum();
        assert!(bytes <= MAX_BYTES && (1..=10).all(|id| cache.find(stored(id)).is_some()));
        let page = cache.find(stored(1)).unwrap().window(69_999, 1).unwrap();
        let page: serde_json::Value = serde_json::from_slice(&page).unwrap();
        assert_eq!(
            (&page["snapshots"][0]["tick"], &page["next"]),
            (&69_999.into(), &70_000.into())
        );
    }

    #[test]
    fn a_few_replays_are_kept_however_large_their_files_are() {
        let (cache, file) = (ReplayCache::default(), bytes::Bytes::from(vec![0; MAX_BYTES]));
        for id in 0..=MIN_REPLAYS as u64 {
            let mut replay = long_replay(id);
            replay.file = file.clone();
            cache.insert(stored(id), replay);
        }
        assert!(cache.find(stored(0)).is_none());
        assert!((1..=MIN_REPLAYS as u64).all(|id| cache.find(stored(id)).is_some()));
    }
}
