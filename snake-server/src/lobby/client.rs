//! What the arena does for one connection.

use std::{net::IpAddr, sync::Arc, time::Duration};

use futures_util::{FutureExt, future::BoxFuture};
use snake_shared::wire::{DEFAULT_PIT, ErrorCode, Hello, WireError};

use super::{Arena, connection_limits::Ticket, spectators::Spectator};
use crate::session::{ConnectionHandler, Outbox, Request, Role, Session};

const HELLO_WITHIN: Duration = Duration::from_secs(10);
/// Over a cap, a connection has this long to show that it is an entrant or has a seat.
const HELLO_IN_THE_PORCH: Duration = Duration::from_secs(1);
/// Or this long, if others push it out.
const LAST_CHANCE: Duration = Duration::from_millis(50);

pub(super) struct Visit {
    arena: Arc<Arena>,
    from: IpAddr,
    ticket: Ticket,
}

impl Visit {
    pub fn new(arena: Arc<Arena>, from: IpAddr) -> Self {
        let from = from.to_canonical();
        Self { ticket: arena.turnstile.enter(from), arena, from }
    }

    /// Resolves if this visit is turned out of the porch, and is still there a moment later.
    pub fn turned_out(&self) -> impl Future<Output = WireError> + use<> {
        let waiting = self.ticket.waiting.clone();
        async move {
            if let Some(waiting) = waiting {
                waiting.turned_out.notified().await;
                Box::pin(tokio::time::sleep(LAST_CHANCE)).await;
                // The ticket holds the only other reference, and lets go when it comes in.
                if Arc::strong_count(&waiting) > 1 {
                    return waiting.refusal.clone();
                }
            }
            std::future::pending().await
        }
    }

    fn over_a_cap(&self) -> Option<WireError> {
        self.ticket.waiting.as_ref().map(|waiting| waiting.refusal.clone())
    }

    async fn entrant(&self, token: &str, human: bool) -> Result<Arc<Session>, WireError> {
        let Some(gate) = self.arena.gate.get() else {
            return Err(denied("this server runs no fest or ladder, so it takes no token"));
        };
        let entrant = self.arena.check_secret(self.from, || gate.admit(token, human)).await;
        entrant.ok_or_else(|| denied("that token is not an entrant's, or the host runs that entrant's bot: check it against the slip"))
    }
}

impl ConnectionHandler for Visit {
    fn patience(&self) -> (Duration, WireError) {
        let message = format!(
            "no hello came in {} s: end each message with a newline, and flush",
            HELLO_WITHIN.as_secs()
        );
        match self.over_a_cap() {
            Some(full) => (HELLO_IN_THE_PORCH, full),
            None => (HELLO_WITHIN, WireError::new(ErrorCode::Timeout, message)),
        }
    }

    async fn admit(&mut self, hello: Hello) -> Result<Arc<Session>, WireError> {
        let session = match (hello.token, hello.resume) {
            (Some(token), _) => self.entrant(&token, hello.human == Some(true)).await?,
            (None, Some(key)) => {
                let found = self.arena.sessions.lock().find(&key);
                found.ok_or_else(|| denied("there is nothing to resume: it has expired, or the server has started again"))?
            }
            (None, None) => Session::new(
                self.arena.guest_name(hello.name.as_deref().unwrap_or("guest")),
                Role::Guest,
            ),
        };
        match self.over_a_cap() {
            _ if session.role() != Role::Guest => self.ticket.exempt(),
            Some(_) if session.status().playing.is_some() => self.ticket.readmit(),
            Some(full) => return Err(full),
            None => {}
        }
        self.arena.sessions.lock().remember(&session);
        Ok(session)
    }

    fn request(
        &mut self,
        session: &Arc<Session>,
        outbox: &Arc<Outbox>,
        request: Request,
    ) -> Result<Option<BoxFuture<'static, ()>>, WireError> {
        let (arena, spectator) =
            (self.arena.clone(), Spectator { session: session.clone(), outbox: outbox.clone() });
        let watching = match request {
            Request::Rename(name) => {
                session.rename(arena.guest_name(&name));
                return Ok(None);
            }
            Request::Ready(None) if session.role() != Role::Guest => {
                arena.queue(session, None);
                session.mark_ready();
                return Ok(None);
            }
            Request::Ready(pit) => {
                arena.queue(session, Some(pit.as_deref().unwrap_or(DEFAULT_PIT)));
                return Ok(None);
            }
            Request::WatchPit(pit) => async move {
                spectator.follow(arena, pit.as_deref().unwrap_or(DEFAULT_PIT).into()).await
            }
            .boxed(),
            Request::WatchGame(id) => {
                let missing =
                    || WireError::new(ErrorCode::NotFound, format!("game {id} is not running"));
                let game = arena.game(id).ok_or_else(missing)?.game;
                async move { _ = spectator.watch(game).await }.boxed()
            }
        };
        self.arena.queue(session, None);
        Ok(Some(watching))
    }

    fn forget(&mut self, session: &Arc<Session>) {
        self.arena.queue(session, None);
    }
}

fn denied(message: &str) -> WireError {
    WireError::new(ErrorCode::Denied, message)
}
