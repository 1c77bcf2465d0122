//! How a fest and a ladder both show one entrant, to itself and to the host.

use std::sync::Arc;

use serde::Serialize;

use crate::session::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ConnectionState {
    /// The host runs its bot, so it needs no connection.
    HostRun,
    Away,
    /// Connected, but has not sent `ready`.
    Connected,
    Ready,
    Playing,
}

impl ConnectionState {
    /// An entrant without a session is one that the host runs.
    pub fn of(session: Option<&Arc<Session>>) -> Self {
        match session.map(|session| session.status()) {
            None => Self::HostRun,
            Some(status) if !status.connected => Self::Away,
            Some(status) if status.playing.is_some() => Self::Playing,
            Some(status) if status.ready => Self::Ready,
            Some(_) => Self::Connected,
        }
    }
}

/// What an entrant sees of itself. Each kind of contest has its own standing and details.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EntrantView<Standing, Details> {
    #[serde(flatten)]
    pub standing: Standing,
    pub presence: ConnectionState,
    /// Ticks that it left unanswered in its latest game, and how many it lived.
    pub late: u32,
    pub ticks: u32,
    #[serde(flatten)]
    pub details: Details,
    /// The last lines that its bot printed, if the host runs it.
    pub log: Vec<String>,
}

/// One entrant as the host sees it. `E` is what the entrant sees of itself.
#[derive(Clone, Serialize)]
pub struct HostEntrantView<E> {
    #[serde(flatten)]
    pub entrant: E,
    /// If the host runs the entrant's bot, this only signs in to the entrant's page.
    pub token: String,
    /// The `bot` of the host's file, without a URL's secrets.
    pub bot: Option<String>,
}
