//! When a clock thread needs a core, so that a thread which computes without a pause can yield its own.

use std::{
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// How long after its deadline a tick is still being played, sent, or read by players on this computer.
const URGENT_FOR: Duration = Duration::from_millis(1);

const NEVER: u64 = u64::MAX;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

/// The deadlines of one clock thread, which any thread can read without a lock. Times are in
/// microseconds since `EPOCH`.
pub(super) struct Deadlines {
    next: AtomicU64,
    urgent_until: AtomicU64,
}

impl Default for Deadlines {
    fn default() -> Self {
        LazyLock::force(&EPOCH);
        Self { next: NEVER.into(), urgent_until: 0.into() }
    }
}

impl Deadlines {
    pub fn set_next(&self, deadline: Option<Instant>) {
        self.next.store(deadline.map_or(NEVER, micros), Relaxed);
    }

    pub fn note_tick(&self, began: Instant) {
        self.urgent_until.store(micros(began + URGENT_FOR), Relaxed);
    }

    /// Whether a tick is due, or has only just begun.
    pub fn is_urgent(&self, now: Instant) -> bool {
        let now = micros(now);
        self.next.load(Relaxed) <= now || now < self.urgent_until.load(Relaxed)
    }
}

fn micros(time: Instant) -> u64 {
    time.saturating_duration_since(*EPOCH).as_micros() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_is_urgent_from_its_deadline_until_shortly_after_it_began() {
        let deadlines = Deadlines::default();
        let start = Instant::now();
        let at = |millis| start + Duration::from_millis(millis);
        assert!(!deadlines.is_urgent(at(0)));
        deadlines.set_next(Some(at(10)));
        assert_eq!([9, 10, 12].map(|it| deadlines.is_urgent(at(it))), [false, true, true]);
        deadlines.note_tick(at(12));
        deadlines.set_next(None);
        assert_eq!([12, 13, 500].map(|it| deadlines.is_urgent(at(it))), [true, false, false]);
    }
}
