//! One client's protocol state: what it may send now, and what it is owed.
//!
//! There is no I/O here. Methods are told the time, and return the messages to send.

use std::time::{Duration, Instant};

use snake_shared::{
    GameId, Outcome, Pit,
    wire::{
        Answering, DRAW_FEATURE, ErrorCode, PROTOCOL, ServerMessage, Start, Welcome, WireError,
    },
};

use super::{ClientInfo, Role, SessionStatus};
use crate::game::Punctuality;

/// How long a client that has dropped can come back, and an `end` that it missed is kept.
pub(crate) const RESUME_WINDOW: Duration = Duration::from_secs(60);

pub(super) struct SessionState {
    role: Role,
    pub name: String,
    pub resume_key: String,
    /// What its `welcome` gives as the port of the web pages.
    pub web_port: Option<u16>,
    pub is_human: bool,
    is_connected: bool,
    /// It has asked to be given its next game.
    pub is_ready: bool,
    pub seat: Option<SeatState>,
    /// Its seats in games that are about to start.
    pub reserved_seats: u32,
    /// Kept because the server cannot tell whether it arrived before a connection dropped.
    last_end: Option<(Outcome, Instant)>,
    /// The `void` of the game that it is in, or else of the one in `last_end`.
    pub void: Option<ServerMessage>,
    /// The newest game in which it has had a seat.
    newest_game: GameId,
    /// When it last had a connection or a seat.
    last_seen: Instant,
    /// The referee's count for its latest game.
    pub punctuality: Punctuality,
}

/// The client's place in a running game.
pub(super) struct SeatState {
    pub index: usize,
    start: Start,
    /// The newest tick that it has been sent.
    pub shown_tick: u32,
    /// Whether its snake is alive in a game that is not over.
    pub is_playing: bool,
    pub is_paused: bool,
    /// Its connection is new, and has had no snapshot yet.
    pub needs_snapshot: bool,
    /// Whether any of its messages was refused during this game.
    pub was_refused: bool,
}

impl SessionState {
    pub fn new(name: String, role: Role, resume_key: String, now: Instant) -> Self {
        Self {
            role,
            name,
            resume_key,
            web_port: None,
            is_human: role == Role::Human,
            is_connected: false,
            is_ready: false,
            seat: None,
            reserved_seats: 0,
            last_end: None,
            void: None,
            newest_game: GameId(0),
            last_seen: now,
            punctuality: Punctuality::default(),
        }
    }

    pub fn status(&self) -> SessionStatus {
        let playing = self.seat.as_ref().map(|seat| seat.start.game);
        SessionStatus { connected: self.is_connected, ready: self.is_ready, playing }
    }

    /// `None` unless it is connected.
    pub fn client_info(&self) -> Option<ClientInfo> {
        self.is_connected.then(|| ClientInfo {
            name: self.name.clone(),
            entrant: self.role != Role::Guest,
            human: self.is_human,
            playing: self.status().playing,
            punctuality: self.punctuality,
        })
    }

    /// Whether it has no seat, and is not about to be given one.
    pub fn is_free(&self) -> bool {
        self.seat.is_none() && self.reserved_seats == 0
    }

    /// Since when it has had neither a connection nor a seat.
    pub fn idle_since(&self) -> Option<Instant> {
        (!self.is_connected && self.is_free()).then_some(self.last_seen)
    }

    /// Accepts a new connection. Returns its `welcome`, and what it has missed.
    pub fn connect(
        &mut self,
        human: Option<bool>,
        is_resuming: bool,
        now: Instant,
    ) -> Result<Vec<ServerMessage>, WireError> {
        if self.role == Role::Automated && human == Some(true) {
            let message = "this is an automated entrant's seat, which a person cannot take";
            return Err(WireError::new(ErrorCode::Denied, message));
        }
        let was_human = if is_resuming { self.is_human } else { self.role == Role::Human };
        self.is_human = human.unwrap_or(was_human);
        self.is_connected = true;
        self.is_ready = false;
        let resume = self.resume_key.clone();
        let features = vec![DRAW_FEATURE.into()];
        let welcome = Welcome {
            protocol: PROTOCOL,
            name: self.name.clone(),
            resume,
            features,
            web_port: self.web_port,
        };
        let mut messages = vec![ServerMessage::Welcome(welcome)];
        if let Some(seat) = &mut self.seat {
            seat.needs_snapshot = true;
            messages.push(ServerMessage::Start(seat.start.clone()));
            if seat.is_paused {
                messages.push(ServerMessage::Pause { game: seat.start.game, paused: true });
            }
            messages.extend(self.void.clone());
        } else if let Some((outcome, ended)) = &self.last_end
            && now - *ended <= RESUME_WINDOW
        {
            messages.extend(self.void.clone());
            messages.push(ServerMessage::End(outcome.clone()));
        }
        Ok(messages)
    }

    pub fn disconnect(&mut self, now: Instant) {
        self.is_connected = false;
        self.is_ready = false;
        self.last_seen = now;
    }

    /// Checks the game and tick that a turn names. Returns whether it is for the client's current
    /// game. Whether it counts there is for the referee to decide.
    pub fn check_turn(&self, answering: Option<Answering>) -> Result<bool, WireError> {
        let reason = match (answering, &self.seat) {
            (None, _) if self.role == Role::Automated => {
                "a turn from this seat must name the game and tick that it answers".into()
            }
            (None, None) if self.newest_game == GameId(0) => {
                "this client has no snake to turn: send ready first".into()
            }
            (None, seat) => return Ok(seat.is_some()),
            (Some(Answering { game, .. }), _) if game > self.newest_game => {
                format!("this client has no snake in game {game}")
            }
            (Some(Answering { game, tick }), Some(seat)) if game == seat.start.game => {
                if tick <= seat.shown_tick {
                    return Ok(true);
                }
                format!("tick {tick} is in the future: the newest is {}", seat.shown_tick)
            }
            (Some(_), _) => return Ok(false),
        };
        Err(WireError::new(ErrorCode::BadMessage, reason))
    }

    /// Gives up the rest of its game because it sent `message`, which a living snake may not do.
    /// Returns false if a game is about to start for it, in which case the message is ignored.
    pub fn give_up_game(&mut self, message: &str) -> Result<bool, WireError> {
        if let Some(seat) = self.seat.as_ref().filter(|seat| seat.is_playing) {
            let reason =
                format!("{message} must wait: this snake is alive in game {}", seat.start.game);
            return Err(WireError::new(ErrorCode::BadMessage, reason));
        }
        self.seat = None;
        self.last_end = None;
        self.is_ready = false;
        Ok(self.reserved_seats == 0)
    }

    /// Takes a reserved seat, in place of any that it has.
    pub fn start_game(&mut self, index: usize, start: Start) {
        self.reserved_seats -= 1;
        self.newest_game = self.newest_game.max(start.game);
        self.last_end = None;
        self.void = None;
        self.is_ready = false;
        self.punctuality = Punctuality::default();
        self.seat = Some(SeatState {
            index,
            start,
            shown_tick: 0,
            is_playing: true,
            is_paused: false,
            needs_snapshot: false,
            was_refused: false,
        });
    }

    /// `None` if it has given that game up.
    pub fn seat_in(&mut self, game: GameId) -> Option<&mut SeatState> {
        self.seat.as_mut().filter(|seat| seat.start.game == game)
    }

    /// Leaves `game`, if it is still in it, and remembers the outcome if there is one.
    pub fn end_game(
        &mut self,
        game: GameId,
        outcome: Option<&Outcome>,
        now: Instant,
    ) -> Option<SeatState> {
        let seat = self.seat.take_if(|seat| seat.start.game == game)?;
        self.last_seen = now;
        self.last_end = outcome.map(|outcome| (outcome.clone(), now));
        Some(seat)
    }
}

impl SeatState {
    pub fn note_shown(&mut self, pit: &Pit) {
        self.shown_tick = pit.tick();
        self.needs_snapshot = false;
        self.is_playing = pit.snake(self.index + 1).is_alive() && !pit.is_over();
    }
}

#[cfg(test)]
mod tests;
