//! The messages of the wire protocol, in both encodings. The contract is docs/reference/protocol.md.
//!
//! For the workspace alone: the bytes are promised, and these Rust items are not.

mod binary;
mod from_client;
mod from_server;
mod reader;
mod snapshot;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use self::{
    from_client::{Answering, ClientMessage, Hello, Steer},
    from_server::{ErrorCode, Lobby, NamedSnake, Pace, ServerMessage, Start, Welcome, WireError},
    reader::{Frame, Reader, TooLarge},
    snapshot::{Snapshot, encode_snapshot},
};

/// The version of the protocol.
pub const PROTOCOL: u32 = 1;
/// The game port, unless a flag gives another.
pub const DEFAULT_PORT: u16 = 7777;
/// The pit that `ready` and `watch` mean when they name none.
pub const DEFAULT_PIT: &str = "main";
/// The most bytes in a message from a client.
pub const MAX_CLIENT_MESSAGE: usize = 4 << 10;
/// The most bytes in a message from a server. The fullest board takes under a quarter of this.
pub const MAX_SERVER_MESSAGE: usize = 4 << 20;
/// What a client sends first to choose the binary encoding. No JSON starts with a zero byte.
pub const MAGIC: [u8; 4] = *b"\0SNK";

/// How messages are written on one connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// One object a line.
    Json,
    /// Frames of a length, a kind and a payload.
    Binary,
}

/// A frame that is not a message. The text says why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadMessage(pub String);

impl From<serde_json::Error> for BadMessage {
    fn from(error: serde_json::Error) -> Self {
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        Self(if error.is_data() { cause.into() } else { format!("not JSON: {cause}") })
    }
}

fn write_json(message: &impl Serialize, encoding: Encoding, out: &mut Vec<u8>) {
    let write = |out: &mut Vec<u8>| {
        serde_json::to_writer(out, message).expect("messages have only text keys");
    };
    match encoding {
        Encoding::Json => {
            write(out);
            out.push(b'\n');
        }
        Encoding::Binary => binary::write_frame(binary::JSON, out, write),
    }
}

/// The text and `type` of a JSON frame, or `None` for a blank line.
///
/// Reading the type first, then the one struct that it names, is several times quicker than
/// serde's tagged enums, and lets a field of one message be anything at all in another.
fn read_type(payload: &[u8]) -> Result<Option<(&str, Cow<'_, str>)>, BadMessage> {
    #[derive(Deserialize)]
    struct Typed<'a> {
        #[serde(rename = "type", borrow)]
        kind: Cow<'a, str>,
    }

    let text = str::from_utf8(payload).map_err(|_| BadMessage("not UTF-8".into()))?;
    let text = text.trim_start_matches('\u{FEFF}').trim_ascii();
    if text.is_empty() {
        return Ok(None);
    }
    if !text.starts_with('{') {
        return Err(BadMessage(r#"a message is a JSON object, such as {"type":"ready"}"#.into()));
    }
    let leading = text.strip_prefix(r#"{"type":""#).and_then(|rest| rest.split_once('"'));
    let kind = match leading {
        Some((kind @ ("snapshot" | "turn"), _)) => kind.into(),
        _ => serde_json::from_str::<Typed>(text)?.kind,
    };
    Ok(Some((text, kind)))
}
