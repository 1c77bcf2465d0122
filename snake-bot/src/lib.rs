//! The built-in bots of Snake Fest. Each is an ordinary [`snake_client::Player`].
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     snake_client::run(snake_bot::Strategy::Greedy.player())
//! }
//! ```
//!
//! The default feature is only for the `snake-bot` program. With `default-features = false`, no HTTP
//! server is built.
#![warn(missing_docs)]

mod cautious;
mod champion;
mod greedy;
mod pathfinder;
mod random;
mod rng;
mod strategy;

#[cfg(any(feature = "battlesnake-client", feature = "battlesnake-server"))]
#[doc(hidden)]
pub mod battlesnake;

/// For the workspace's benchmarks and the `train` example alone: nothing in it is promised.
#[doc(hidden)]
pub mod internal {
    pub use crate::champion::{nets::GameKind, search, training::Trainer};
}

pub use strategy::{Strategy, UnknownStrategy};
