//! docs/reference/protocol.md, clause by clause: a real arena on a virtual clock, over in-memory pipes.

mod errors;
pub mod guest;
mod limits;
mod lobby;
mod pace;
mod resume;
mod turns;
mod watching;
