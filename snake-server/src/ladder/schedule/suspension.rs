//! Suspends a bot that keeps failing. The text that users see calls this "benched".

use std::time::{Duration, Instant};

/// Faults in a row that suspend a bot.
const MAX_FAULTS: u32 = 3;
/// Each suspension is twice as long as the one before.
const FIRST_SUSPENSION: Duration = Duration::from_secs(60);
const MAX_SUSPENSION: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BotFault {
    /// A few words, which anyone may see.
    pub reason: String,
    pub log: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct FaultHistory {
    in_a_row: u32,
    /// Kept after it expires, until the bot next plays a game without a fault.
    suspension: Option<Suspension>,
}

#[derive(Clone, Debug)]
struct Suspension {
    length: Duration,
    until: Instant,
    cause: BotFault,
}

impl FaultHistory {
    /// Counts a fault. A severe one suspends the bot at once. Returns the length of a new suspension.
    pub fn add_fault(
        &mut self,
        cause: BotFault,
        is_severe: bool,
        now: Instant,
    ) -> Option<Duration> {
        self.in_a_row = self.in_a_row.saturating_add(if is_severe { MAX_FAULTS } else { 1 });
        if self.in_a_row < MAX_FAULTS || self.is_suspended(now) {
            return None;
        }
        let length = self
            .suspension
            .as_ref()
            .map_or(FIRST_SUSPENSION, |last| MAX_SUSPENSION.min(2 * last.length));
        self.suspension = Some(Suspension { length, until: now + length, cause });
        Some(length)
    }

    /// Counts a game without a fault. Returns whether that ends the bot's trial after a suspension.
    pub fn add_clean_game(&mut self, now: Instant) -> bool {
        // A game that was under way when the suspension began proves nothing.
        !self.is_suspended(now) && std::mem::take(self).suspension.is_some()
    }

    pub fn is_suspended(&self, now: Instant) -> bool {
        self.suspension.as_ref().is_some_and(|suspension| now < suspension.until)
    }

    /// Why the bot is suspended or on trial, and how long it has yet to wait.
    pub fn suspension(&self, now: Instant) -> Option<(&BotFault, Duration)> {
        self.suspension
            .as_ref()
            .map(|last| (&last.cause, last.until.saturating_duration_since(now)))
    }
}
