//! One replay, as the page asks for it: a plot of the scores, and snapshots from any tick.

use bytes::Bytes;
use serde::Serialize;
use snake_shared::{
    GameId, Pit,
    replay::{Keyframes, Replay, ReplayError},
    wire::{Encoding, Start, encode_snapshot},
};

const FEWEST_TICKS_APART: u32 = 256;
/// The most points in a plot of scores, not counting its two ends.
const MOST_POINTS: u32 = 1000;
/// A window of snapshots ends with the one that takes it past this.
const WINDOW_BYTES: usize = 512 << 10;

/// A replay in which any tick can be found quickly.
pub struct Reel {
    /// The `.replay` file.
    pub(super) file: Bytes,
    pub(super) timeline: Timeline,
    bookmarks: Keyframes,
}

#[derive(Serialize)]
pub struct Timeline {
    start: Start,
    /// Ticks by which a score had changed, with the first and the last.
    ticks: Vec<u32>,
    /// For each snake, its score at each of `ticks`.
    scores: Vec<Vec<u32>>,
}

impl Reel {
    /// Plays a `.replay` file through once.
    pub fn wind(file: Bytes) -> Result<Self, ReplayError> {
        let replay = Replay::from_bytes(&file)?;
        let (start, last) = (replay.start(), replay.outcome().ticks);
        let plot_every = last.div_ceil(MOST_POINTS).max(1);
        let scores = vec![Vec::new(); start.snakes.len()];
        let mut timeline = Timeline { start, ticks: Vec::new(), scores };
        let bookmarks = Keyframes::new(&replay, FEWEST_TICKS_APART, |pit| {
            if pit.tick().is_multiple_of(plot_every) || pit.tick() == last {
                timeline.plot(pit, pit.tick() == last);
            }
        })?;
        Ok(Self { file, timeline, bookmarks })
    }

    pub(super) fn game(&self) -> GameId {
        self.timeline.start.game
    }

    /// The JSON `{"snapshots": [..], "next": ..}`, from the tick `from`.
    pub fn window(&self, from: u32, limit: usize) -> Result<Vec<u8>, ReplayError> {
        let (mut playback, mut more) = (self.bookmarks.nearest(from).clone(), true);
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
            encode_snapshot(self.game(), playback.pit(), None, Encoding::Json, &mut json);
            more = playback.advance()?;
        }
        let next = serde_json::json!(more.then(|| playback.pit().tick()));
        json.extend(format!(r#"],"next":{next}}}"#).bytes());
        Ok(json)
    }

    /// About how many bytes it holds. The bookmarks share a second copy of the file.
    pub(super) fn weight(&self) -> usize {
        2 * self.file.len() + self.bookmarks.memory_bytes()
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
