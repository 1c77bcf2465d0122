//! Shares a machine's cores among games, so that no bot is made late by another game.

use std::time::Duration;

use crate::bots::BotSpec;

/// A bot that may use one part in this many of its time to answer gets a core to itself.
const HEAVY_FRACTION: u32 = 8;
/// A generous estimate of what the server itself spends on a tick.
const TICK_OVERHEAD: Duration = Duration::from_micros(200);
/// The cores that a game costs even if it only waits for the network.
const MIN_COST: f64 = 1.0 / 16.0;
/// Games slowed down for spectators are mostly idle, so this many fit in the place of one.
const PACED_GAMES_PER_HEADLESS: f64 = 8.0;

/// How long a bot has recently taken to answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThinkTime {
    pub mean: Duration,
    pub peak: Duration,
}

/// Where one seat's player thinks, and for how long, if that is known.
#[derive(Clone, Copy, Debug)]
pub enum SeatLoad {
    /// On this machine. If its time is unknown, it is assumed to need a whole core.
    Local(Option<ThinkTime>),
    Remote(Option<ThinkTime>),
}

impl SeatLoad {
    /// The assumption for a bot that has not been measured: built-in bots can share one core.
    pub fn of(bot: &BotSpec) -> Self {
        Self::Local(bot.is_built_in().then(ThinkTime::default))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CpuBudget {
    cores: usize,
}

impl CpuBudget {
    pub fn new(cores: usize) -> Self {
        Self { cores }
    }

    pub fn of_this_machine() -> Self {
        Self::new(crate::cores())
    }

    pub fn cores(self) -> usize {
        self.cores
    }

    /// The cores that a headless game needs, where `limit` is the time to answer. It is never more
    /// than the machine has, so the heaviest game is still played, alone.
    pub fn cost(self, seats: impl IntoIterator<Item = SeatLoad>, limit: Duration) -> f64 {
        cores_needed(seats, limit).min(self.cores as f64)
    }

    /// The same for a game that is slowed down for spectators.
    pub fn paced_cost(self, seats: impl IntoIterator<Item = SeatLoad>, limit: Duration) -> f64 {
        (cores_needed(seats, limit) / PACED_GAMES_PER_HEADLESS).min(self.cores as f64)
    }

    /// Whether a game of this cost may start beside games whose costs add up to `used`.
    pub fn has_room(self, used: f64, cost: f64) -> bool {
        used + cost <= self.cores as f64
    }

    /// How many headless games with these seats fit at once.
    pub fn games_at_once(self, seats: impl IntoIterator<Item = SeatLoad>) -> usize {
        (self.cores as f64 / self.cost(seats, Duration::MAX)) as usize
    }
}

fn cores_needed(seats: impl IntoIterator<Item = SeatLoad>, limit: Duration) -> f64 {
    let mut heavy_bots = 0.0;
    let mut light_peaks = Duration::ZERO;
    let mut work = TICK_OVERHEAD;
    let mut wait = Duration::ZERO;
    for seat in seats {
        match seat {
            SeatLoad::Remote(time) => wait = wait.max(time.unwrap_or_default().mean),
            SeatLoad::Local(Some(ThinkTime { mean, peak })) if peak < limit / HEAVY_FRACTION => {
                light_peaks += peak;
                work += mean;
            }
            SeatLoad::Local(_) => heavy_bots += 1.0,
        }
    }
    // Light bots share a core for as long as they can all answer in half the time.
    let needed = heavy_bots + (2 * light_peaks).div_duration_f64(limit).floor();
    let busy_share = work.div_duration_f64(wait.max(work));
    needed.max(busy_share).max(MIN_COST)
}

#[cfg(test)]
mod tests;
