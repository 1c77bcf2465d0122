//! A ladder beyond one machine, on NATS JetStream. docs/reference/workers.md describes it.
//!
//! JetStream delivers a message again until it is acknowledged, so any job or result may arrive
//! twice. That is harmless, because the store takes each game only once.

mod broker;
mod config_digest;
mod connect;
mod dispatcher;
mod hand_ins;
mod messages;
mod placement;
mod refusals;
mod result_consumer;
mod start_failures;
mod worker;

pub use broker::Broker;
pub use connect::ConnectError;
pub use dispatcher::Dispatcher;
pub(super) use result_consumer::ResultConsumer;
pub use worker::{Worker, WorkerProgress};
