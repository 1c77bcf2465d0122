//! The messages that a client sends.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{
    Answering, BadMessage, Encoding, Frame, Level, Steer,
    bad_message::excerpt,
    binary,
    json::{read_type, write_json},
};
use crate::{Drawing, GameId};

/// What a client can say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    Hello(Hello),
    Name {
        name: String,
    },
    Ready(Ready),
    /// Starts the friends' pit in which the client waits.
    Start,
    /// Pauses or resumes the client's solo game.
    Pause {
        paused: bool,
    },
    /// An answer to a snapshot, or a key press if it names none.
    Turn {
        to: Steer,
        #[serde(flatten)]
        answering: Option<Answering>,
    },
    /// What a bot drew while it thought about a snapshot.
    Draw {
        #[serde(flatten)]
        answering: Answering,
        #[serde(flatten)]
        drawing: Box<Drawing>,
    },
    Watch {
        #[serde(skip_serializing_if = "Option::is_none")]
        game: Option<GameId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pit: Option<String>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub human: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<String>,
}

/// A request for one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Ready {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// Makes the pit wait until one of its players starts it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub friends: bool,
    /// Asks for the classic game alone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub solo: bool,
}

impl ClientMessage {
    /// A plain `ready`.
    pub fn ready(pit: Option<String>) -> Self {
        Self::Ready(Ready { pit, ..Ready::default() })
    }

    /// Appends the message to `out`.
    pub fn encode(&self, encoding: Encoding, out: &mut Vec<u8>) {
        match (self, encoding) {
            (&Self::Turn { to, answering }, Encoding::Binary) => {
                binary::write_turn(to, answering, out)
            }
            _ => write_json(self, encoding, out),
        }
    }

    /// `None` is a blank line or an unknown kind of frame, which readers skip.
    pub fn decode(frame: Frame<'_>) -> Result<Option<Self>, BadMessage> {
        match frame.kind {
            binary::TURN => {
                let (to, answering) = binary::read_turn(frame.payload)?;
                Ok(Some(Self::Turn { to, answering }))
            }
            binary::JSON => {
                read_type(frame.payload)?.map(|(text, kind)| read(text, &kind)).transpose()
            }
            _ => Ok(None),
        }
    }
}

fn read(text: &str, kind: &str) -> Result<ClientMessage, BadMessage> {
    #[derive(Deserialize)]
    struct Name {
        name: String,
    }
    #[derive(Deserialize)]
    struct ReadyFields {
        pit: Option<String>,
        level: Option<String>,
        friends: Option<bool>,
        solo: Option<bool>,
    }
    #[derive(Deserialize)]
    struct Pause {
        paused: bool,
    }
    #[derive(Deserialize)]
    struct Turn<'a> {
        #[serde(borrow)]
        to: Cow<'a, str>,
        game: Option<GameId>,
        tick: Option<u32>,
    }
    #[derive(Deserialize)]
    struct Draw {
        game: GameId,
        tick: u32,
    }
    #[derive(Deserialize)]
    struct Watch {
        game: Option<GameId>,
        pit: Option<String>,
    }

    Ok(match kind {
        "hello" => ClientMessage::Hello(serde_json::from_str(text)?),
        "name" => ClientMessage::Name { name: serde_json::from_str::<Name>(text)?.name },
        "ready" => {
            let ReadyFields { pit, level, friends, solo } = serde_json::from_str(text)?;
            let level = level.map(|name| name.parse()).transpose()?;
            let (friends, solo) = (friends == Some(true), solo == Some(true));
            if solo && (friends || pit.is_some()) {
                return Err(BadMessage("a solo game has no pit and no friends".into()));
            }
            ClientMessage::Ready(Ready { pit, level, friends, solo })
        }
        "start" => ClientMessage::Start,
        "pause" => ClientMessage::Pause { paused: serde_json::from_str::<Pause>(text)?.paused },
        "turn" => {
            let Turn { to, game, tick } = serde_json::from_str(text)?;
            let answering = match (game, tick) {
                (Some(game), Some(tick)) => Some(Answering { game, tick }),
                (None, None) => None,
                _ => return Err(BadMessage("a turn names both game and tick, or neither".into())),
            };
            ClientMessage::Turn { to: Steer::named(&to)?, answering }
        }
        "draw" => {
            let Draw { game, tick } = serde_json::from_str(text)?;
            let drawing = serde_json::from_str(text)?;
            ClientMessage::Draw { answering: Answering { game, tick }, drawing }
        }
        "watch" => match serde_json::from_str(text)? {
            Watch { game: Some(_), pit: Some(_) } => {
                return Err(BadMessage("watch names a game or a pit, not both".into()));
            }
            Watch { game, pit } => ClientMessage::Watch { game, pit },
        },
        _ => {
            let kind = excerpt(kind);
            return Err(BadMessage(format!(
                "unknown type {kind}: use hello, name, ready, turn, draw, watch, start or pause"
            )));
        }
    })
}
