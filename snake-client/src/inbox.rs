//! The bounded queue of events from the receiving thread to the playing thread.

use std::{
    collections::VecDeque,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use snake_shared::wire::ServerMessage;

use crate::{Error, Notice};

/// With this many events unread, the receiver stops reading until the player catches up.
const CAPACITY: usize = 256;

#[derive(Debug)]
pub(crate) enum Event {
    /// A message and when it arrived.
    Message(ServerMessage, Instant),
    Notice(Notice),
}

#[derive(Debug, Default)]
pub(crate) struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    events: VecDeque<Event>,
    /// Why nothing more will come.
    closed: Option<Error>,
}

impl Inbox {
    /// Adds events that arrived together. A snapshot replaces an unread one just before it, which
    /// is never a game's last: `end` or the next `start` follows that.
    pub fn deliver(&self, events: impl IntoIterator<Item = Event>) {
        let full = |state: &mut State| state.events.len() >= CAPACITY && state.closed.is_none();
        let mut state =
            self.changed.wait_while(self.lock(), full).unwrap_or_else(PoisonError::into_inner);
        if state.closed.is_some() {
            return;
        }
        for event in events {
            if event.is_snapshot() && state.events.back().is_some_and(Event::is_snapshot) {
                state.events.pop_back();
            }
            state.events.push_back(event);
        }
        drop(state);
        self.changed.notify_all();
    }

    /// Waits for the next event. What came before a failure is still handed over.
    pub fn take(&self) -> Result<Event, Error> {
        let mut state = self.lock();
        loop {
            if state.events.len() >= CAPACITY {
                self.changed.notify_all();
            }
            match (state.events.pop_front(), &state.closed) {
                (Some(event), _) => return Ok(event),
                (None, Some(error)) => return Err(error.clone()),
                (None, None) => {
                    state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner)
                }
            }
        }
    }

    /// If it is closed twice, the first reason is kept.
    pub fn close(&self, reason: Error) {
        self.lock().closed.get_or_insert(reason);
        self.changed.notify_all();
    }

    pub fn is_closed(&self) -> bool {
        self.lock().closed.is_some()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Event {
    fn is_snapshot(&self) -> bool {
        matches!(self, Self::Message(ServerMessage::Snapshot(_), _))
    }
}
