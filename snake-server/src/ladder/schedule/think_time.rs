//! Estimates how long bots take to answer, and which of them count as slow.

use std::time::Duration;

use crate::play::ThinkTime;

/// A bot is slow if it thinks for longer than this, and `SLOW_FACTOR` times as long as the median.
const MIN_SLOW: Duration = Duration::from_millis(10);
const SLOW_FACTOR: u32 = 8;

/// Over a whole game: `answers` came in time and took `timely`, and `late` more took all of `limit`.
/// `None` if the bot had no ticks.
pub fn of_game(answers: u64, timely: ThinkTime, late: u32, limit: Duration) -> Option<ThinkTime> {
    let answers = u32::try_from(answers).ok()?;
    let total = timely.mean.min(limit) * answers + limit * late;
    let peak = if late > 0 { limit } else { timely.peak.min(limit) };
    Some(ThinkTime { mean: total.checked_div(answers.saturating_add(late))?, peak })
}

/// The estimate after one more answer, seen in a game that is still running.
pub fn with_answer(known: Option<ThinkTime>, answer: Duration) -> ThinkTime {
    let ThinkTime { mean, peak } = known.unwrap_or(ThinkTime { mean: answer, peak: answer });
    ThinkTime { mean: (3 * mean + answer) / 4, peak: peak.max(answer) }
}

/// The mean think time above which a bot is slow, given the means of all the active bots.
pub(super) fn slow_threshold(mut means: Vec<Duration>) -> Duration {
    means.sort();
    let median = means.get(means.len().saturating_sub(1) / 2).copied().unwrap_or_default();
    MIN_SLOW.max(SLOW_FACTOR * median)
}
