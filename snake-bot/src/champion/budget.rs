//! How much thought one turn may take.

use std::time::{Duration, Instant};

/// More than this gains little, and makes a game with a generous limit drag.
const LONGEST_THOUGHT: Duration = Duration::from_millis(250);

/// With no deadline, this much work is done, so that the same position gets the same answer.
const UNTIMED_WORK: u64 = 20_000;

/// The work between two looks at the clock: some tens of microseconds.
const WORK_BETWEEN_LOOKS: u64 = 128;

/// Work is counted in positions on the smallest kind of board.
pub struct Budget {
    deadline: Option<Instant>,
    work: u64,
    next_look: u64,
    spent: bool,
    /// False until the first, shallowest search has given an answer.
    may_stop: bool,
}

impl Budget {
    /// Half of the time is kept back, for the network and for a busy machine. The countdown,
    /// which tick 0's `time_left` includes, is not used.
    pub fn for_turn(time_left: Option<Duration>, tick_time: Option<Duration>) -> Self {
        let Some(left) = time_left else { return Self::of_work(UNTIMED_WORK) };
        let thought = (left.min(tick_time.unwrap_or(left)) / 2).min(LONGEST_THOUGHT);
        Self { deadline: Some(Instant::now() + thought), ..Self::of_work(0) }
    }

    pub fn of_work(work: u64) -> Self {
        Self { deadline: None, work: 0, next_look: work, spent: false, may_stop: false }
    }

    #[inline]
    pub fn charge(&mut self, work: u64) {
        self.work += work;
        if self.work >= self.next_look {
            self.next_look = self.work + WORK_BETWEEN_LOOKS;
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
