//! The messages of the wire protocol, in both encodings. The contract is docs/reference/protocol.md.
//!
//! For the workspace alone: the bytes are promised, and these Rust items are not.

mod bad_message;
mod binary;
mod from_client;
mod from_server;
mod json;
mod level;
mod protocol;
mod reader;
mod snapshot;
mod snapshot_codec;
mod turn;

pub use self::{
    bad_message::BadMessage,
    from_client::{ClientMessage, Hello, Ready},
    from_server::{
        ErrorCode, Friends, Lobby, NamedSnake, Pace, ServerMessage, Start, TallyRow, Welcome,
        WireError,
    },
    level::Level,
    protocol::{
        DEFAULT_PIT, DEFAULT_PORT, DRAW_FEATURE, Encoding, MAGIC, MAX_CLIENT_MESSAGE,
        MAX_SERVER_MESSAGE, PROTOCOL,
    },
    reader::{Frame, Reader, TooLarge},
    snapshot::Snapshot,
    snapshot_codec::encode_snapshot,
    turn::{Answering, Steer},
};
