//! A replay that can seek to any tick quickly.

use snake_client::{
    Pit,
    shared::replay::{Keyframes, Playback, Replay, ReplayError},
};

const MIN_KEYFRAME_INTERVAL: u32 = 64;

pub struct SeekableReplay {
    playback: Playback,
    keyframes: Keyframes,
    last_tick: u32,
}

impl SeekableReplay {
    /// Plays the game through once, so a damaged one is refused before any of it is shown.
    pub fn new(replay: &Replay) -> Result<Self, ReplayError> {
        let keyframes = Keyframes::new(replay, MIN_KEYFRAME_INTERVAL, |_| {})?;
        Ok(Self { playback: replay.play(), keyframes, last_tick: replay.outcome().ticks })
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
        let keyframe = self.keyframes.nearest(tick);
        if !(keyframe.pit().tick()..=tick).contains(&self.pit().tick()) {
            self.playback = keyframe.clone();
        }
        while self.pit().tick() < tick && self.playback.advance() == Ok(true) {}
    }
}
