//! A replay that can be wound to any tick quickly.

use snake_client::{
    Pit,
    shared::replay::{Playback, Replay, ReplayError},
};

/// Bounds the memory. In the longest game there is, a seek then plays under 4,000 ticks.
const MOST_BOOKMARKS: u32 = 256;
const LEAST_STRIDE: u32 = 64;

pub struct Reel {
    playback: Playback,
    /// One for every `stride` ticks, from tick 0.
    bookmarks: Vec<Playback>,
    stride: u32,
    last_tick: u32,
}

impl Reel {
    /// Plays the game through once, so a damaged one is refused before any of it is shown.
    pub fn new(replay: &Replay) -> Result<Self, ReplayError> {
        let last_tick = replay.outcome().ticks;
        let stride = last_tick.div_ceil(MOST_BOOKMARKS).max(LEAST_STRIDE);
        let mut playback = replay.play();
        let mut bookmarks = vec![playback.clone()];
        while playback.advance()? {
            if playback.pit().tick().is_multiple_of(stride) {
                bookmarks.push(playback.clone());
            }
        }
        Ok(Self { playback: replay.play(), bookmarks, stride, last_tick })
    }

    pub fn pit(&self) -> &Pit {
        self.playback.pit()
    }

    pub fn last_tick(&self) -> u32 {
        self.last_tick
    }

    /// Goes to `tick`, or to the nearer end of the game.
    pub fn seek(&mut self, tick: i64) {
        let tick = tick.clamp(0, self.last_tick.into()) as u32;
        let bookmark = &self.bookmarks[(tick / self.stride) as usize];
        if !(bookmark.pit().tick()..=tick).contains(&self.pit().tick()) {
            self.playback = bookmark.clone();
        }
        while self.pit().tick() < tick && self.playback.advance() == Ok(true) {}
    }
}
