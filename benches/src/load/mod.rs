//! The load generator. It drives a server process over loopback, and times each snapshot from its
//! tick's deadline, so that a stall cannot hide. docs/performance.md has the method.

mod baseline;
mod cli;
mod clients;
mod config;
mod deadlines;
mod measure;
mod misbehaving_clients;
mod plot;
mod priority;
mod process;
mod report;
mod results;
mod soak;

pub use self::{cli::main, config::Load, process::Executable, results::Run};
