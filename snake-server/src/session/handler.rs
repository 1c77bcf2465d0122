//! What a conversation needs of the place that its client has come to.

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use snake_shared::{
    GameId,
    wire::{Hello, WireError},
};

use super::{Outbox, Session};

/// What a client can ask of the place that it has come to. Names have been checked.
#[derive(Debug)]
pub enum Request {
    Rename(String),
    Ready(Option<String>),
    WatchPit(Option<String>),
    WatchGame(GameId),
}

/// The place that a client has come to: the arena, or the supervisor of a child process.
pub trait ConnectionHandler: Send {
    /// Whether the client is a program that the host runs. Such a program has no rate limit, and
    /// nothing that it prints by mistake costs it anything.
    const HOST_RUN: bool = false;

    /// How long the client has to say hello, and what it is told if it does not.
    fn patience(&self) -> (Duration, WireError);

    /// Finds out who the client is.
    fn admit(
        &mut self,
        hello: Hello,
    ) -> impl Future<Output = Result<Arc<Session>, WireError>> + Send;

    /// Does what the client asks. A future that it returns is run until the next such request.
    fn request(
        &mut self,
        session: &Arc<Session>,
        outbox: &Arc<Outbox>,
        request: Request,
    ) -> Result<Option<BoxFuture<'static, ()>>, WireError>;

    /// The session has a new connection or none, so whatever it was waiting for is forgotten.
    fn forget(&mut self, _peer: &Arc<Session>) {}

    /// A host-run program printed something that is not a message, or was refused.
    fn note(&mut self, _line: &str) {}
}
