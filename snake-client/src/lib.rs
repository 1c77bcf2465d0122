//! Play Snakes on a Snake Fest server, as a bot or as a person.
//!
//! Write a [`Player`], which has one method, and hand it to [`run`]. It reads the game and steers
//! through [`SnakeInterface`]. No async code is needed. This is a whole program:
//!
//! ```no_run
#![doc = include_str!("../examples/starter.rs")]
//! ```
//!
//! For more control, use a [`Client`]. To look ahead, clone the [`Pit`] and step it: it is the
//! engine that the server runs. To unit-test a player, give it a [`TestSeat`]. To study a stored game,
//! read it as a [`Replay`]. To see in the replay what a bot was thinking, draw on its [`Canvas`].
#![warn(missing_docs)]

mod canvas;
mod client;
mod controls;
mod error;
mod inbox;
mod interface;
mod link;
mod options;
mod player;
mod receiver;
mod socket;
mod test_seat;

#[doc(hidden)]
pub mod in_process;
#[doc(hidden)]
pub mod program;

/// For the workspace alone: nothing in it is promised.
#[doc(hidden)]
pub use snake_shared as shared;
pub use snake_shared::{
    Cause, Cells, Color, Coordinate, Death, Direction, Drawing, DrawingError, Game, GameId, HeadOn,
    Heat, Layout, MAX_SNAKES, Outcome, Pit, Placing, PositionError, Replay, ReplayError, Rules,
    RulesError, Seed, Shape, Snake, SnakeState, Turn, Winner, wire::Lobby,
};

pub use self::{
    canvas::Canvas,
    client::Client,
    controls::Controls,
    error::Error,
    interface::SnakeInterface,
    options::Options,
    player::{Notice, Player},
    program::run,
    test_seat::TestSeat,
};
