//! What a connection needs from whoever accepted it: the arena, or a child process's supervisor.

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use snake_shared::{
    GameId,
    wire::{Hello, Ready, WireError},
};

use super::{Outbox, Session};

/// A client's message that its session cannot answer alone. Names have been checked.
#[derive(Debug)]
pub enum Request {
    Rename(String),
    Ready(Ready),
    Start,
    Pause(bool),
    WatchPit(Option<String>),
    WatchGame(GameId),
}

/// Sends a spectator its games. The connection runs it until the next `ready` or `watch`.
pub type Watching = BoxFuture<'static, ()>;

pub trait ConnectionHandler: Send {
    /// Whether the client is a program that the host runs. Such a program has no rate limit, and
    /// whatever else it prints is logged and not refused.
    const HOST_RUN: bool = false;

    /// How long the client has to say hello, and the error that it gets if it does not.
    fn hello_timeout(&self) -> (Duration, WireError);

    /// The port of the web pages, if the client can reach any.
    fn web_port(&self) -> Option<u16> {
        None
    }

    /// Finds or creates the client's session.
    fn admit(
        &mut self,
        hello: Hello,
    ) -> impl Future<Output = Result<Arc<Session>, WireError>> + Send;

    fn request(
        &mut self,
        session: &Arc<Session>,
        outbox: &Arc<Outbox>,
        request: Request,
    ) -> Result<Option<Watching>, WireError>;

    /// The session has a new connection or none, so it no longer waits in any queue.
    fn connection_changed(&mut self, _session: &Arc<Session>) {}

    /// Logs a host-run program's stray output, or an error that it was sent.
    fn log(&mut self, _line: &str) {}
}
