//! Where connections meet games: who is admitted, who waits for which pit, and who watches.

mod arena;
mod casual_games;
mod client;
mod connection_limits;
mod entrant_auth;
mod friends_pits;
mod login_throttle;
mod look_alike;
mod overflow;
mod queues;
mod resumable_sessions;
mod settings;
mod spectators;
mod task_group;
mod waiting_room;

pub use arena::Arena;
pub use casual_games::EXHIBITION;
pub use client::serve_client;
pub use connection_limits::{Caps, ConnectionLimiter, Permit};
pub use entrant_auth::EntrantAuth;
pub use look_alike::visible_form;
pub use settings::{House, Limits, Settings};
