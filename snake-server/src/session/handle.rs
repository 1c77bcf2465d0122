//! A session as its connection and its game share it: the protocol state behind a lock, joined to
//! the client's outbox and the game's inbox.

use std::{sync::Arc, time::Instant};

use parking_lot::{Mutex, MutexGuard};
use snake_shared::{
    Drawing,
    wire::{Answering, ErrorCode, ServerMessage, Steer, WireError},
};
use tokio::sync::watch;

use super::{
    ClientInfo, Outbox, Role, SessionStatus, rate_limit::FreeMessages, state::SessionState,
};
use crate::game::{DrawingRecorder, Inbox, Input, now};

/// A client as the server knows it. It outlives its connections, which is what lets it resume.
pub struct Session {
    role: Role,
    inner: Mutex<Inner>,
    status: watch::Sender<SessionStatus>,
    pub(super) free_messages: FreeMessages,
    pub(super) free_draws: FreeMessages,
}

pub(super) struct Inner {
    pub state: SessionState,
    /// That of its current connection.
    pub outbox: Option<Arc<Outbox>>,
    /// That of the game in which it has a seat.
    pub inbox: Option<Arc<Inbox>>,
    /// That of its seat, if the game keeps drawings.
    pub recorder: Option<Arc<DrawingRecorder>>,
}

impl Session {
    pub fn new(name: impl Into<String>, role: Role) -> Arc<Self> {
        let state = SessionState::new(name.into(), role, new_resume_key(), now());
        Arc::new(Self {
            role,
            inner: Mutex::new(Inner { state, outbox: None, inbox: None, recorder: None }),
            status: watch::Sender::default(),
            free_messages: FreeMessages::default(),
            free_draws: FreeMessages::default(),
        })
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn name(&self) -> String {
        self.lock().state.name.clone()
    }

    pub fn status(&self) -> SessionStatus {
        *self.status.borrow()
    }

    pub fn watch_status(&self) -> watch::Receiver<SessionStatus> {
        self.status.subscribe()
    }

    /// `None` unless it is connected.
    pub fn client_info(&self) -> Option<ClientInfo> {
        self.lock().state.client_info()
    }

    /// Closes its connection with `denied` and voids its `resume`, as when a token is reissued.
    pub fn revoke(&self, reason: &str) {
        let mut inner = self.lock();
        inner.state.resume_key = new_resume_key();
        if let Some(outbox) = &inner.outbox {
            outbox.send_error(WireError::new(ErrorCode::Denied, reason));
        }
    }

    pub(crate) fn resume_key(&self) -> String {
        self.lock().state.resume_key.clone()
    }

    /// Only a guest chooses its own name.
    pub(crate) fn rename(&self, name: String) {
        if self.role == Role::Guest {
            self.lock().state.name = name;
        }
    }

    pub(crate) fn idle_since(&self) -> Option<Instant> {
        self.lock().state.idle_since()
    }

    pub(crate) fn is_free(&self) -> bool {
        self.lock().state.is_free()
    }

    /// Notes that it has asked to be given its next game.
    pub(crate) fn mark_ready(&self) {
        self.update(|inner| inner.state.is_ready = true);
    }

    /// Sends a message if there is a connection.
    pub(crate) fn send(&self, message: &ServerMessage) {
        match (&self.lock().outbox, message) {
            (Some(outbox), ServerMessage::Error(error)) => outbox.send_error(error.clone()),
            (Some(outbox), _) => outbox.send(message),
            (None, _) => {}
        }
    }

    /// Runs `send` unless the session has a seat, so that a spectator's messages never mix with a
    /// player's. Returns whether it ran.
    pub(crate) fn unless_seated(&self, send: impl FnOnce()) -> bool {
        let inner = self.lock();
        inner.state.seat.is_none().then(send).is_some()
    }

    /// Tells its game that it will never answer again.
    pub(crate) fn leave_for_good(&self) {
        self.lock().send_to_game(Input::Left);
    }

    /// Makes `outbox` the session's one connection.
    pub(super) fn connect(
        &self,
        outbox: &Arc<Outbox>,
        human: Option<bool>,
        is_resuming: bool,
        web_port: Option<u16>,
    ) -> Result<(), WireError> {
        self.update(|inner| {
            inner.state.web_port = web_port;
            let messages = inner.state.connect(human, is_resuming, now())?;
            if let Some(older) = inner.outbox.replace(outbox.clone()) {
                let reason = "a newer connection has taken this seat";
                older.send_error(WireError::new(ErrorCode::Replaced, reason));
            }
            messages.iter().for_each(|message| outbox.send(message));
            inner.send_to_game(Input::Resumed);
            Ok(())
        })
    }

    /// Returns false if a newer connection has already replaced this one.
    pub(super) fn disconnect(&self, outbox: &Arc<Outbox>) -> bool {
        self.update(|inner| {
            let was_current = inner.outbox.take_if(|it| Arc::ptr_eq(it, outbox)).is_some();
            if was_current {
                inner.state.disconnect(now());
                inner.send_to_game(Input::Dropped);
            }
            was_current
        })
    }

    pub(super) fn turn(&self, to: Steer, answering: Option<Answering>) -> Result<(), WireError> {
        let inner = self.lock();
        if inner.state.check_turn(answering)? {
            inner.send_to_game(match answering {
                Some(Answering { tick, .. }) => Input::Answer { tick, to },
                None => Input::Press(to),
            });
        }
        Ok(())
    }

    pub(super) fn draw(&self, answering: Answering, drawing: &Drawing) -> Result<(), WireError> {
        let inner = self.lock();
        let is_current = inner.state.check_turn(Some(answering))?;
        let recorder = inner.recorder.clone().filter(|_| is_current);
        // The tick loop takes this lock, and must not wait while the drawing is encoded.
        drop(inner);
        if let Some(recorder) = recorder {
            recorder.draw(answering.tick, drawing);
        }
        Ok(())
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock()
    }

    /// Makes a change that may alter the status.
    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Inner) -> T) -> T {
        let mut inner = self.lock();
        let result = change(&mut inner);
        let status = inner.state.status();
        if status.playing.is_none() {
            inner.inbox = None;
            inner.recorder = None;
        }
        self.status.send_if_modified(|old| std::mem::replace(old, status) != status);
        result
    }
}

impl Inner {
    /// Does nothing if the session has no seat.
    pub fn send_to_game(&self, input: Input) {
        if let (Some(seat), Some(inbox)) = (&self.state.seat, &self.inbox) {
            inbox.send(seat.index, input);
        }
    }
}

fn new_resume_key() -> String {
    format!("{:032x}", rand::random::<u128>())
}
