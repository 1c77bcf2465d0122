//! A ladder beyond one machine, on NATS JetStream. docs/reference/workers.md describes it.
//!
//! JetStream queues, acknowledges and delivers again. Anything may so arrive twice, and the store,
//! which takes each game once, is what makes that harmless.

mod broker;
mod dispatch;
mod intake;
mod login;
mod terms;
mod wire;
mod worker;

pub use broker::Broker;
pub use dispatch::Dispatch;
pub use login::LoginError;
pub use worker::{Tally, Worker};
