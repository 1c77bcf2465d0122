//! The protocol's version, defaults, size limits and encodings.

/// The version of the protocol.
pub const PROTOCOL: u32 = 1;

/// The game port, unless a flag gives another.
pub const DEFAULT_PORT: u16 = 7777;

/// The pit that `ready` and `watch` mean when they name none.
pub const DEFAULT_PIT: &str = "main";

/// Among the `features` of `welcome`, it says that the server takes `draw`.
pub const DRAW_FEATURE: &str = "draw";

/// The most bytes in a message from a client, other than `draw`.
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
