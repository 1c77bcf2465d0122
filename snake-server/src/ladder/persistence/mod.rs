//! What a ladder stores, and the state that is rebuilt from it: seasons, players and statistics.

mod players;
mod season;
mod stats;

pub use players::{Decision, PlayerRegistry, Season};
pub use season::{Lineup, SeasonState, seasons_of};
pub use stats::PlayerStats;

#[cfg(test)]
mod tests;
