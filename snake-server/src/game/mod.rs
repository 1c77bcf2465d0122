//! One game: a referee that knows no socket or clock, and the one loop that drives it.

mod clock;
mod finished;
mod inbox;
mod live;
mod metrics;
mod referee;
mod runner;
mod seat;
mod snapshot;
mod steering;
mod tick_loop;
mod timing;

pub use clock::{Clock, now, unix_micros};
pub use finished::{FinishedGame, SeatReport};
pub use inbox::{Ear, Hand};
pub use live::{LiveGame, Showing};
pub use metrics::TickMetrics;
pub use referee::Referee;
pub use runner::{Abandoned, Played, Runner, Setup};
pub use seat::{Fault, NamedSeat, Reply, Seat, SeatStart};
pub use snapshot::SharedSnapshot;
pub use steering::{Input, Presence};
pub use timing::Timing;
