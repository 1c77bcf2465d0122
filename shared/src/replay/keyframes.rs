//! Saved positions of a replay, for seeking.

use super::{Playback, Replay, ReplayError};
use crate::Pit;

/// Bounds the memory. In the longest game there is, a seek then plays under 4,000 ticks.
const MAX_KEYFRAMES: u32 = 256;

/// Playbacks saved at evenly spaced ticks, so that any tick is near one.
#[derive(Debug)]
pub struct Keyframes {
    /// The first is at tick 0.
    frames: Vec<Playback>,
    interval: u32,
}

impl Keyframes {
    /// Plays the game through once, and shows `visit` every position on the way.
    pub fn new(
        replay: &Replay,
        min_interval: u32,
        mut visit: impl FnMut(&Pit),
    ) -> Result<Self, ReplayError> {
        let ticks = replay.outcome().ticks;
        let interval = ticks.div_ceil(MAX_KEYFRAMES).max(min_interval).max(1);
        let mut playback = replay.play();
        let mut frames = Vec::new();
        loop {
            if playback.pit().tick().is_multiple_of(interval) {
                frames.push(playback.clone());
            }
            visit(playback.pit());
            if !playback.advance()? {
                return Ok(Self { frames, interval });
            }
        }
    }

    /// The last keyframe that is not past `tick`.
    pub fn nearest(&self, tick: u32) -> &Playback {
        &self.frames[((tick / self.interval) as usize).min(self.frames.len() - 1)]
    }

    /// About how many bytes they hold: two for each cell of each one's board.
    pub fn memory_bytes(&self) -> usize {
        let rules = self.frames[0].pit().rules();
        2 * self.frames.len() * (rules.width * rules.height) as usize
    }
}
