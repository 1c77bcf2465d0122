//! docs/reference/protocol.md, clause by clause: a real arena on a virtual clock, over in-memory pipes.

mod errors;
mod limits;
mod lobby;
mod pace;
pub mod raw_client;
mod resume;
mod turns;
mod watching;
