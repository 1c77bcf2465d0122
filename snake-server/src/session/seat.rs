//! A seat steered by a [`Session`], over a socket or a child process's pipes.

use std::sync::Arc;

use snake_shared::{
    GameId, Outcome, Pit,
    wire::{ServerMessage, Start, Steer},
};

use super::{Session, shared::State};
use crate::bots::process::Vitals;
use crate::game::{Fault, Hand, Input, Presence, Reply, Seat, SeatStart, SharedSnapshot, now};

/// How many snapshots a client may leave unanswered and still answer later for free.
const MOST_FREE_MESSAGES: u32 = 1024;
/// A player that leaves this many of its last ticks unanswered has stopped, and is not just late.
const SILENT_TICKS: u32 = 3;

/// A session's side of its seat.
pub(crate) struct Seating {
    pub start: Start,
    pub hand: Hand,
    /// The newest tick sent.
    shown: u32,
    /// The newest tick that its snake was asked to answer.
    asked: u32,
    /// The newest tick that it has answered, in time or not.
    answered: Option<u32>,
    /// The newest tick that had been sent when its last answer came.
    heard_at: u32,
    pressed: bool,
    /// Its connection is new, and has had no snapshot yet.
    pub newly_back: bool,
    /// Whether a message of its was refused during this game.
    pub refused: bool,
    playing: bool,
}

impl Seating {
    /// Whether its snake is alive in a game that is not over.
    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// Passes on only the first answer to the newest tick, so a flood never reaches the game.
    pub fn answer(&mut self, tick: u32, to: Steer) -> Result<(), String> {
        if tick > self.shown {
            return Err(format!("tick {tick} is in the future: the newest is {}", self.shown));
        }
        if self.playing && tick == self.shown && self.answered < Some(tick) {
            self.hand.send(Input::Answer { tick, to });
        }
        (self.answered, self.heard_at) = (self.answered.max(Some(tick)), self.shown);
        Ok(())
    }

    /// By how many ticks a first answer to `tick` is too late.
    pub fn behind(&self, tick: u32) -> u32 {
        if self.answered < Some(tick) { self.shown.saturating_sub(tick) } else { 0 }
    }

    pub fn press(&mut self, to: Steer) {
        self.pressed = true;
        if self.playing {
            self.hand.send(Input::Press(to));
        }
    }

    fn silence(&self) -> Option<String> {
        match self.answered {
            _ if self.pressed => None,
            None if self.refused => {
                Some("sent no valid answer: its messages were refused, each with the reason".into())
            }
            None => Some("never answered: does it flush its output after each line?".into()),
            Some(tick) if tick + SILENT_TICKS > self.asked => None,
            Some(tick) if self.heard_at >= tick + SILENT_TICKS => Some(format!(
                "fell {} ticks behind: it must think faster, and answer only the newest snapshot",
                self.heard_at - tick
            )),
            Some(tick) => Some(format!("stopped answering at tick {}", tick + 1)),
        }
    }
}

pub(crate) struct SessionSeat {
    session: Arc<Session>,
    /// For a child process.
    vitals: Option<Arc<Vitals>>,
    /// `None` until the game starts.
    game: Option<GameId>,
    id: usize,
    /// The first tick of those, up to its snake's last, on which it had no connection.
    absent_from: Option<u32>,
}

impl SessionSeat {
    pub fn new(session: Arc<Session>, vitals: Option<Arc<Vitals>>) -> Self {
        session.update(|state| (state.reserved, state.ready) = (state.reserved + 1, false));
        Self { session, vitals, game: None, id: 0, absent_from: None }
    }

    /// `None` if the session has given this game up.
    fn seating<'a>(&self, state: &'a mut State) -> Option<&'a mut Seating> {
        state.seating.as_mut().filter(|seating| Some(seating.start.game) == self.game)
    }

    /// Frees the session, if it is still in this game, and does `then`.
    fn leave(&self, then: impl FnOnce(&mut State, Seating)) {
        self.session.update(|state| {
            if let Some(seating) = state.seating.take_if(|it| Some(it.start.game) == self.game) {
                state.last_seen = now();
                then(state, seating);
            }
        });
    }
}

impl Seat for SessionSeat {
    fn is_human(&self) -> bool {
        self.session.lock().human
    }

    fn sit(&mut self, SeatStart { start, hand, .. }: SeatStart) {
        (self.game, self.id) = (Some(start.game), start.you.unwrap_or_default());
        self.session.update(|state| {
            state.reserved -= 1;
            state.free_messages += 1;
            state.newest_game = state.newest_game.max(start.game);
            (state.last_end, state.ready) = (None, false);
            state.punctuality = Default::default();
            match &state.outbox {
                Some(outbox) => outbox.send(&ServerMessage::Start(start.clone())),
                None if self.vitals.is_some() => hand.send(Input::Presence(Presence::Gone)),
                None => hand.send(Input::Presence(Presence::Dropped)),
            }
            let seating = Seating {
                start,
                hand,
                shown: 0,
                asked: 0,
                answered: None,
                heard_at: 0,
                pressed: false,
                newly_back: false,
                refused: false,
                playing: true,
            };
            if let Some(left) = state.seating.replace(seating) {
                left.hand.send(Input::Presence(Presence::Gone));
            }
        });
    }

    fn show(&mut self, scene: &SharedSnapshot<'_>) -> Option<Reply> {
        let (pit, state) = (scene.pit(), &mut *self.session.lock());
        let connected = state.outbox.is_some();
        let seating = self.seating(state)?;
        if seating.playing {
            self.absent_from = (!connected).then(|| self.absent_from.unwrap_or(seating.shown));
        }
        let (asked, late) =
            (seating.playing && pit.tick() > seating.shown, seating.answered < Some(seating.shown));
        (seating.shown, seating.newly_back) = (pit.tick(), false);
        seating.playing = pit.snake(self.id).is_alive() && !pit.is_over();
        if seating.playing {
            seating.asked = pit.tick();
        }
        if let Some(vitals) = &self.vitals {
            vitals.log.mark(seating.start.game, pit.tick());
        }
        if asked && !state.human {
            state.punctuality.ticks += 1;
            state.punctuality.late += u32::from(late);
        }
        state.free_messages = (state.free_messages + 1).min(MOST_FREE_MESSAGES);
        state.outbox.as_ref()?.show(scene);
        None
    }

    fn trouble(&mut self) -> Option<Fault> {
        let state = &mut *self.session.lock();
        let human = state.human;
        let fault = match (self.absent_from, &self.vitals) {
            (Some(tick), Some(vitals)) => vitals.ending(tick),
            (Some(tick), None) => format!("had no connection from tick {tick}"),
            (None, _) => self.seating(state).filter(|_| !human)?.silence()?,
        };
        let log = self.vitals.as_ref().map(|vitals| vitals.blame()).unwrap_or_default();
        Some(Fault { fault, log })
    }

    fn end(&mut self, pit: &Pit, outcome: &Outcome) {
        self.leave(|state, seating| {
            if let Some(outbox) = &state.outbox {
                // It came back while the game was being stored, when no tick is left to show it one.
                if seating.newly_back {
                    outbox.show(&SharedSnapshot::new(outcome.game, pit, now(), None));
                }
                outbox.send(&ServerMessage::End(outcome.clone()));
            }
            state.last_end = Some((outcome.clone(), now()));
        });
    }
}

impl Drop for SessionSeat {
    fn drop(&mut self) {
        match self.game {
            Some(_) => self.leave(|_, _| ()),
            None => self.session.lock().reserved -= 1,
        }
    }
}
