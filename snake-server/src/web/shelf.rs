//! Replays that are being watched, each with bookmarks so that any tick is near.

use std::{collections::VecDeque, sync::Arc};

use axum::http::StatusCode;
use bytes::Bytes;
use parking_lot::Mutex;
use serde::Serialize;
use snake_shared::{
    GameId, Pit,
    replay::{Playback, Replay, ReplayError},
    wire::{Encoding, Start, encode_snapshot},
};
use tokio::sync::Semaphore;

use super::Problem;
use crate::store::Store;

/// Past either of these, the replay that was used longest ago makes way.
const MOST_REELS: usize = 64;
const MOST_BYTES: usize = 64 << 20;
const MOST_BOOKMARKS: u32 = 256;
const FEWEST_TICKS_APART: u32 = 256;
/// The most points in a plot of scores, not counting its two ends.
const MOST_POINTS: u32 = 1000;
/// A window of snapshots ends with the one that takes it past this.
const WINDOW_BYTES: usize = 512 << 10;

pub struct Shelf {
    /// The latest used is last.
    reels: Mutex<VecDeque<Arc<Reel>>>,
    /// One replay is read through at a time, and one is sought in, to leave cores for live games.
    winding: Arc<Semaphore>,
    seeking: Arc<Semaphore>,
}

/// A replay in which any tick can be found quickly.
pub struct Reel {
    /// The `.replay` file.
    pub(super) file: Bytes,
    pub(super) timeline: Timeline,
    bookmarks: Vec<Playback>,
    ticks_apart: u32,
}

#[derive(Serialize)]
pub struct Timeline {
    start: Start,
    /// Ticks by which a score had changed, with the first and the last.
    ticks: Vec<u32>,
    /// For each snake, its score at each of `ticks`.
    scores: Vec<Vec<u32>>,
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
        let place = reels.iter().position(|reel| reel.timeline.start.game == id)?;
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

impl Reel {
    /// Plays a `.replay` file through once.
    pub fn wind(file: Bytes) -> Result<Self, ReplayError> {
        let replay = Replay::from_bytes(&file)?;
        let (start, last, mut playback) = (replay.start(), replay.outcome().ticks, replay.play());
        let ticks_apart = last.div_ceil(MOST_BOOKMARKS).max(FEWEST_TICKS_APART);
        let plot_every = last.div_ceil(MOST_POINTS).max(1);
        let scores = vec![Vec::new(); start.snakes.len()];
        let (mut timeline, mut bookmarks) =
            (Timeline { start, ticks: Vec::new(), scores }, Vec::new());
        loop {
            let tick = playback.pit().tick();
            if tick.is_multiple_of(ticks_apart) {
                bookmarks.push(playback.clone());
            }
            if tick.is_multiple_of(plot_every) || tick == last {
                timeline.plot(playback.pit(), tick == last);
            }
            if !playback.advance()? {
                return Ok(Self { file, timeline, bookmarks, ticks_apart });
            }
        }
    }

    /// The JSON `{"snapshots": [..], "next": ..}`, from the tick `from`.
    pub fn window(&self, from: u32, limit: usize) -> Result<Vec<u8>, ReplayError> {
        let nearest = ((from / self.ticks_apart) as usize).min(self.bookmarks.len() - 1);
        let (mut playback, mut more) = (self.bookmarks[nearest].clone(), true);
        while more && playback.pit().tick() < from {
            more = playback.advance()?;
        }
        let mut json = br#"{"snapshots":["#.to_vec();
        for count in 0..limit {
            if !more || json.len() > WINDOW_BYTES {
                break;
            } else if count > 0 {
                json.push(b',');
            }
            let game = self.timeline.start.game;
            encode_snapshot(game, playback.pit(), None, Encoding::Json, &mut json);
            more = playback.advance()?;
        }
        let next = serde_json::json!(more.then(|| playback.pit().tick()));
        json.extend(format!(r#"],"next":{next}}}"#).bytes());
        Ok(json)
    }

    /// About how many bytes it holds: the file twice, and two for each cell of each bookmark.
    fn weight(&self) -> usize {
        let rules = self.timeline.start.rules;
        2 * self.file.len() + 2 * self.bookmarks.len() * (rules.width * rules.height) as usize
    }
}

impl Timeline {
    fn plot(&mut self, pit: &Pit, always: bool) {
        let mut pairs = pit.snakes().zip(&self.scores);
        if always || pairs.any(|(snake, scores)| scores.last() != Some(&snake.score())) {
            self.ticks.push(pit.tick());
            pit.snakes().for_each(|snake| self.scores[snake.id() - 1].push(snake.score()));
        }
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
