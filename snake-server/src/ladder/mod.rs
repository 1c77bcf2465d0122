//! A rated ladder of bots, which runs unattended. docs/reference/ladder.md describes it.
//!
//! `ratings` and `schedule` are pure: the first rates the games, and the second chooses the next.
//! `driver` joins them to the store, the host's file and the bots.

mod driver;
mod file_watcher;
mod handle;
mod job;
pub mod persistence;
pub mod ratings;
pub mod schedule;
pub mod views;
#[cfg(feature = "nats")]
pub mod workers;

pub use driver::{Driver, DriverError, Options};
pub use file_watcher::FileWatcher;
pub use handle::{Command, Ladder};
pub use job::{Job, JobError, JobResult, WorkerPool};
pub use views::{BotPage, EntrantView, View};
