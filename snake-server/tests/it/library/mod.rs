//! The `snake-client` library, against a real server on a real socket.

mod disconnects;
mod drawings;
mod interface;
mod playing;
mod server;
