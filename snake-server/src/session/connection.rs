//! Reads one connection's messages, and passes each to its session or its handler.

use std::{future::pending, pin::pin, sync::Arc, time::Duration};

use snake_shared::{
    draw::MAX_DRAWING_BYTES,
    names,
    wire::{
        BadMessage, ClientMessage, ErrorCode, Frame, Hello, MAX_CLIENT_MESSAGE, PROTOCOL, Reader,
        Ready, TooLarge, WireError,
    },
};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    time::{sleep, timeout},
};

use super::{
    ConnectionHandler, Outbox, OutputThrottle, Request, Session, Watching, rate_limit::RateLimit,
    stdout_filter::decode_or_log,
};
use crate::game::now;

/// After this many reads in a row that finish no message, a client is read only at intervals, so
/// that trickled bytes cost no more than whole messages do.
const MAX_PARTIAL_READS: usize = 16;
/// A long message, which a network splits, is allowed one more such read for each of these.
const BYTES_PER_PARTIAL_READ: usize = 256;
const SLOW_READ_INTERVAL: Duration = Duration::from_millis(250);
/// How long a closing connection gets to read its last messages.
const LINGER: Duration = Duration::from_secs(2);
/// How much is read from a closing connection while waiting for it to hang up first.
const LINGER_BYTES: u64 = 256 << 10;
/// How long a host-run program's output is still read after its input has been closed.
const READ_AFTER_CLOSE: Duration = Duration::from_millis(500);

/// How fast a host-run program's standard output is read, beyond an allowance for each message.
const STDOUT_BYTES_PER_SECOND: usize = 1 << 20;
const STDOUT_BYTES_PER_MESSAGE: usize = 2 << 10;

/// One frame from the client.
struct Decoded {
    /// `None` for a frame to skip. The error is the one to send back.
    message: Result<Option<ClientMessage>, WireError>,
    bytes: usize,
    /// Whether it is a `draw`, valid or not, that a snapshot has earned. No rate limit counts it.
    is_free_draw: bool,
}

impl Decoded {
    fn too_large(error: TooLarge) -> Self {
        let message = Err(WireError::new(ErrorCode::TooLarge, error.to_string()));
        Self { message, bytes: 0, is_free_draw: false }
    }
}

/// Serves one client until either side closes `outbox` or `input` ends.
pub async fn serve_connection<H: ConnectionHandler>(
    input: impl AsyncRead + Send,
    outbox: Arc<Outbox>,
    handler: H,
) {
    let mut input = pin!(input);
    let mut connection = Connection {
        outbox: outbox.clone(),
        handler,
        session: None,
        watching: None,
        rate_limit: RateLimit::new(now()),
    };
    let writing = async {
        outbox.run().await;
        if H::HOST_RUN {
            let close_its_input = async {
                outbox.finish().await;
                outbox.release();
                pending::<()>().await;
            };
            _ = Box::pin(timeout(READ_AFTER_CLOSE, close_its_input)).await;
        }
    };
    tokio::select! {
        biased;
        () = connection.read(&mut input) => {}
        () = writing => {}
    }
    connection.leave_session();
    // Closing a socket that has unread input resets it, which can destroy the error just sent.
    let linger = async {
        outbox.finish().await;
        if !H::HOST_RUN
            && tokio::io::copy(&mut input.take(LINGER_BYTES), &mut tokio::io::sink())
                .await
                .is_ok_and(|read| read == LINGER_BYTES)
        {
            pending::<()>().await;
        }
    };
    _ = timeout(LINGER, Box::pin(linger)).await;
}

struct Connection<H: ConnectionHandler> {
    outbox: Arc<Outbox>,
    handler: H,
    /// `None` until the client's hello.
    session: Option<Arc<Session>>,
    watching: Option<Watching>,
    rate_limit: RateLimit,
}

impl<H: ConnectionHandler> Connection<H> {
    async fn read(&mut self, input: &mut (impl AsyncRead + Unpin)) {
        let mut reader = if H::HOST_RUN { Reader::of_lines() } else { Reader::of_client() };
        let mut chunk = [0; 1024];
        let (hello_within, no_hello) = self.handler.hello_timeout();
        let mut hello_timer = pin!(sleep(hello_within));
        let mut partial_reads = 0;
        let mut throttle = OutputThrottle::new(STDOUT_BYTES_PER_SECOND);
        let mut last_read = 0;
        loop {
            if H::HOST_RUN
                && let Some(wait) = throttle.count(last_read)
            {
                Box::pin(sleep(wait)).await;
            } else if H::HOST_RUN && last_read == chunk.len() {
                // There is more to read, and a rival's answer must not wait behind it.
                tokio::task::yield_now().await;
            }
            let earned_reads = reader.unfinished().len() / BYTES_PER_PARTIAL_READ;
            if !H::HOST_RUN && partial_reads >= MAX_PARTIAL_READS + earned_reads {
                Box::pin(sleep(SLOW_READ_INTERVAL)).await;
            }
            partial_reads += 1;
            let watching = async {
                match &mut self.watching {
                    Some(watching) => watching.await,
                    None => pending().await,
                }
            };
            tokio::select! {
                biased;
                () = &mut hello_timer, if self.session.is_none() => return self.refuse(no_hello),
                () = watching => self.watching = None,
                read = input.read(&mut chunk) => match read {
                    Ok(count @ 1..) => { reader.push(&chunk[..count]); last_read = count; }
                    _ if H::HOST_RUN => {
                        return self.handler.log(&String::from_utf8_lossy(reader.unfinished()));
                    }
                    _ => return,
                },
            }
            while let Some(decoded) = self.decode_next(&mut reader) {
                partial_reads = 0;
                // A full read means that output is backing up, and then it earns no allowance.
                if H::HOST_RUN && last_read < chunk.len() && matches!(decoded.message, Ok(Some(_)))
                {
                    throttle.allow(STDOUT_BYTES_PER_MESSAGE);
                }
                if H::HOST_RUN && decoded.is_free_draw {
                    throttle.allow(decoded.bytes.min(MAX_DRAWING_BYTES));
                }
                // A connection that has been replaced must not steer, even with turns already read.
                if !H::HOST_RUN && self.outbox.is_closed() {
                    return;
                }
                if self.session.is_none() {
                    self.outbox.set_encoding(reader.encoding());
                }
                if let Err(error) = self.handle(decoded).await {
                    let closes = error.code.closes()
                        || (self.session.is_none() && error.code == ErrorCode::BadMessage);
                    self.refuse(error);
                    if closes {
                        return;
                    }
                }
            }
        }
    }

    /// `None` until more bytes arrive.
    fn decode_next(&mut self, reader: &mut Reader) -> Option<Decoded> {
        let frame = reader.next_frame().transpose()?;
        let decoded = match frame {
            Ok(frame) if H::HOST_RUN => decode_or_log(frame, |line| self.handler.log(line)),
            Ok(frame) => match ClientMessage::decode(frame) {
                Ok(Some(message))
                    if frame.payload.len() > MAX_CLIENT_MESSAGE
                        && !matches!(message, ClientMessage::Draw { .. }) =>
                {
                    return Some(Decoded::too_large(TooLarge(MAX_CLIENT_MESSAGE)));
                }
                decoded => decoded,
            },
            Err(too_large) if H::HOST_RUN => {
                self.handler.log(&format!("[a line was left out: {too_large}]"));
                Ok(None)
            }
            Err(too_large) => return Some(Decoded::too_large(too_large)),
        };
        let is_draw = match &decoded {
            Ok(Some(message)) => matches!(message, ClientMessage::Draw { .. }),
            _ => frame.is_ok_and(Frame::may_be_draw),
        };
        Some(Decoded {
            message: decoded.map_err(|BadMessage(why)| WireError::new(ErrorCode::BadMessage, why)),
            bytes: frame.map_or(0, |frame| frame.payload.len()),
            is_free_draw: is_draw && self.session.as_ref().is_some_and(|it| it.free_draws.spend()),
        })
    }

    async fn handle(&mut self, decoded: Decoded) -> Result<(), WireError> {
        if !H::HOST_RUN && !decoded.is_free_draw {
            let message = decoded.message.as_ref().ok().and_then(Option::as_ref);
            let free = self.session.as_ref().map(|session| &session.free_messages);
            self.rate_limit.check(message, decoded.bytes, free, now)?;
        }
        let bad_message = |reason| Err(WireError::new(ErrorCode::BadMessage, reason));
        let Some(message) = decoded.message? else { return Ok(()) };
        let Some(session) = &self.session else {
            return match message {
                ClientMessage::Hello(hello) => Box::pin(self.handle_hello(hello)).await,
                _ => bad_message(r#"the first message must be {"type":"hello","protocol":1}"#),
            };
        };
        let mut pass_on = |request| self.handler.request(session, &self.outbox, request).map(drop);
        let (kind, request) = match message {
            ClientMessage::Turn { to, answering } => return session.turn(to, answering),
            ClientMessage::Draw { answering, drawing } => return session.draw(answering, &drawing),
            ClientMessage::Hello(_) => return bad_message("hello comes only once"),
            ClientMessage::Name { name } => {
                return pass_on(Request::Rename(checked_name(name)?));
            }
            ClientMessage::Start => return pass_on(Request::Start),
            ClientMessage::Pause { paused } => return pass_on(Request::Pause(paused)),
            ClientMessage::Ready(ready) => {
                ("ready", Request::Ready(Ready { pit: checked_pit(ready.pit)?, ..ready }))
            }
            ClientMessage::Watch { game: Some(game), .. } => ("watch", Request::WatchGame(game)),
            ClientMessage::Watch { pit, .. } => ("watch", Request::WatchPit(checked_pit(pit)?)),
        };
        if session.update(|inner| inner.state.give_up_game(kind))? {
            self.watching = self.handler.request(session, &self.outbox, request)?;
        }
        Ok(())
    }

    async fn handle_hello(&mut self, mut hello: Hello) -> Result<(), WireError> {
        if hello.protocol != PROTOCOL {
            let reason = format!("this server speaks protocol {PROTOCOL}, not {}", hello.protocol);
            return Err(WireError::new(ErrorCode::BadProtocol, reason));
        }
        hello.name = hello.name.filter(|_| !H::HOST_RUN).map(checked_name).transpose()?;
        let human = hello.human;
        let is_resuming = hello.resume.is_some();
        let session = self.handler.admit(hello).await?;
        session.connect(&self.outbox, human, is_resuming, self.handler.web_port())?;
        self.handler.connection_changed(&session);
        tracing::debug!(name = session.name(), "welcomed");
        self.session = Some(session);
        Ok(())
    }

    fn refuse(&mut self, error: WireError) {
        self.handler.log(&format!("[refused: {error}]"));
        if let Some(session) = &self.session
            && let Some(seat) = &mut session.lock().state.seat
        {
            seat.was_refused = true;
        }
        self.outbox.send_error(error);
    }

    fn leave_session(&mut self) {
        self.watching = None;
        if let Some(session) = self.session.take()
            && session.disconnect(&self.outbox)
        {
            self.handler.connection_changed(&session);
        }
    }
}

impl<H: ConnectionHandler> Drop for Connection<H> {
    fn drop(&mut self) {
        self.leave_session();
        self.outbox.release();
    }
}

fn checked_pit(pit: Option<String>) -> Result<Option<String>, WireError> {
    pit.map(checked_name).transpose().map_err(WireError::bad_pit)
}

fn checked_name(name: String) -> Result<String, WireError> {
    let checked = names::check(&name).map(String::from);
    checked.map_err(|error| WireError::new(ErrorCode::BadName, error.to_string()))
}
