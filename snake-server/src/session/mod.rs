//! One client's session, and the connections that carry it: TCP, a WebSocket or a process's pipes.

mod connection;
mod handle;
mod handler;
mod outbox;
mod output_throttle;
mod rate_limit;
mod seat;
mod state;
mod status;
mod stdout_filter;

pub use connection::serve_connection;
pub use handle::Session;
pub use handler::{ConnectionHandler, Request, Watching};
pub use outbox::Outbox;
pub use output_throttle::OutputThrottle;
pub use seat::SessionSeat;
pub(crate) use state::RESUME_WINDOW;
pub use status::{ClientInfo, Role, SessionStatus};
