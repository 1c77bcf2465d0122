//! Which game starts next, and when. It is told the time, and knows each bot only by its number.

mod pace;
mod pairing;
mod player;
mod scheduler;
mod suspension;
pub mod think_time;

pub use pairing::{FreePlayer, pair};
pub use player::{Availability, PlayerState};
pub use scheduler::{Limits, Location, Pairing, Scheduler};
pub use suspension::{BotFault, FaultHistory};

#[cfg(test)]
mod tests;
