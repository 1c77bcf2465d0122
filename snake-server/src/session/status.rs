//! What the rest of the server may know of a session.

use serde::Serialize;
use snake_shared::GameId;

use crate::game::Punctuality;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Guest,
    /// An entrant in a human division. The host gives it its name.
    Human,
    /// An automated entrant or a host-run bot. It refuses `human` clients and key presses.
    Automated,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SessionStatus {
    pub connected: bool,
    /// It has asked to be given its next game.
    pub ready: bool,
    /// The game in which it has a seat.
    pub playing: Option<GameId>,
}

/// A connected client, as the host's console lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ClientInfo {
    pub name: String,
    pub entrant: bool,
    pub human: bool,
    pub playing: Option<GameId>,
    #[serde(flatten)]
    pub punctuality: Punctuality,
}
