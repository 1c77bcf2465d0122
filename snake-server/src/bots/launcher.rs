//! How one kind of bot is started, seated and stopped.

use std::{future::ready, sync::Arc};

use futures_util::future::BoxFuture;

use crate::{
    game::Seat,
    session::{Session, SessionSeat},
};

/// Runs one bot, for one game at a time. Dropping it must end whatever it started.
pub(super) trait Launcher: Send + Sync {
    /// Makes the bot ready for a game, starting it if necessary. The error is worded to follow the
    /// bot's name.
    fn prepare(&mut self) -> BoxFuture<'_, Result<Prepared, String>> {
        Box::pin(ready(Ok(Prepared::Ready)))
    }

    /// The bot's seat in one game. It is called only after `prepare` has succeeded.
    fn seat(&mut self) -> Box<dyn Seat>;

    /// Stops the bot, giving it a moment to finish by itself.
    fn stop(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(ready(()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prepared {
    Ready,
    /// It is ready, but its last process did not ask for another game and was replaced.
    Restarted,
}

/// An entrant that connects is started by its owner.
impl Launcher for Arc<Session> {
    fn seat(&mut self) -> Box<dyn Seat> {
        Box::new(SessionSeat::new(self.clone()))
    }
}
