//! The Snake Fest server.
//!
//! This library exists for the `snake-server` binary, its tests and its benchmarks. Nothing in it
//! is promised: write bots against `snake-client`.
#![doc(hidden)]
// `eprint!` panics on a closed pipe or a full disk, and `cli::output::print_stderr` does not.
#![warn(clippy::print_stderr)]

mod addresses;
pub mod bots;
pub mod cli;
pub mod contest;
pub mod editor;
mod export;
pub mod fest;
pub mod game;
pub mod ladder;
pub mod lobby;
pub mod play;
pub mod priority;
pub mod session;
pub mod store;
pub mod tcp;
mod text;
pub mod tools;
pub mod web;

/// The cores that this process may use.
fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
