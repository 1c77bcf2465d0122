//! What one player has asked of its snake, and whether it is there to ask.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use snake_shared::{Direction, wire::Steer};

/// Two make a U-turn. More would feel like lag.
const MOST_PRESSES: usize = 2;
/// How long lockstep waits for a dropped connection.
const DROP_PATIENCE: Duration = Duration::from_secs(10);

/// What a seat can tell the referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A turn that answers the snapshot of `tick`.
    Answer {
        tick: u32,
        to: Steer,
    },
    Press(Steer),
    Presence(Presence),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It has taken its seat back.
    Back,
    /// Its connection has dropped, and it may resume.
    Dropped,
    /// It will never answer again.
    Gone,
}

#[derive(Debug)]
pub(super) struct Steering {
    pub human: bool,
    answer: Option<Direction>,
    /// Headings, so that each press means what it did when it was made.
    presses: VecDeque<Direction>,
    /// When lockstep stops waiting for an absent player.
    awaited_until: Option<Instant>,
}

impl Steering {
    pub fn new(human: bool) -> Self {
        Self { human, answer: None, presses: VecDeque::new(), awaited_until: None }
    }

    /// Returns whether this was the first answer, which is the one that counts.
    pub fn answer(&mut self, heading: Direction) -> bool {
        let first = self.answer.is_none();
        if first {
            self.answer = Some(heading);
            self.presses.clear();
        }
        first
    }

    pub fn press(&mut self, to: Steer, heading: Direction) {
        let leads_to = self.presses.back().copied().or(self.answer).unwrap_or(heading);
        let wanted = to.applied_to(leads_to);
        if wanted != leads_to && wanted != leads_to.opposite() && self.presses.len() < MOST_PRESSES
        {
            self.presses.push_back(wanted);
        }
    }

    pub fn set_presence(&mut self, presence: Presence, now: Instant) {
        self.awaited_until = match presence {
            Presence::Back => None,
            Presence::Dropped => Some(now + DROP_PATIENCE),
            Presence::Gone => Some(now),
        };
        if presence == Presence::Back {
            self.presses.clear();
        }
    }

    pub fn has_chosen(&self) -> bool {
        self.answer.is_some() || !self.presses.is_empty()
    }

    /// The earlier of `deadline` and the end of the wait for an absent player. `None` is never.
    pub fn awaited_until(&self, deadline: Option<Instant>) -> Option<Instant> {
        self.awaited_until.into_iter().chain(deadline).min()
    }

    pub fn is_late(&self) -> bool {
        self.answer.is_none() && !self.human
    }

    /// The heading chosen for this tick, if any.
    pub fn take(&mut self) -> Option<Direction> {
        self.answer.take().or_else(|| self.presses.pop_front())
    }
}
