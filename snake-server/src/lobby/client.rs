//! Serves one client of the arena: admits it, and carries out its requests.

use std::{future::pending, net::IpAddr, sync::Arc, time::Duration};

use futures_util::FutureExt;
use snake_shared::wire::{DEFAULT_PIT, ErrorCode, Hello, Ready, WireError};
use tokio::io::{AsyncRead, AsyncWrite};
use tracing::Instrument;

use super::{
    Arena, Caps, Limits, Permit, connection_limits::CapReached, look_alike::require_visible,
    overflow::OverflowSlot, spectators::Spectator,
};
use crate::session::{
    ConnectionHandler, Outbox, Request, Role, Session, Watching, serve_connection,
};

const HELLO_WITHIN: Duration = Duration::from_secs(10);
/// Over a cap, a connection has this long to show that it is an entrant or has a seat.
const HELLO_OVER_A_CAP: Duration = Duration::from_secs(1);

/// Serves one client until it leaves, is refused, or the arena closes. The connection is counted
/// when this is called, so that the caps apply in the order of arrival.
pub fn serve_client<I, O>(
    arena: &Arc<Arena>,
    input: I,
    output: O,
    from: IpAddr,
) -> impl Future<Output = ()> + Send + use<I, O>
where
    I: AsyncRead + Send,
    O: AsyncWrite + Send + 'static,
{
    let handler = ClientHandler::new(arena.clone(), from.to_canonical());
    // Polling a token takes its lock, so each connection has a token of its own.
    let stopping = arena.tasks.stopping.child_token();
    let serving = async move {
        let outbox = Outbox::new(output);
        let eviction = handler.overflow.as_ref().map(OverflowSlot::evicted);
        let evicted = async {
            match eviction {
                Some(eviction) => outbox.send_error(eviction.await),
                None => pending().await,
            }
        };
        let shutdown = async {
            stopping.cancelled().await;
            outbox.send_error(WireError::new(ErrorCode::Shutdown, "the server is stopping"));
            pending().await
        };
        tokio::select! {
            biased;
            () = shutdown => {}
            () = serve_connection(input, outbox.clone(), handler) => tracing::debug!("closed"),
            () = evicted => {}
        }
    };
    arena.tasks.tracker.track_future(serving).instrument(tracing::info_span!("connection", %from))
}

/// An entrant has neither a permit nor an overflow slot: the size of its contest is its limit.
struct ClientHandler {
    arena: Arc<Arena>,
    from: IpAddr,
    permit: Option<Permit>,
    overflow: Option<OverflowSlot>,
}

impl ClientHandler {
    fn new(arena: Arc<Arena>, from: IpAddr) -> Self {
        let Limits { connections: total, connections_per_address: each, .. } =
            arena.settings().limits;
        let caps = Caps { total, per_address: (!from.is_loopback()).then_some(each) };
        let permit = arena.guests.acquire(from, caps);
        let overflow = permit.as_ref().err().map(|cap| {
            let reason = match cap {
                CapReached::PerAddress => {
                    format!("this address has {each} connections, the limit (--max-per-address)")
                }
                CapReached::Total => {
                    format!(
                        "the server is full at {total} connections (--max-connections): try later"
                    )
                }
            };
            arena.overflow.push(
                from,
                WireError::new(ErrorCode::Full, reason),
                arena.settings().limits.overflow,
            )
        });
        arena.open_connections.inc();
        Self { arena, from, permit: permit.ok(), overflow }
    }

    async fn find_entrant(&self, token: &str, human: bool) -> Result<Arc<Session>, WireError> {
        let Some(auth) = self.arena.auth.0.get() else {
            return Err(denied("this server runs no fest or ladder, so it takes no token"));
        };
        self.arena.check_token(self.from, token, || auth.admit(token, human)).await.map_err(denied)
    }
}

impl ConnectionHandler for ClientHandler {
    fn hello_timeout(&self) -> (Duration, WireError) {
        if let Some(slot) = &self.overflow {
            return (HELLO_OVER_A_CAP, WireError::clone(&slot.error));
        }
        let seconds = HELLO_WITHIN.as_secs();
        let reason =
            format!("no hello came in {seconds} s: end each message with a newline, and flush");
        (HELLO_WITHIN, WireError::new(ErrorCode::Timeout, reason))
    }

    fn web_port(&self) -> Option<u16> {
        self.arena.settings().web_port
    }

    async fn admit(&mut self, hello: Hello) -> Result<Arc<Session>, WireError> {
        let session = match (hello.token, hello.resume) {
            (Some(token), _) => self.find_entrant(&token, hello.human == Some(true)).await?,
            (None, Some(key)) => {
                let found = self.arena.sessions.lock().find(&key);
                found.ok_or_else(|| denied("there is nothing to resume: it has expired, or the server has started again"))?
            }
            (None, None) => {
                let name = require_visible(hello.name.as_deref().unwrap_or("guest"))?;
                Session::new(self.arena.auth.guest_name(name), Role::Guest)
            }
        };
        match &self.overflow {
            _ if session.role() != Role::Guest => self.permit = None,
            // A player may take its seat back, although that goes over the cap.
            Some(_) if session.status().playing.is_some() => {
                let no_caps = Caps { total: usize::MAX, per_address: None };
                self.permit = self.arena.guests.acquire(self.from, no_caps).ok();
            }
            Some(slot) => return Err(WireError::clone(&slot.error)),
            None => {}
        }
        self.overflow = None;
        self.arena.sessions.lock().insert(&session);
        Ok(session)
    }

    fn request(
        &mut self,
        session: &Arc<Session>,
        outbox: &Arc<Outbox>,
        request: Request,
    ) -> Result<Option<Watching>, WireError> {
        let arena = self.arena.clone();
        let spectator = Spectator { session: session.clone(), outbox: outbox.clone() };
        let watching = match request {
            Request::Rename(name) => {
                session.rename(arena.auth.guest_name(require_visible(&name)?));
                return Ok(None);
            }
            Request::Ready(Ready { pit: None, solo: false, .. })
                if session.role() != Role::Guest =>
            {
                arena.casual_games.leave_queue(session);
                session.mark_ready();
                return Ok(None);
            }
            Request::Ready(ready) => return arena.casual_games.join(session, ready).map(|()| None),
            Request::Start => return arena.casual_games.start_friends(session).map(|()| None),
            Request::Pause(paused) => {
                return arena.casual_games.set_paused(session, paused).map(|()| None);
            }
            Request::WatchPit(pit) => {
                let pit = pit.as_deref().unwrap_or(DEFAULT_PIT).into();
                async move { spectator.watch_pit(&arena, pit).await }.boxed()
            }
            Request::WatchGame(id) => {
                let Some(running) = arena.running_games().get(id) else {
                    let reason = format!("game {id} is not running");
                    return Err(WireError::new(ErrorCode::NotFound, reason));
                };
                async move { _ = spectator.watch_game(running.game).await }.boxed()
            }
        };
        self.arena.casual_games.leave_queue(session);
        Ok(Some(watching))
    }

    fn connection_changed(&mut self, session: &Arc<Session>) {
        self.arena.casual_games.leave_queue(session);
    }
}

impl Drop for ClientHandler {
    fn drop(&mut self) {
        self.arena.open_connections.dec();
    }
}

fn denied(reason: &str) -> WireError {
    WireError::new(ErrorCode::Denied, reason)
}
