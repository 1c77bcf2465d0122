//! What a ladder's stored games and decisions add up to: seasons, players, ratings and statistics.

mod book;
mod ledger;
mod rating;
mod roll;
mod tables;

pub use book::{Book, Lineup};
pub use ledger::ticks_lived;
pub use rating::{Rating, rate};
pub use roll::{Decision, Player, Roll};

#[cfg(test)]
mod tests;
