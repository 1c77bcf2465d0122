use std::time::Duration;

use snake_shared::{
    Outcome, Pit,
    wire::{Start, Steer},
};

use super::{Hand, SharedSnapshot};

/// Whatever steers one snake for one game. The tick calls these methods, so none may wait.
pub trait Seat: Send {
    /// Whether a person is at the keys.
    fn is_human(&self) -> bool {
        false
    }

    /// Whether it only computes, and so can be asked for its turn right inside [`show`](Self::show).
    fn can_think_inline(&self) -> bool {
        false
    }

    /// The game begins.
    fn sit(&mut self, sitting: SeatStart);

    /// Shows a tick. A seat that is thinking inline replies at once; any other uses its [`Hand`].
    fn show(&mut self, scene: &SharedSnapshot<'_>) -> Option<Reply>;

    /// What went wrong with the player, if anything. Asked once, after the last tick.
    fn trouble(&mut self) -> Option<Fault>;

    /// The game is over, and stored if it is going to be.
    fn end(&mut self, pit: &Pit, outcome: &Outcome);
}

/// What a seat is given as its game begins.
#[derive(Debug)]
pub struct SeatStart {
    pub start: Start,
    pub hand: Hand,
    /// The game is headless and all its seats can think inline, so they are to.
    pub inline: bool,
}

/// An inline answer, and how long it took.
#[derive(Clone, Copy, Debug)]
pub struct Reply {
    pub to: Steer,
    pub thought: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct Fault {
    /// A few words for the result, which everyone sees, such as "exited with status 1 at tick 12".
    pub fault: String,
    /// The player's last output, for its author.
    pub log: Vec<String>,
}

/// A seat, and the name of its snake.
pub struct NamedSeat {
    pub name: String,
    pub seat: Box<dyn Seat>,
}

impl NamedSeat {
    pub fn new(name: impl Into<String>, seat: Box<dyn Seat>) -> Self {
        Self { name: name.into(), seat }
    }
}
