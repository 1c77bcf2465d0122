//! How much of a machine a game takes, judged by how long its bots think.

use std::time::Duration;

use crate::store::Thinking;

/// A bot that may use this part of its time to answer gets a core to itself.
const HEAVY: u32 = 8;
/// What the server itself spends on a tick, generously.
const OVERHEAD: Duration = Duration::from_micros(200);
/// What a game costs even if it only waits for the network.
const LEAST: f64 = 1.0 / 16.0;
/// A bot is slow if it thinks for this long…
const SLOW: Duration = Duration::from_millis(10);
/// …and this many times as long as most do.
const SLOWER: u32 = 8;

/// How long a bot has lately taken to answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pace {
    pub mean: Duration,
    pub peak: Duration,
}

impl Pace {
    /// Over a whole game, in which `late` more ticks took all of `limit`. `None` if it had no ticks.
    pub fn of(thinking: Thinking, late: u32, limit: Duration) -> Option<Self> {
        let answers = u32::try_from(thinking.answers).ok()?;
        let total = Duration::from_micros(thinking.mean_us).min(limit) * answers + limit * late;
        let peak = if late > 0 { limit } else { Duration::from_micros(thinking.p99_us).min(limit) };
        Some(Self { mean: total.checked_div(answers.saturating_add(late))?, peak })
    }

    /// The pace after one more answer, seen in a game that is under way.
    pub fn with(known: Option<Self>, thought: Duration) -> Self {
        let Self { mean, peak } = known.unwrap_or(Self { mean: thought, peak: thought });
        Self { mean: (3 * mean + thought) / 4, peak: peak.max(thought) }
    }
}

/// The cores that a game needs if no bot is to be late. Each seat gives its pace, if that is known,
/// and whether it thinks on this machine. `limit` is the time to answer.
pub fn cores(seats: impl IntoIterator<Item = (Option<Pace>, bool)>, limit: Duration) -> f64 {
    let (mut heavy, mut light) = (0.0, Duration::ZERO);
    let (mut work, mut wait) = (OVERHEAD, Duration::ZERO);
    for (pace, is_here) in seats {
        match pace {
            Some(pace) if !is_here => wait = wait.max(pace.mean),
            None if !is_here => {}
            Some(Pace { mean, peak }) if peak < limit / HEAVY => {
                (light, work) = (light + peak, work + mean);
            }
            _ => heavy += 1.0,
        }
    }
    // Light bots share a core for as long as they can all answer in half the time.
    let needed = heavy + (2 * light).div_duration_f64(limit).floor();
    needed.max(work.div_duration_f64(wait.max(work))).max(LEAST)
}

/// The mean time to answer beyond which a bot would hold up bots with these.
pub fn slow_beyond(mut means: Vec<Duration>) -> Duration {
    means.sort();
    let usual = means.get(means.len().saturating_sub(1) / 2).copied().unwrap_or_default();
    SLOW.max(SLOWER * usual)
}
