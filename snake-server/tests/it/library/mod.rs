//! The `snake-client` library, against a real server on a real socket.

mod interface;
mod losses;
mod playing;
mod server;
