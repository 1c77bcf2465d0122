//! A client as the server knows it. It outlives its connections, which is what lets it resume.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, MutexGuard};
use snake_shared::{
    GameId, Outcome,
    wire::{Answering, ErrorCode, PROTOCOL, ServerMessage, Steer, Welcome, WireError},
};
use tokio::sync::watch;

use super::{
    Client, Outbox, Punctuality, Role, Status,
    seat::{Seating, SessionSeat},
};
use crate::game::{Input, Presence, Seat, now};

/// How long a client that has dropped can come back, and an `end` that it missed is kept.
pub(crate) const RESUME_WINDOW: Duration = Duration::from_secs(60);

pub struct Session {
    role: Role,
    state: Mutex<State>,
    status: watch::Sender<Status>,
}

pub(crate) struct State {
    name: String,
    resume: String,
    pub human: bool,
    pub outbox: Option<Arc<Outbox>>,
    pub seating: Option<Seating>,
    /// Seats that have been handed out for it, in games that are about to start.
    pub reserved: u32,
    pub ready: bool,
    /// Kept since there is no telling whether a write arrived before a connection dropped.
    pub last_end: Option<(Outcome, Instant)>,
    /// The newest game in which it has had a seat.
    pub newest_game: GameId,
    /// Answers and `ready`s that it may send without their counting against the rate limit.
    pub free_messages: u32,
    /// When it last had a connection or a seat.
    pub last_seen: Instant,
    pub punctuality: Punctuality,
}

impl Session {
    pub fn new(name: impl Into<String>, role: Role) -> Arc<Self> {
        let state = State {
            name: name.into(),
            resume: secret(),
            human: role == Role::Human,
            outbox: None,
            seating: None,
            reserved: 0,
            ready: false,
            last_end: None,
            newest_game: GameId(0),
            free_messages: 0,
            last_seen: now(),
            punctuality: Punctuality::default(),
        };
        Arc::new(Self { role, state: Mutex::new(state), status: watch::Sender::default() })
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn name(&self) -> String {
        self.lock().name.clone()
    }

    pub fn status(&self) -> Status {
        *self.status.borrow()
    }

    /// `None` unless it is connected.
    pub fn client(&self) -> Option<Client> {
        let state = self.lock();
        state.outbox.is_some().then(|| Client {
            name: state.name.clone(),
            entrant: self.role != Role::Guest,
            human: state.human,
            playing: state.seating.as_ref().map(|seating| seating.start.game),
            punctuality: state.punctuality,
        })
    }

    /// Follows the status as it changes.
    pub fn follow(&self) -> watch::Receiver<Status> {
        self.status.subscribe()
    }

    /// A seat for one game. It takes the session out of any other game once that game starts.
    /// A session that is not connected counts as dropped, and can still come and take the seat.
    pub fn seat(self: &Arc<Self>) -> Box<dyn Seat> {
        Box::new(SessionSeat::new(self.clone(), None))
    }

    /// Closes its connection with `denied` and voids its `resume`, as when a token is reissued.
    pub fn revoke(&self, reason: &str) {
        let mut state = self.lock();
        state.resume = secret();
        state
            .outbox
            .iter()
            .for_each(|outbox| outbox.refuse(WireError::new(ErrorCode::Denied, reason)));
    }

    pub(crate) fn resume_key(&self) -> String {
        self.lock().resume.clone()
    }

    /// Only a guest chooses its own name.
    pub(crate) fn rename(&self, name: String) {
        if self.role == Role::Guest {
            self.lock().name = name;
        }
    }

    /// Since when it has had neither a connection nor a seat.
    pub(crate) fn idle_since(&self) -> Option<Instant> {
        let state = self.lock();
        (state.outbox.is_none() && state.seating.is_none() && state.reserved == 0)
            .then_some(state.last_seen)
    }

    /// Whether it has no seat, and none is about to be given it.
    pub(crate) fn is_free(&self) -> bool {
        let state = self.lock();
        state.seating.is_none() && state.reserved == 0
    }

    /// Sends a message if there is a connection.
    pub(crate) fn tell(&self, message: &ServerMessage) {
        self.lock().outbox.iter().for_each(|outbox| match message {
            ServerMessage::Error(refusal) => outbox.refuse(refusal.clone()),
            _ => outbox.send(message),
        });
    }

    /// Runs `send` unless the session has a seat, whose messages a spectator's must not mix with.
    pub(crate) fn unless_seated(&self, send: impl FnOnce()) -> bool {
        let state = self.lock();
        state.seating.is_none().then(send).is_some()
    }

    /// Makes `outbox` the one connection, welcomes it, and gives it what it has missed.
    pub(crate) fn attach(
        &self,
        outbox: &Arc<Outbox>,
        human: Option<bool>,
        resuming: bool,
    ) -> Result<(), WireError> {
        if self.role == Role::Automated && human == Some(true) {
            let message = "this is an automated entrant's seat, which a person cannot take";
            return Err(WireError::new(ErrorCode::Denied, message));
        }
        self.update(|state| {
            if let Some(older) = state.outbox.replace(outbox.clone()) {
                older.refuse(WireError::new(
                    ErrorCode::Replaced,
                    "a newer connection has taken this seat",
                ));
            }
            state.ready = false;
            state.human =
                human.unwrap_or(if resuming { state.human } else { self.role == Role::Human });
            let (name, resume) = (state.name.clone(), state.resume.clone());
            outbox.send(&ServerMessage::Welcome(Welcome { protocol: PROTOCOL, name, resume }));
            if let Some(seating) = &mut state.seating {
                seating.newly_back = true;
                outbox.send(&ServerMessage::Start(seating.start.clone()));
                seating.hand.send(Input::Presence(Presence::Back));
            } else if let Some((outcome, at)) = &state.last_end
                && now() - *at <= RESUME_WINDOW
            {
                outbox.send(&ServerMessage::End(outcome.clone()));
            }
        });
        Ok(())
    }

    /// Returns false if a newer connection has already taken over.
    pub(crate) fn detach(&self, outbox: &Arc<Outbox>) -> bool {
        self.update(|state| {
            let current = state.outbox.take_if(|current| Arc::ptr_eq(current, outbox)).is_some();
            if current {
                (state.ready, state.last_seen) = (false, now());
                state
                    .seating
                    .iter()
                    .for_each(|seating| seating.hand.send(Input::Presence(Presence::Dropped)));
            }
            current
        })
    }

    /// Tells its game that it is not coming back.
    pub(crate) fn give_up_for_good(&self) {
        self.lock()
            .seating
            .iter()
            .for_each(|seating| seating.hand.send(Input::Presence(Presence::Gone)));
    }

    /// Notes that it was heard and refused, so that a game's result does not call it silent.
    pub(crate) fn note_refusal(&self) {
        if let Some(seating) = &mut self.lock().seating {
            seating.refused = true;
        }
    }

    /// Passes on a turn, unless it is one to drop.
    pub(crate) fn turn(&self, to: Steer, answering: Option<Answering>) -> Result<(), WireError> {
        let refuse = |message: String| Err(WireError::new(ErrorCode::BadMessage, message));
        let state = &mut *self.lock();
        match (answering, &mut state.seating) {
            (None, _) if self.role == Role::Automated => {
                refuse("a turn from this seat must name the game and tick that it answers".into())
            }
            (Some(Answering { game, .. }), _) if game > state.newest_game => {
                refuse(format!("this client has no snake in game {game}"))
            }
            (None, None) if state.newest_game == GameId(0) => {
                refuse("this client has no snake to turn: send ready first".into())
            }
            (Some(Answering { game, tick }), Some(seating)) if game == seating.start.game => {
                let most_behind = &mut state.punctuality.most_behind;
                *most_behind = seating.behind(tick).max(*most_behind);
                seating.answer(tick, to).or_else(refuse)
            }
            (None, Some(seating)) => {
                seating.press(to);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Gives up the rest of its game, as `ready` and `watch` do, which a living snake cannot.
    /// Returns false if a game is about to start for it, which is what it was waiting for.
    pub(crate) fn stand_up(&self, message: &str) -> Result<bool, WireError> {
        self.update(|state| {
            if let Some(seating) = state.seating.as_ref().filter(|seating| seating.is_playing()) {
                let message = format!(
                    "{message} must wait: this snake is alive in game {}",
                    seating.start.game
                );
                return Err(WireError::new(ErrorCode::BadMessage, message));
            }
            (state.seating, state.last_end, state.ready) = (None, None, false);
            Ok(state.reserved == 0)
        })
    }

    /// Notes that it waits to be called for a game.
    pub(crate) fn mark_ready(&self) {
        self.update(|state| state.ready = true);
    }

    /// Uses up a message that does not count against the rate limit, if one is owed.
    pub(crate) fn spend_free_message(&self) -> bool {
        let mut state = self.lock();
        state.free_messages.checked_sub(1).map(|left| state.free_messages = left).is_some()
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Makes a change that may alter the status.
    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let result = change(&mut state);
        let playing = state.seating.as_ref().map(|seating| seating.start.game);
        let status = Status { connected: state.outbox.is_some(), ready: state.ready, playing };
        self.status.send_if_modified(|old| std::mem::replace(old, status) != status);
        result
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session")
            .field("role", &self.role)
            .field("status", &self.status())
            .finish_non_exhaustive()
    }
}

fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}
