//! The bots that the host runs: built-in ones, child processes and Battlesnakes' URLs.

mod battlesnake;
mod bot;
mod core_wait;
mod in_process;
mod launcher;
mod log;
mod pool;
mod position_probe;
mod process;
mod spec;
#[cfg(unix)]
mod stdout_pipe;
mod supervisor;

pub use bot::Bot;
pub use in_process::InProcessSeat;
pub use log::BotLog;
pub use pool::{BotLease, BotPool};
pub use position_probe::PositionProbe;
pub use spec::{BotError, BotSpec};
pub use supervisor::DESCRIPTORS_PER_PROCESS;
