//! One game: a referee that knows no socket or clock, and the one loop that drives it.

mod finished;

pub use finished::{Finished, SeatReport};
