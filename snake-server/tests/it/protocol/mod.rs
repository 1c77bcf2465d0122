//! docs/reference/protocol.md, clause by clause: a real arena on a virtual clock, over in-memory pipes.

mod drawings;
mod errors;
mod friends;
mod limits;
mod lobby;
mod pace;
mod pauses;
pub mod raw_client;
mod resume;
mod turns;
mod watching;
