//! docs/reference/fest.md: a real fest on a virtual clock, and then the command as a process.

mod attendance;
mod command;
mod controls;
mod guests;
mod harness;
mod kills;
mod qualifying;
mod resuming;
mod stages;
mod swiss;
