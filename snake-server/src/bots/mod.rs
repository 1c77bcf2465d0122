//! The bots that the host runs: built-in ones, child processes, sandboxed source and Battlesnakes' URLs.

mod battlesnake;
mod bot;
mod build;
mod command_line;
mod core_wait;
mod in_process;
mod launcher;
mod log;
mod pool;
mod position_probe;
mod process;
mod sandbox;
mod spec;
#[cfg(unix)]
mod stdout_pipe;
mod supervisor;

pub use bot::Bot;
pub use build::{
    BUILD_TIME, BuildError, Builder, BuiltBot, CustomLanguage, Language, MAX_FILES,
    MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, SourceBot, Upload, for_each_entry,
};
pub use in_process::InProcessSeat;
pub use log::BotLog;
pub use pool::{BotLease, BotPool};
pub use position_probe::PositionProbe;
pub use sandbox::{Sandbox, SandboxMode, run_if_helper};
pub use spec::{BotError, BotSpec};
pub use supervisor::DESCRIPTORS_PER_PROCESS;
