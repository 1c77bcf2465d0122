//! How much time or work one turn's search may take.

use std::time::{Duration, Instant};

/// More than this gains little, and makes a game with a generous limit drag.
const MAX_SEARCH_TIME: Duration = Duration::from_millis(250);

/// With no deadline, this much work is done, so that the same position gets the same answer.
const UNTIMED_WORK: u64 = 20_000;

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
    pub fn for_turn(time_left: Option<Duration>, tick_time: Option<Duration>) -> Self {
        let Some(left) = time_left else { return Self::of_work(UNTIMED_WORK) };
        let search_time = (left.min(tick_time.unwrap_or(left)) / 2).min(MAX_SEARCH_TIME);
        Self { deadline: Some(Instant::now() + search_time), ..Self::of_work(0) }
    }

    pub fn of_work(work: u64) -> Self {
        Self { deadline: None, work: 0, next_check: work, spent: false, may_stop: false }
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
