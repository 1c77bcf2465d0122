//! What others may know of a [`Session`](super::Session).

use serde::Serialize;
use snake_shared::GameId;

/// What a session is to the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Guest,
    /// An entrant in a human division. Its name is the host's to give.
    Human,
    /// An entrant or a host-run bot. It refuses `human` clients and key presses.
    Automated,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub connected: bool,
    /// It has asked to be called for its next game.
    pub ready: bool,
    /// The game in which it has a seat.
    pub playing: Option<GameId>,
}

/// How promptly a program has answered in its latest game. A person's presses are never late.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Punctuality {
    /// The ticks that it was asked to answer, and those of them that it did not answer in time.
    pub ticks: u32,
    pub late: u32,
    /// The most ticks by which an answer has come too late.
    pub most_behind: u32,
}

/// A connected session, as the host's console lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Client {
    pub name: String,
    pub entrant: bool,
    pub human: bool,
    pub playing: Option<GameId>,
    #[serde(flatten)]
    pub punctuality: Punctuality,
}
