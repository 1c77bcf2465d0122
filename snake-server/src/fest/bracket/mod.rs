//! One division's rounds, as a pure function of its structure, the host's rulings and the stored games.

mod draw;
mod entrants;
mod grouping;
mod heat;
pub mod host_rulings;
mod ids;
mod next_round;
mod points;
mod progress;
mod stage;
mod standings;
mod swiss_pairs;

pub use heat::{GameResult, Heat, MAX_PLAY_OFFS, TieBreak};
pub use ids::{EntrantId, GameIndex, HeatId};
pub use next_round::{Forecast, Round, RoundKind, Structure};
pub use points::EntrantResult;
pub use progress::{Bracket, Ruling};
pub use stage::Stage;
pub use standings::{Standing, Status, standings};

#[cfg(test)]
mod tests;
