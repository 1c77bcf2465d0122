//! Whatever steers a snake: a connection, a child process, a built-in bot or a Battlesnake, each
//! behind [`Seat`].
//!
//! [`Seat`]: crate::game::Seat

mod allowance;
mod battlesnake;
mod bot;
mod conversation;
mod hosted;
mod log;
mod outbox;
mod peer;
#[cfg(unix)]
mod pipe;
mod process;
mod reception;
mod remote;
mod spec;
mod status;
mod strays;

pub use bot::Bot;
pub use conversation::converse;
pub use hosted::HostedSeat;
pub use log::BotLog;
pub use outbox::Outbox;
pub use peer::Peer;
pub(crate) use peer::RESUME_WINDOW;
pub use reception::{Reception, Request};
pub use spec::{BotError, BotSpec};
pub use status::{Client, Punctuality, Role, Status};
