//! How an arena's casual games are played, and how much it takes on.

use std::time::Duration;

use snake_bot::Strategy;
use snake_shared::{
    Rules, Seed,
    wire::{Level, Pace},
};

use crate::game::{Clock, Timing};

#[derive(Clone, Debug)]
pub struct Settings {
    /// They must have been checked for `players` snakes.
    pub rules: Rules,
    pub timing: Timing,
    /// A pit starts when this many are ready.
    pub players: usize,
    /// A pit that is not full starts this long after its first player joined.
    pub wait: Duration,
    pub house: House,
    /// Every casual game's seed is derived from this one.
    pub seed: Seed,
    pub limits: Limits,
    pub clock: Clock,
    /// The port of the web pages, if there are any.
    pub web_port: Option<u16>,
    /// The stored name of the contest whose entrants may play here too.
    pub contest: Option<String>,
}

/// What fills the empty seats, as the host's `--house` gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum House {
    /// The host did not say.
    Default,
    Bot(Strategy),
    /// Empty seats are left out, whatever level the players choose.
    None,
}

impl House {
    /// The bot for a game whose players chose `level`.
    pub fn bot(self, level: Option<Level>) -> Option<Strategy> {
        match (self, level) {
            (Self::None, _) => None,
            (Self::Bot(bot), None) => Some(bot),
            (_, Some(Level::Easy)) => Some(Strategy::Greedy),
            (_, Some(Level::Normal)) => Some(Strategy::Cautious),
            (_, Some(Level::Hard)) | (Self::Default, None) => Some(Strategy::Pathfinder),
        }
    }
}

/// The caps beyond which a newcomer is told `full`. Entrants are not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub connections: usize,
    /// From one address other than loopback.
    pub connections_per_address: usize,
    /// Connections over a cap that may wait for their hello, in case they are entrants.
    pub overflow: usize,
    /// Casual games at once.
    pub games: usize,
}

impl Limits {
    pub const DEFAULT: Self =
        Self { connections: 10_000, connections_per_address: 256, overflow: 256, games: 2_000 };
}

/// What `snake-server` does with no flags, with a fresh secret seed.
impl Default for Settings {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            timing: Timing {
                pace: Pace::Fixed,
                tick_ms: 100,
                min_tick_ms: 0,
                countdown: Duration::from_secs(3),
                is_solo: false,
            },
            players: 4,
            wait: Duration::from_secs(5),
            house: House::Default,
            seed: Seed(rand::random()),
            limits: Limits::DEFAULT,
            clock: Clock::Precise,
            web_port: None,
            contest: None,
        }
    }
}
