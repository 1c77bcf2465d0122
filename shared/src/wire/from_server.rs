//! The messages that a server sends.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    BadMessage, Encoding, Frame, Level, Snapshot, binary,
    json::{read_type, write_json},
    snapshot_codec,
};
use crate::{GameId, Outcome, Rules};

/// What a server can say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage {
    Welcome(Welcome),
    Lobby(Lobby),
    Start(Start),
    /// Only ever decoded: [`encode_snapshot`](super::encode_snapshot) writes one from a pit.
    #[serde(skip)]
    Snapshot(Snapshot),
    /// The game's clock has stopped, or has started again.
    Pause {
        game: GameId,
        paused: bool,
    },
    /// The game does not count. Its `end` still follows, for clients that know no `void`.
    Void {
        game: GameId,
        reason: String,
    },
    End(Outcome),
    Error(WireError),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Welcome {
    pub protocol: u32,
    pub name: String,
    pub resume: String,
    /// The optional messages that the server takes. Version 0.1.0 sends no list.
    #[serde(default)]
    pub features: Vec<String>,
    /// The port of the server's web pages, from which a client can make a link to a replay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub web_port: Option<u16>,
}

/// Who is waiting for a pit's next game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lobby {
    /// The pit's name.
    pub pit: String,
    /// The names of those who are ready.
    pub players: Vec<String>,
    /// How many start a game at once.
    pub seats: usize,
    /// When the game starts anyway, counted from this message. `None` if that is not known.
    pub starts_in_ms: Option<u64>,
    /// The level at which house bots will play, if a waiting player chose one.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// Present in a friends' pit.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub friends: Option<Friends>,
}

/// What a friends' pit adds to its lobby.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Friends {
    /// The game that must end before the next can be started.
    pub playing: Option<GameId>,
    /// Most wins first.
    pub tally: Vec<TallyRow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TallyRow {
    pub name: String,
    pub wins: u32,
    pub games: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    pub game: GameId,
    /// `None` for a spectator.
    pub you: Option<usize>,
    pub pace: Pace,
    pub tick_ms: u32,
    /// 0 for a spectator.
    pub bot_seed: u32,
    pub rules: Rules,
    pub snakes: Vec<NamedSnake>,
    /// Whether the server keeps what this player draws in this game.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drawings: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedSnake {
    pub id: usize,
    pub name: String,
}

/// Whether a tick waits for every answer (`Lockstep`) or comes at a fixed rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    Lockstep,
    #[serde(other)]
    Fixed,
}

/// The `error` message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct WireError {
    pub code: ErrorCode,
    pub message: String,
    /// `pit` if a `bad_name` is about a pit's name, and not a player's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    BadMessage,
    NotFound,
    BadName,
    BadProtocol,
    Denied,
    Replaced,
    TooLarge,
    TooFast,
    Timeout,
    Full,
    Shutdown,
    #[serde(other)]
    Unknown,
}

impl Start {
    /// The start as a spectator gets it.
    pub fn new(game: GameId, pace: Pace, tick_ms: u32, rules: Rules, names: &[String]) -> Self {
        let snakes =
            (1..).zip(names).map(|(id, name)| NamedSnake { id, name: name.clone() }).collect();
        Self { game, you: None, pace, tick_ms, bot_seed: 0, rules, snakes, drawings: false }
    }
}

impl Lobby {
    #[doc(hidden)]
    pub fn new(pit: String, players: Vec<String>, seats: usize, starts_in_ms: Option<u64>) -> Self {
        Self { pit, players, seats, starts_in_ms, level: None, friends: None }
    }
}

impl WireError {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), field: None }
    }

    /// Refuses the name of a pit.
    pub fn bad_pit(reason: impl fmt::Display) -> Self {
        let message = format!("the pit's name cannot be used: {reason}");
        Self { code: ErrorCode::BadName, message, field: Some("pit".into()) }
    }
}

impl ErrorCode {
    /// As on the wire.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// Whether the server closes the connection after it. One that is unknown may or may not.
    pub fn closes(self) -> bool {
        !matches!(self, Self::BadMessage | Self::NotFound | Self::BadName | Self::Unknown)
    }
}

impl ServerMessage {
    /// Appends the message to `out`.
    ///
    /// # Panics
    /// On a snapshot.
    pub fn encode(&self, encoding: Encoding, out: &mut Vec<u8>) {
        write_json(self, encoding, out);
    }

    /// `None` is a blank line, or a message that this version does not know. Readers skip both.
    pub fn decode(frame: Frame<'_>) -> Result<Option<Self>, BadMessage> {
        #[derive(Deserialize)]
        struct Pause {
            game: GameId,
            paused: bool,
        }
        #[derive(Deserialize)]
        struct Void {
            game: GameId,
            reason: String,
        }

        let typed = match frame.kind {
            binary::SNAPSHOT => {
                return Ok(Some(Self::Snapshot(binary::read_snapshot(frame.payload)?)));
            }
            binary::JSON => read_type(frame.payload)?,
            _ => None,
        };
        let Some((text, kind)) = typed else { return Ok(None) };
        Ok(Some(match &*kind {
            "welcome" => Self::Welcome(serde_json::from_str(text)?),
            "lobby" => Self::Lobby(serde_json::from_str(text)?),
            "start" => Self::Start(serde_json::from_str(text)?),
            "snapshot" => Self::Snapshot(snapshot_codec::read_json(text)?),
            "pause" => {
                let Pause { game, paused } = serde_json::from_str(text)?;
                Self::Pause { game, paused }
            }
            "void" => {
                let Void { game, reason } = serde_json::from_str(text)?;
                Self::Void { game, reason }
            }
            "end" => Self::End(serde_json::from_str(text)?),
            "error" => Self::Error(serde_json::from_str(text)?),
            _ => return Ok(None),
        }))
    }
}
