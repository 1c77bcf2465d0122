//! How quickly a game is played.

use std::time::Duration;

use snake_shared::{Pit, solo, wire::Pace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub pace: Pace,
    /// The time to answer. In lockstep, 0 is no limit.
    pub tick_ms: u32,
    /// In lockstep, the least time between ticks.
    pub min_tick_ms: u32,
    /// The wait between showing tick 0 and starting its clock.
    pub countdown: Duration,
    /// A solo game's ticks shorten as the score rises, and its player may pause it.
    pub is_solo: bool,
}

impl Timing {
    /// The longest tick: an hour.
    pub const MAX_TICK_MS: u32 = 3_600_000;

    /// As fast as the players answer, with `tick_ms` to do so.
    pub const fn headless(tick_ms: u32) -> Self {
        Self {
            pace: Pace::Lockstep,
            tick_ms,
            min_tick_ms: 0,
            countdown: Duration::ZERO,
            is_solo: false,
        }
    }

    pub fn solo(countdown: Duration) -> Self {
        let tick_ms = solo::tick_ms(0);
        Self { pace: Pace::Fixed, tick_ms, min_tick_ms: 0, countdown, is_solo: true }
    }

    /// Sets the length of the ticks that follow this position.
    #[inline]
    pub(super) fn adjust_to(&mut self, pit: &Pit) {
        if self.is_solo {
            self.tick_ms = solo::tick_ms(pit.snake(1).score());
        }
    }

    /// The time to answer, or `None` for no limit.
    pub fn limit(&self) -> Option<Duration> {
        (self.tick_ms > 0).then(|| Duration::from_millis(self.tick_ms.into()))
    }

    /// Whether nothing but the players' thinking holds the game back.
    pub fn is_headless(&self) -> bool {
        *self == Self::headless(self.tick_ms)
    }

    /// Says what is wrong with a timing that cannot be played.
    pub fn check(&self) -> Result<(), String> {
        let Self { pace, tick_ms, min_tick_ms, .. } = *self;
        if tick_ms.max(min_tick_ms) > Self::MAX_TICK_MS {
            Err(format!("tick_ms and min_tick_ms are at most {}", Self::MAX_TICK_MS))
        } else if pace == Pace::Fixed && tick_ms == 0 {
            Err("tick_ms must be at least 1 at fixed pace: 0, for no limit, needs lockstep".into())
        } else if tick_ms > 0 && min_tick_ms > tick_ms {
            Err(format!("min_tick_ms ({min_tick_ms}) must not be over tick_ms ({tick_ms})"))
        } else {
            Ok(())
        }
    }
}
