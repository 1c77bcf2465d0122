use super::{Playback, Replay, ReplayError};
use crate::Pit;

/// Bounds the memory. In the longest game there is, a seek then plays under 4,000 ticks.
const MOST_BOOKMARKS: u32 = 256;

/// Evenly spaced places in a replay, so that any tick is near one.
#[derive(Debug)]
pub struct Bookmarks {
    /// The first is at tick 0.
    marks: Vec<Playback>,
    ticks_apart: u32,
}

impl Bookmarks {
    /// Plays the game through once, and shows `visit` every position on the way.
    pub fn new(
        replay: &Replay,
        fewest_ticks_apart: u32,
        mut visit: impl FnMut(&Pit),
    ) -> Result<Self, ReplayError> {
        let ticks = replay.outcome().ticks;
        let ticks_apart = ticks.div_ceil(MOST_BOOKMARKS).max(fewest_ticks_apart).max(1);
        let (mut playback, mut marks) = (replay.play(), Vec::new());
        loop {
            if playback.pit().tick().is_multiple_of(ticks_apart) {
                marks.push(playback.clone());
            }
            visit(playback.pit());
            if !playback.advance()? {
                return Ok(Self { marks, ticks_apart });
            }
        }
    }

    /// The last one that is not past `tick`.
    pub fn nearest(&self, tick: u32) -> &Playback {
        &self.marks[((tick / self.ticks_apart) as usize).min(self.marks.len() - 1)]
    }

    /// About how many bytes they hold: two for each cell of each one's board.
    pub fn weight(&self) -> usize {
        let rules = self.marks[0].pit().rules();
        2 * self.marks.len() * (rules.width * rules.height) as usize
    }
}
