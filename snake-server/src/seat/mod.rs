//! Whatever steers a snake: a connection, a child process, a built-in bot or a Battlesnake, each
//! behind [`Seat`].
//!
//! [`Seat`]: crate::game::Seat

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
mod remote;
mod spec;

pub use bot::Bot;
pub use conversation::{Reception, Request, converse};
pub use hosted::HostedSeat;
pub use log::BotLog;
pub use outbox::Outbox;
pub(crate) use peer::RESUME_WINDOW;
pub use peer::{Client, Peer, Punctuality, Role, Status};
pub use spec::{BotError, BotSpec};
