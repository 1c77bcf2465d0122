//! What the scheduler knows of one bot.

use std::time::{Duration, Instant};

use super::FaultHistory;
use crate::play::{SeatLoad, ThinkTime};

/// How long a bot that connects is expected to take to ask for its next game.
pub(super) const READY_DELAY: Duration = Duration::from_secs(1);
/// A bot whose think time is still unknown after this much of a game is assumed to be slow.
const ASSUME_SLOW_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Availability {
    /// It can always play, and in several games at once.
    #[default]
    HostRun,
    Ready,
    /// Connected, but not asking for a game.
    Busy,
    Away,
    /// It has not passed the ladder's qualification.
    Unqualified,
}

#[derive(Clone, Debug, Default)]
pub struct PlayerState {
    pub rating: f64,
    pub is_provisional: bool,
    pub availability: Availability,
    pub think_time: Option<ThinkTime>,
    pub faults: FaultHistory,
    /// Its games in this season, raised if it falls too far behind. The lowest count plays next.
    pub game_count: u64,
    pub(super) games_running: u32,
    pub(super) last_start: Option<Instant>,
    /// When its last game ended, and how long that game took.
    pub(super) last_game: Option<(Instant, Duration)>,
}

impl PlayerState {
    pub fn new(game_count: u64, think_time: Option<ThinkTime>) -> Self {
        Self { game_count, think_time, ..Self::default() }
    }

    /// Whether it is playing, could play now, or could in a moment.
    pub fn is_active(&self, now: Instant) -> bool {
        let just_played = self.last_game.is_some_and(|(ended, _)| now - ended < READY_DELAY);
        !self.faults.is_suspended(now)
            && match self.availability {
                Availability::HostRun | Availability::Ready => true,
                Availability::Busy => self.games_running > 0 || just_played,
                Availability::Away | Availability::Unqualified => false,
            }
    }

    pub fn is_host_run(&self) -> bool {
        self.availability == Availability::HostRun
    }

    /// A bot that has not been timed, or is on trial after a suspension, has one game at a time.
    pub(super) fn is_free(&self, now: Instant) -> bool {
        let is_proven = self.think_time.is_some() && self.faults.suspension(now).is_none();
        matches!(self.availability, Availability::HostRun | Availability::Ready)
            && !self.faults.is_suspended(now)
            && (self.games_running == 0 || is_proven)
    }

    pub(super) fn is_slow(&self, threshold: Duration, now: Instant) -> bool {
        let is_overdue = |start| self.games_running > 0 && now - start > ASSUME_SLOW_AFTER;
        self.think_time
            .map_or(self.last_start.is_some_and(is_overdue), |time| time.mean > threshold)
    }

    pub(super) fn load(&self) -> SeatLoad {
        match self.availability {
            Availability::HostRun => SeatLoad::Local(self.think_time),
            _ => SeatLoad::Remote(self.think_time),
        }
    }
}
