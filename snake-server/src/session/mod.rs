//! One client's session, and the connections that carry it.

mod connection;
mod handler;
mod outbox;
mod rate_limit;
mod seat;
mod shared;
mod status;
mod stdout_filter;

pub use connection::serve_connection;
pub use handler::{ConnectionHandler, Request};
pub use outbox::Outbox;
pub(crate) use seat::SessionSeat;
pub(crate) use shared::RESUME_WINDOW;
pub use shared::Session;
pub use status::{Client, Punctuality, Role, Status};
