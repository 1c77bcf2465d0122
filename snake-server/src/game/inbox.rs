//! The queue of everything that other tasks send to a game's tick loop. Sending never waits.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Instant,
};

use parking_lot::Mutex;
use snake_shared::{MAX_SNAKES, wire::Steer};
use tokio::sync::Notify;

use super::now;

/// The inputs from one seat that may wait at once. More could not all be played anyway.
const MAX_WAITING_PER_SEAT: usize = 16;
const _: () = assert!(MAX_SNAKES <= u64::BITS as usize, "a set of seats is one bit for each");

/// What a seat can tell the referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A turn that answers the snapshot of `tick`.
    Answer { tick: u32, to: Steer },
    /// A turn that names no tick, as a person's key press does.
    Press(Steer),
    /// The player's connection has dropped, and it may resume.
    Dropped,
    /// The player has taken its seat back.
    Resumed,
    /// The player will never answer again.
    Left,
}

/// What the host and spectators have asked for. A request replaces an earlier one of its kind.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Requests {
    pub paused: Option<bool>,
    /// The reason that the game does not count.
    pub void: Option<&'static str>,
    pub cancel: bool,
    pub new_spectator: bool,
}

/// Everything that has arrived since the inbox was last emptied.
#[derive(Debug, Default)]
pub struct Pending {
    /// The seat's index, its input, and when that arrived.
    pub inputs: Vec<(usize, Input, Instant)>,
    pub(super) requests: Requests,
}

#[derive(Debug, Default)]
pub struct Inbox {
    state: Mutex<State>,
    /// Lets the loop skip the lock when nothing has arrived.
    has_pending: AtomicBool,
    wake: Notify,
}

#[derive(Debug, Default)]
struct State {
    pending: Pending,
    /// The seats that must all answer before an answer wakes the loop. With `None`, none wakes it.
    awaited_seats: Option<u64>,
}

impl Input {
    fn answered_tick(self) -> Option<u32> {
        if let Self::Answer { tick, .. } = self { Some(tick) } else { None }
    }

    fn is_turn(self) -> bool {
        matches!(self, Self::Answer { .. } | Self::Press(_))
    }
}

impl Inbox {
    pub fn send(&self, seat: usize, input: Input) {
        let arrived = now();
        let mut state = self.state.lock();
        if !state.pending.make_room(seat, input) {
            return;
        }
        state.pending.inputs.push((seat, input, arrived));
        self.has_pending.store(true, Ordering::Release);
        let wakes = match (input, &mut state.awaited_seats) {
            (Input::Answer { .. }, None) => false,
            (Input::Answer { .. }, Some(awaited)) => {
                *awaited &= !(1 << seat);
                *awaited == 0
            }
            _ => true,
        };
        drop(state);
        if wakes {
            self.wake.notify_one();
        }
    }

    pub(super) fn request(&self, change: impl FnOnce(&mut Requests)) {
        let mut state = self.state.lock();
        change(&mut state.pending.requests);
        self.has_pending.store(true, Ordering::Release);
        drop(state);
        self.wake.notify_one();
    }

    /// Resolves once the game has been cancelled or made void. It takes nothing out.
    pub(super) async fn stop_requested(&self) {
        loop {
            let Requests { cancel, void, .. } = self.state.lock().pending.requests;
            if cancel || void.is_some() {
                return;
            }
            self.wake.notified().await;
        }
    }

    /// Swaps what has arrived with `empty`, so both buffers are reused. Returns false if nothing has.
    #[inline]
    pub fn take(&self, empty: &mut Pending) -> bool {
        let has_pending = self.has_pending.load(Ordering::Acquire);
        if has_pending {
            let mut state = self.state.lock();
            self.has_pending.store(false, Ordering::Release);
            state.awaited_seats = None;
            std::mem::swap(&mut state.pending, empty);
        }
        has_pending
    }

    /// Resolves when anything but an answer arrives, or once every seat in `awaited_seats` has
    /// answered. Bit 0 is the first seat. It may also resolve early. It is safe to use in `select!`.
    pub async fn wait(&self, awaited_seats: Option<u64>) {
        if let Some(seats) = awaited_seats {
            let mut state = self.state.lock();
            let inputs = &state.pending.inputs;
            let missing = inputs.iter().fold(seats, |seats, (seat, ..)| seats & !(1 << seat));
            if missing == 0 && !inputs.is_empty() {
                return;
            }
            state.awaited_seats = Some(missing);
        }
        self.wake.notified().await;
    }
}

impl Pending {
    /// Keeps a seat's inputs within their limit. Returns false if `input` must be dropped instead.
    fn make_room(&mut self, seat: usize, input: Input) -> bool {
        if !input.is_turn() {
            // Only the latest state of a connection matters.
            self.inputs.retain(|&(other, waiting, _)| other != seat || waiting.is_turn());
            return true;
        }
        let from_seat = || self.inputs.iter().enumerate().filter(|(_, entry)| entry.0 == seat);
        if self.inputs.len() < MAX_WAITING_PER_SEAT || from_seat().count() < MAX_WAITING_PER_SEAT {
            return true;
        }
        // Answers to earlier ticks must not keep a newer answer out.
        let is_older = |waiting: Input| {
            waiting.answered_tick().is_some() && waiting.answered_tick() < input.answered_tick()
        };
        let older = from_seat().find(|(_, entry)| is_older(entry.1)).map(|(index, _)| index);
        older.map(|index| self.inputs.remove(index)).is_some()
    }
}

#[cfg(test)]
mod tests;
