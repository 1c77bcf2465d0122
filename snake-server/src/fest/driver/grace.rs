//! A wait for missing entrants. The driver counts it down, so that it stops during a pause.

use std::time::Duration;

/// How often the driver counts a grace period down.
pub(super) const COUNTDOWN_STEP: Duration = Duration::from_secs(1);
/// A step that took longer than this shows that the server itself was stopped or asleep.
const LONGEST_STEP: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, Debug)]
pub(super) struct GracePeriod {
    pub left: Duration,
    pub waited: Duration,
}

impl GracePeriod {
    pub fn new(seconds: u32) -> Self {
        Self { left: Duration::from_secs(seconds.into()), waited: Duration::ZERO }
    }

    /// Time in which the server was suspended does not count, since nobody could have connected.
    pub fn count_down(&mut self, elapsed: Duration) {
        if elapsed > LONGEST_STEP {
            return;
        }
        self.left = self.left.saturating_sub(elapsed);
        self.waited += elapsed;
    }
}
