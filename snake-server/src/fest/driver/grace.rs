//! A wait for missing entrants. The driver counts it down, so that it stops during a pause.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub(super) struct GracePeriod {
    pub left: Duration,
    pub waited: Duration,
}

impl GracePeriod {
    pub fn new(seconds: u32) -> Self {
        Self { left: Duration::from_secs(seconds.into()), waited: Duration::ZERO }
    }

    pub fn count_down(&mut self, elapsed: Duration) {
        self.left = self.left.saturating_sub(elapsed);
        self.waited += elapsed;
    }
}
