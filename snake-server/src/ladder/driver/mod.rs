//! The one task that runs a ladder, and the parts that hold its state.

mod build_view;
mod entrants;
mod event_loop;
mod games;
mod qualifier;
mod refit;
mod replay_pruner;
mod state;

pub use event_loop::{Driver, DriverError};
pub use state::Options;
