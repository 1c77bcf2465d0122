//! One game: a referee that knows no socket or clock, and the one loop that drives it.

mod clock;
mod desk;
mod finished;
mod live;
mod meter;
mod referee;
mod runner;
mod scene;
mod seat;
mod steering;
mod table;
mod tempo;

pub use clock::{Clock, now, unix_micros};
pub use desk::{Ear, Hand};
pub use finished::{Finished, SeatReport};
pub use live::{LiveGame, Showing};
pub use meter::Meter;
pub use referee::Referee;
pub use runner::{Abandoned, Played, Runner, Setup};
pub use scene::Scene;
pub use seat::{Contender, Reply, Seat, Sitting, Trouble};
pub use steering::{Input, Presence};
pub use tempo::Tempo;
