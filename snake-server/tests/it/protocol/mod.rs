//! docs/protocol.md, clause by clause: a real arena on a virtual clock, over in-memory pipes.

mod errors;
mod guest;
mod limits;
mod lobby;
mod pace;
mod resume;
mod turns;
mod watching;
