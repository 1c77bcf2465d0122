//! A replay indexed for the replay page, which needs a plot of scores and snapshots from any tick.

use bytes::Bytes;
use serde::Serialize;
use snake_shared::{
    GameId, Outcome, Pit,
    replay::{Keyframes, Playback, Replay, ReplayError},
    wire::{Encoding, Start, encode_snapshot},
};

const MIN_KEYFRAME_INTERVAL: u32 = 256;
/// A long game on a large board has fewer keyframes, so that many such replays fit in the cache.
const MAX_KEYFRAME_BYTES: usize = 4 << 20;
/// The most points in a plot of scores, not counting its two ends.
const MAX_POINTS: u32 = 1000;
/// A window of snapshots stops growing once it exceeds this size.
const MAX_WINDOW_BYTES: usize = 512 << 10;

/// A replay in which any tick can be found quickly.
pub struct SeekableReplay {
    /// The `.replay` file.
    pub(super) file: Bytes,
    pub(super) timeline: Timeline,
    keyframes: Keyframes,
}

#[derive(Serialize)]
pub struct Timeline {
    start: Start,
    /// Ticks by which a score had changed, with the first and the last.
    ticks: Vec<u32>,
    /// For each snake, its score at each of `ticks`.
    scores: Vec<Vec<u32>>,
}

impl SeekableReplay {
    /// Plays a `.replay` file through once, to record its keyframes and scores.
    pub fn new(file: Bytes) -> Result<Self, ReplayError> {
        let replay = Replay::from_bytes(&file)?;
        let (start, last) = (replay.start(), replay.outcome().ticks);
        let plot_every = last.div_ceil(MAX_POINTS).max(1);
        let keyframe_bytes = 2 * (start.rules.width * start.rules.height) as usize;
        let keyframe_count = (MAX_KEYFRAME_BYTES / keyframe_bytes) as u32;
        let interval = last.div_ceil(keyframe_count).max(MIN_KEYFRAME_INTERVAL);
        let scores = vec![Vec::new(); start.snakes.len()];
        let mut timeline = Timeline { start, ticks: Vec::new(), scores };
        let keyframes = Keyframes::new(&replay, interval, |pit| {
            if pit.tick().is_multiple_of(plot_every) || pit.tick() == last {
                timeline.plot(pit, pit.tick() == last);
            }
        })?;
        Ok(Self { file, timeline, keyframes })
    }

    pub(super) fn game(&self) -> GameId {
        self.timeline.start.game
    }

    pub(super) fn outcome(&self) -> &Outcome {
        self.keyframes.nearest(0).replay().outcome()
    }

    /// The game at `tick`, or at its end if that is sooner.
    pub(super) fn at(&self, tick: u32) -> Result<Playback, ReplayError> {
        let mut playback = self.shortly_before(tick);
        playback.advance_to(tick)?;
        Ok(playback)
    }

    /// The last saved position that is not past `tick`. This plays no ticks.
    pub(super) fn shortly_before(&self, tick: u32) -> Playback {
        self.keyframes.nearest(tick).clone()
    }

    /// The JSON `{"snapshots": [..], "next": ..}`, from the tick `from`.
    pub fn window(&self, from: u32, limit: usize) -> Result<Vec<u8>, ReplayError> {
        let mut playback = self.at(from)?;
        let mut more = playback.pit().tick() == from;
        let mut json = br#"{"snapshots":["#.to_vec();
        for count in 0..limit {
            if !more || json.len() > MAX_WINDOW_BYTES {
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

    /// Roughly how many bytes it holds. The keyframes share a second copy of the file.
    pub(super) fn memory_bytes(&self) -> usize {
        2 * self.file.len() + self.keyframes.memory_bytes()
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
