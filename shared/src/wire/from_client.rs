//! The messages that a client sends.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{
    Answering, BadMessage, Encoding, Frame, Steer,
    bad_message::excerpt,
    binary,
    json::{read_type, write_json},
};
use crate::GameId;

/// What a client can say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    Hello(Hello),
    Name {
        name: String,
    },
    Ready {
        #[serde(skip_serializing_if = "Option::is_none")]
        pit: Option<String>,
    },
    /// An answer to a snapshot, or a key press if it names none.
    Turn {
        to: Steer,
        #[serde(flatten)]
        answering: Option<Answering>,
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

impl ClientMessage {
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
    struct Ready {
        pit: Option<String>,
    }
    #[derive(Deserialize)]
    struct Turn<'a> {
        #[serde(borrow)]
        to: Cow<'a, str>,
        game: Option<GameId>,
        tick: Option<u32>,
    }
    #[derive(Deserialize)]
    struct Watch {
        game: Option<GameId>,
        pit: Option<String>,
    }

    Ok(match kind {
        "hello" => ClientMessage::Hello(serde_json::from_str(text)?),
        "name" => ClientMessage::Name { name: serde_json::from_str::<Name>(text)?.name },
        "ready" => ClientMessage::Ready { pit: serde_json::from_str::<Ready>(text)?.pit },
        "turn" => {
            let Turn { to, game, tick } = serde_json::from_str(text)?;
            let answering = match (game, tick) {
                (Some(game), Some(tick)) => Some(Answering { game, tick }),
                (None, None) => None,
                _ => return Err(BadMessage("a turn names both game and tick, or neither".into())),
            };
            ClientMessage::Turn { to: Steer::named(&to)?, answering }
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
                "unknown type {kind}: use hello, name, ready, turn or watch"
            )));
        }
    })
}
