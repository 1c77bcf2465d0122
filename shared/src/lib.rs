//! The rules of Snakes: one engine for live games, replays and a bot's look-ahead.
//!
//! Nothing here touches a socket, a disk or a clock. Bots get these types from `snake-client`.
//!
//! ```
//! use snake_shared::{Direction, Pit, Rules};
//!
//! let mut pit = Pit::from_text(
//!     Rules::default(),
//!     ". . . . .
//!      > > A * .
//!      . . . . .
//!      . . . . .
//!      . . . . .",
//! )?;
//! pit.step(&[Direction::East]);
//! assert_eq!(pit.snake(1).score(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod coordinate;
mod death;
mod direction;
mod game;
mod layout;
mod outcome;
mod pit;
mod rules;
mod seed;

#[doc(hidden)]
pub mod draw;
#[doc(hidden)]
pub mod key_queue;
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod replay;
#[doc(hidden)]
pub mod solo;
#[doc(hidden)]
pub mod wire;

pub use coordinate::Coordinate;
pub use death::{Cause, Death};
pub use direction::{Direction, Turn};
pub use draw::{Cells, Color, Drawing, Heat, Shape};
pub use game::Game;
#[doc(hidden)]
pub use game::Opening;
pub use outcome::{GameId, Outcome, Placing};
pub use pit::{DrawingError, Pit, PositionError, Snake, SnakeState};
#[doc(hidden)]
pub use pit::{Prefetch, content};
pub use replay::{Replay, ReplayError};
pub use rules::{HeadOn, Layout, MAX_SNAKES, Rules, RulesError, Winner};
pub use seed::Seed;
