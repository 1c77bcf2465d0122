//! A seat that a session's client steers.

use std::sync::Arc;

use snake_shared::{GameId, Outcome, Pit, wire::ServerMessage};

use super::{Role, Session};
use crate::game::{
    Author, DrawingRecorder, Fault, Input, NamedSeat, Punctuality, Seat, SeatStart, SharedSnapshot,
    Silence, TimedAnswer, now,
};

/// When its game starts, it takes the session out of any other game. A session with no connection
/// counts as dropped, and can still connect and take the seat.
pub struct SessionSeat {
    session: Arc<Session>,
    /// `None` until the game starts.
    game: Option<GameId>,
    absent_from: Option<u32>,
    recorder: Option<Arc<DrawingRecorder>>,
}

impl SessionSeat {
    /// Reserves the session at once, so that no other game is given it.
    pub fn new(session: Arc<Session>) -> Self {
        session.update(|inner| {
            inner.state.reserved_seats += 1;
            inner.state.is_ready = false;
        });
        Self { session, game: None, absent_from: None, recorder: None }
    }

    /// The same, under the session's own name.
    pub fn named(session: &Arc<Session>) -> NamedSeat {
        NamedSeat::new(session.name(), Self::new(session.clone()))
    }

    /// The tick from which the client had no connection, if that lasted until its snake's end.
    pub fn absent_from(&self) -> Option<u32> {
        self.absent_from
    }

    /// Shows a tick, unless the client has given the game up. `before_sending` runs only if it has not.
    pub fn show_after(
        &mut self,
        snapshot: &SharedSnapshot<'_>,
        punctuality: Punctuality,
        before_sending: impl FnOnce(),
    ) {
        let mut locked = self.session.lock();
        let inner = &mut *locked;
        let Some(seat) = inner.state.seat_in(snapshot.game()) else { return };
        if seat.is_playing {
            let first_absence = self.absent_from.unwrap_or(seat.shown_tick);
            self.absent_from = inner.outbox.is_none().then_some(first_absence);
        }
        seat.note_shown(snapshot.pit());
        inner.state.punctuality = punctuality;
        self.session.free_messages.grant();
        self.session.free_draws.grant();
        before_sending();
        // The answer can arrive before the write returns, and reading it takes the session's lock.
        if let Some(outbox) = inner.outbox.clone() {
            outbox.send_snapshot_releasing(snapshot, locked);
        }
    }
}

impl Seat for SessionSeat {
    fn is_human(&self) -> bool {
        self.session.lock().state.is_human
    }

    fn author(&self) -> Option<Author> {
        // A name can be in two divisions, and an entrant's drawings belong to the automated one.
        (self.session.role() != Role::Automated).then(|| Author::guest(&self.session.resume_key()))
    }

    fn keep_drawings(&mut self, recorder: Arc<DrawingRecorder>) {
        self.recorder = Some(recorder);
    }

    fn start(&mut self, SeatStart { index, mut message, inbox, .. }: SeatStart) {
        message.drawings = self.recorder.is_some();
        self.game = Some(message.game);
        self.session.free_messages.grant();
        self.session.update(|inner| {
            inner.send_to_game(Input::Left);
            inner.state.start_game(index, message.clone());
            inner.inbox = Some(inbox);
            inner.recorder = self.recorder.take();
            match &inner.outbox {
                Some(outbox) => outbox.send(&ServerMessage::Start(message)),
                None => inner.send_to_game(Input::Dropped),
            }
        });
    }

    fn show(&mut self, snapshot: &SharedSnapshot<'_>, count: Punctuality) -> Option<TimedAnswer> {
        self.show_after(snapshot, count, || ());
        None
    }

    fn set_paused(&mut self, paused: bool) {
        let inner = &mut *self.session.lock();
        let Some(game) = self.game else { return };
        let Some(seat) = inner.state.seat_in(game) else { return };
        seat.is_paused = paused;
        if let Some(outbox) = &inner.outbox {
            outbox.send(&ServerMessage::Pause { game, paused });
        }
    }

    fn void(&mut self, reason: &'static str) {
        let inner = &mut *self.session.lock();
        let Some(game) = self.game.filter(|&game| inner.state.seat_in(game).is_some()) else {
            return;
        };
        let message = inner.state.void.insert(ServerMessage::Void { game, reason: reason.into() });
        if let Some(outbox) = &inner.outbox {
            outbox.send(message);
        }
    }

    fn fault(&mut self, silence: Option<Silence>) -> Option<Fault> {
        let state = &mut self.session.lock().state;
        let reason = match (self.absent_from, silence) {
            (Some(tick), _) => format!("had no connection from tick {tick}"),
            (None, Some(silence)) if !state.is_human => {
                if state.seat_in(self.game?)?.was_refused && silence == Silence::NeverAnswered {
                    "sent no valid answer: its messages were refused, each with the reason".into()
                } else {
                    silence.to_string()
                }
            }
            (None, _) => return None,
        };
        Some(Fault { reason, log: Vec::new() })
    }

    fn end(&mut self, pit: &Pit, outcome: &Outcome) {
        self.session.update(|inner| {
            let seat = inner.state.end_game(outcome.game, Some(outcome), now());
            let (Some(seat), Some(outbox)) = (seat, &inner.outbox) else { return };
            // It came back while the game was being stored, when no tick was left to show it.
            if seat.needs_snapshot {
                outbox.send_snapshot(&SharedSnapshot::new(outcome.game, pit, now(), None));
            }
            outbox.send(&ServerMessage::End(outcome.clone()));
        });
    }
}

impl Drop for SessionSeat {
    fn drop(&mut self) {
        self.session.update(|inner| match self.game {
            Some(game) => _ = inner.state.end_game(game, None, now()),
            None => inner.state.reserved_seats -= 1,
        });
    }
}
