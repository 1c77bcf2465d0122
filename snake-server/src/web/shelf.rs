//! Replays that are being watched, kept so that each is played through only once.

use std::{collections::VecDeque, sync::Arc};

use axum::http::StatusCode;
use parking_lot::Mutex;
use snake_shared::{GameId, replay::ReplayError};
use tokio::sync::Semaphore;

use super::{Problem, Reel};
use crate::store::Store;

/// Past either of these, the replay that was used longest ago makes way.
const MOST_REELS: usize = 64;
const MOST_BYTES: usize = 64 << 20;

pub struct Shelf {
    /// The latest used is last.
    reels: Mutex<VecDeque<Arc<Reel>>>,
    /// One replay is read through at a time, and one is sought in, to leave cores for live games.
    winding: Arc<Semaphore>,
    seeking: Arc<Semaphore>,
}

impl Default for Shelf {
    fn default() -> Self {
        let [winding, seeking] = [1, 1].map(|turns| Arc::new(Semaphore::new(turns)));
        Self { reels: Mutex::default(), winding, seeking }
    }
}

impl Shelf {
    /// `None` if the store has no such replay.
    pub async fn reel(
        self: &Arc<Self>,
        store: &Store,
        id: GameId,
    ) -> Result<Option<Arc<Reel>>, Problem> {
        if let Some(reel) = self.find(id) {
            return Ok(Some(reel));
        }
        let turn = self.winding.clone().acquire_owned().await;
        if let Some(reel) = self.find(id) {
            return Ok(Some(reel));
        }
        let Some(file) = store.read(move |db| db.replay(id)).await? else { return Ok(None) };
        let shelf = self.clone();
        // It is shelved even if the request has given up by then, so that asking again is quick.
        off_the_runtime(turn, move || Ok(Some(shelf.put(Reel::wind(file.into())?)))).await
    }

    /// See [`Reel::window`].
    pub async fn window(
        &self,
        reel: Arc<Reel>,
        from: u32,
        limit: usize,
    ) -> Result<Vec<u8>, Problem> {
        let turn = self.seeking.clone().acquire_owned().await;
        off_the_runtime(turn, move || reel.window(from, limit)).await
    }

    fn find(&self, id: GameId) -> Option<Arc<Reel>> {
        let mut reels = self.reels.lock();
        let place = reels.iter().position(|reel| reel.game() == id)?;
        let reel = reels.remove(place)?;
        reels.push_back(reel.clone());
        Some(reel)
    }

    fn put(&self, reel: Reel) -> Arc<Reel> {
        let (mut reels, reel) = (self.reels.lock(), Arc::new(reel));
        while !reels.is_empty()
            && (reels.len() >= MOST_REELS
                || reels.iter().chain([&reel]).map(|reel| reel.weight()).sum::<usize>()
                    > MOST_BYTES)
        {
            reels.pop_front();
        }
        reels.push_back(reel.clone());
        reel
    }
}

async fn off_the_runtime<T: Send + 'static>(
    turn: impl Send + 'static,
    work: impl FnOnce() -> Result<T, ReplayError> + Send + 'static,
) -> Result<T, Problem> {
    let done = tokio::task::spawn_blocking(move || (work(), drop(turn)).0).await;
    let failed =
        |_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "this replay cannot be played");
    Ok(done.map_err(failed)??)
}
