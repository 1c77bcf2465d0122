//! The bots that the host runs.

mod battlesnake;
mod bot;
mod in_process;
mod log;
mod position_probe;
pub(crate) mod process;
mod spec;
#[cfg(unix)]
mod stdout_pipe;

pub use bot::Bot;
pub use in_process::InProcessSeat;
pub use log::BotLog;
pub use position_probe::PositionProbe;
pub use spec::{BotError, BotSpec};
