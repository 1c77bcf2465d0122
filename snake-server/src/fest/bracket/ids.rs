//! How entrants, heats and games are numbered within a division.

/// An entrant's number within its division.
pub type EntrantId = usize;

/// Rounds, heats and games all count from 0 here, and from 1 wherever people see them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HeatId {
    pub round: usize,
    pub heat: usize,
}

/// A game's position in the division. A void game is played again as the next attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameIndex {
    pub heat: HeatId,
    pub game: usize,
    pub attempt: u32,
}
