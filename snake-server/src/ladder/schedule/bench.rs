//! Where a bot that keeps failing sits out.

use std::time::{Duration, Instant};

/// Failures in a row that bench a bot.
const STRIKES: u32 = 3;
/// Each spell is twice as long as the one before.
const FIRST_SPELL: Duration = Duration::from_secs(60);
const LONGEST_SPELL: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failure {
    /// A few words, which anyone may see.
    pub reason: String,
    pub log: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Bench {
    strikes: u32,
    /// Kept until the bot next plays well.
    spell: Option<Spell>,
}

#[derive(Clone, Debug)]
struct Spell {
    length: Duration,
    until: Instant,
    cause: Failure,
}

impl Bench {
    /// Counts a failure. One that is `grave` needs no others. Returns the spell that it begins.
    pub fn strike(&mut self, cause: Failure, grave: bool, now: Instant) -> Option<Duration> {
        self.strikes = self.strikes.saturating_add(if grave { STRIKES } else { 1 });
        if self.strikes < STRIKES || self.holds(now) {
            return None;
        }
        let length =
            self.spell.as_ref().map_or(FIRST_SPELL, |last| LONGEST_SPELL.min(2 * last.length));
        self.spell = Some(Spell { length, until: now + length, cause });
        Some(length)
    }

    /// Counts a good game. Returns whether it was the one that brings the bot back.
    pub fn clear(&mut self, now: Instant) -> bool {
        // A game that was under way when the spell began proves nothing.
        !self.holds(now) && std::mem::take(self).spell.is_some()
    }

    pub fn holds(&self, now: Instant) -> bool {
        self.spell.as_ref().is_some_and(|spell| now < spell.until)
    }

    /// Why the bot is benched or on trial, and how long it has yet to wait.
    pub fn cause(&self, now: Instant) -> Option<(&Failure, Duration)> {
        self.spell.as_ref().map(|it| (&it.cause, it.until.saturating_duration_since(now)))
    }
}
