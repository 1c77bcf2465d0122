//! A replay that can be wound to any tick quickly.

use snake_client::{
    Pit,
    shared::replay::{Bookmarks, Playback, Replay, ReplayError},
};

const FEWEST_TICKS_APART: u32 = 64;

pub struct Reel {
    playback: Playback,
    bookmarks: Bookmarks,
    last_tick: u32,
}

impl Reel {
    /// Plays the game through once, so a damaged one is refused before any of it is shown.
    pub fn new(replay: &Replay) -> Result<Self, ReplayError> {
        let bookmarks = Bookmarks::new(replay, FEWEST_TICKS_APART, |_| {})?;
        Ok(Self { playback: replay.play(), bookmarks, last_tick: replay.outcome().ticks })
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
        let bookmark = self.bookmarks.nearest(tick);
        if !(bookmark.pit().tick()..=tick).contains(&self.pit().tick()) {
            self.playback = bookmark.clone();
        }
        while self.pit().tick() < tick && self.playback.advance() == Ok(true) {}
    }
}
