//! How much time or work one turn's search may take.

use std::time::{Duration, Instant};

/// The most that one turn may take.
#[derive(Clone, Copy)]
pub struct Limit {
    /// More than this gains little, and makes a game with a generous deadline drag.
    time: Duration,
    /// With no deadline, this much work is done, so that the same position gets the same answer.
    untimed_work: u64,
}

impl Limit {
    pub const DEFAULT: Self = Self { time: Duration::from_millis(250), untimed_work: 20_000 };
    /// Against rivals under `score`, where a game has several times as many ticks.
    pub const SCORE: Self = Self { time: Duration::from_millis(5), untimed_work: 8_000 };
}

/// The work done between two readings of the clock: some tens of microseconds.
const WORK_BETWEEN_CHECKS: u64 = 128;

/// A limit on one search. One unit of work is one position searched on the smallest bitboard.
#[derive(Clone)]
pub struct Budget {
    deadline: Option<Instant>,
    work: u64,
    next_check: u64,
    spent: bool,
    /// False until the first, shallowest search has given an answer.
    may_stop: bool,
}

impl Budget {
    /// Half of the time is kept back, for the network and for a busy machine. The countdown,
    /// which tick 0's `time_left` includes, is not used.
    pub fn for_turn(
        time_left: Option<Duration>,
        tick_time: Option<Duration>,
        limit: Limit,
    ) -> Self {
        let Some(left) = time_left else { return Self::of_work(limit.untimed_work) };
        let search_time = (left.min(tick_time.unwrap_or(left)) / 2).min(limit.time);
        Self { deadline: Some(Instant::now() + search_time), ..Self::of_work(0) }
    }

    pub fn of_work(work: u64) -> Self {
        Self { deadline: None, work: 0, next_check: work, spent: false, may_stop: false }
    }

    /// Half of a budget that has not been used yet.
    pub fn half(&self) -> Self {
        let now = Instant::now();
        let deadline = self.deadline.map(|end| now + end.saturating_duration_since(now) / 2);
        Self { deadline, ..Self::of_work(self.next_check / 2) }
    }

    #[inline]
    pub fn charge(&mut self, work: u64) {
        self.work += work;
        if self.work >= self.next_check {
            self.next_check = self.work + WORK_BETWEEN_CHECKS;
            self.spent = self.deadline.is_none_or(|deadline| Instant::now() >= deadline);
        }
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.spent && self.may_stop
    }

    pub fn allow_stopping(&mut self) {
        self.may_stop = true;
    }

    pub fn work(&self) -> u64 {
        self.work
    }
}
