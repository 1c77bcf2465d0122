//! The one conversation with a client, over TCP, a WebSocket or a child process's pipes.

use std::{future::pending, pin::pin, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use snake_shared::{
    names,
    wire::{BadMessage, ClientMessage, ErrorCode, Hello, PROTOCOL, Reader, WireError},
};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    time::{sleep, timeout},
};

use super::{
    ConnectionHandler, Outbox, Request, Session, rate_limit::Allowance, stdout_filter::sift,
};

/// After this many reads in a row that finish no message, a client is read only now and then, so
/// that trickled bytes cost no more than messages do.
const MOST_PIECES: u32 = 16;
const BETWEEN_PIECES: Duration = Duration::from_millis(250);
/// How long a closing connection gets to read its last messages.
const LINGER: Duration = Duration::from_secs(2);
/// How long a program is listened to once its input has ended.
const LAST_WORDS: Duration = Duration::from_millis(500);
/// How much is read from a closing connection, in the hope of seeing it hang up first.
const LINGER_BYTES: u64 = 256 << 10;

/// Talks to one client until either side closes `outbox` or the stream ends.
pub async fn serve_connection<R: ConnectionHandler>(
    input: impl AsyncRead + Send,
    outbox: Arc<Outbox>,
    reception: R,
) {
    let mut input = pin!(input);
    let (patience, impatience) = reception.patience();
    let mut talk = Conversation {
        outbox: outbox.clone(),
        reception,
        session: None,
        watching: None,
        allowance: Allowance::new(),
    };
    let writing = async {
        outbox.run().await;
        if R::HOST_RUN {
            let end_its_input = async {
                outbox.finish().await;
                outbox.release();
                pending::<()>().await;
            };
            _ = Box::pin(timeout(LAST_WORDS, end_its_input)).await;
        }
    };
    tokio::select! {
        biased;
        () = talk.listen(&mut input, patience, impatience) => {}
        () = writing => {}
    }
    talk.part();
    // Closing a socket that has unread input resets it, which can destroy the error just sent.
    let linger = async {
        outbox.finish().await;
        if !R::HOST_RUN
            && tokio::io::copy(&mut input.take(LINGER_BYTES), &mut tokio::io::sink())
                .await
                .is_ok_and(|read| read == LINGER_BYTES)
        {
            pending::<()>().await;
        }
    };
    _ = timeout(LINGER, Box::pin(linger)).await;
}

struct Conversation<R: ConnectionHandler> {
    outbox: Arc<Outbox>,
    reception: R,
    /// `None` until its hello.
    session: Option<Arc<Session>>,
    watching: Option<BoxFuture<'static, ()>>,
    allowance: Allowance,
}

impl<R: ConnectionHandler> Conversation<R> {
    async fn listen(
        &mut self,
        input: &mut (impl AsyncRead + Unpin),
        patience: Duration,
        impatience: WireError,
    ) {
        let mut reader = if R::HOST_RUN { Reader::of_lines() } else { Reader::of_client() };
        let mut chunk = [0; 1024];
        let (mut impatient, mut pieces) = (pin!(sleep(patience)), 0);
        loop {
            if !R::HOST_RUN && pieces >= MOST_PIECES {
                Box::pin(sleep(BETWEEN_PIECES)).await;
            }
            pieces += 1;
            let watching = async {
                match &mut self.watching {
                    Some(watching) => watching.await,
                    None => pending().await,
                }
            };
            tokio::select! {
                biased;
                () = &mut impatient, if self.session.is_none() => return self.refuse(impatience),
                () = watching => self.watching = None,
                read = input.read(&mut chunk) => match read {
                    Ok(count @ 1..) => reader.push(&chunk[..count]),
                    _ if R::HOST_RUN => {
                        return self.reception.note(&String::from_utf8_lossy(reader.unfinished()));
                    }
                    _ => return,
                },
            }
            while let Some(heard) = self.next_message(&mut reader) {
                pieces = 0;
                // A displaced connection must not steer, even with turns that had already arrived.
                if !R::HOST_RUN && self.outbox.is_closed() {
                    return;
                }
                self.outbox.set_encoding(reader.encoding());
                if let Err(refusal) = self.hear(heard).await {
                    let closes = refusal.code.closes()
                        || (self.session.is_none() && refusal.code == ErrorCode::BadMessage);
                    self.refuse(refusal);
                    if closes {
                        return;
                    }
                }
            }
        }
    }

    /// `None` until more bytes arrive. `Ok(None)` is a frame to skip.
    fn next_message(
        &mut self,
        reader: &mut Reader,
    ) -> Option<Result<Option<ClientMessage>, WireError>> {
        let bad = |BadMessage(message)| WireError::new(ErrorCode::BadMessage, message);
        Some(match reader.next_frame().transpose()? {
            Ok(frame) if R::HOST_RUN => sift(frame, |line| self.reception.note(line)).map_err(bad),
            Ok(frame) => ClientMessage::decode(frame).map_err(bad),
            Err(too_large) if R::HOST_RUN => {
                self.reception.note(&format!("[a line was left out: {too_large}]"));
                Ok(None)
            }
            Err(too_large) => Err(WireError::new(ErrorCode::TooLarge, too_large.to_string())),
        })
    }

    async fn hear(
        &mut self,
        heard: Result<Option<ClientMessage>, WireError>,
    ) -> Result<(), WireError> {
        if !R::HOST_RUN {
            let message = heard.as_ref().ok().and_then(Option::as_ref);
            self.allowance.spend(message, self.session.as_deref())?;
        }
        let bad = |message| Err(WireError::new(ErrorCode::BadMessage, message));
        let Some(message) = heard? else { return Ok(()) };
        let Some(session) = &self.session else {
            return match message {
                ClientMessage::Hello(hello) => Box::pin(self.greet(hello)).await,
                _ => bad(r#"the first message must be {"type":"hello","protocol":1}"#),
            };
        };
        let (kind, request) = match message {
            ClientMessage::Turn { to, answering } => return session.turn(to, answering),
            ClientMessage::Hello(_) => return bad("hello comes only once"),
            ClientMessage::Name { name } => {
                return self
                    .reception
                    .request(session, &self.outbox, Request::Rename(checked(name)?))
                    .map(drop);
            }
            ClientMessage::Ready { pit } => {
                ("ready", Request::Ready(pit.map(checked).transpose()?))
            }
            ClientMessage::Watch { game: Some(game), .. } => ("watch", Request::WatchGame(game)),
            ClientMessage::Watch { pit, .. } => {
                ("watch", Request::WatchPit(pit.map(checked).transpose()?))
            }
        };
        if session.stand_up(kind)? {
            self.watching = self.reception.request(session, &self.outbox, request)?;
        }
        Ok(())
    }

    async fn greet(&mut self, mut hello: Hello) -> Result<(), WireError> {
        if hello.protocol != PROTOCOL {
            let message = format!("this server speaks protocol {PROTOCOL}, not {}", hello.protocol);
            return Err(WireError::new(ErrorCode::BadProtocol, message));
        }
        hello.name = hello.name.filter(|_| !R::HOST_RUN).map(checked).transpose()?;
        let (human, resuming) = (hello.human, hello.resume.is_some());
        let session = self.reception.admit(hello).await?;
        session.attach(&self.outbox, human, resuming)?;
        self.reception.forget(&session);
        tracing::debug!(name = session.name(), "welcomed");
        self.session = Some(session);
        Ok(())
    }

    fn refuse(&mut self, refusal: WireError) {
        self.reception.note(&format!("[refused: {refusal}]"));
        if let Some(session) = &self.session {
            session.note_refusal();
        }
        self.outbox.refuse(refusal);
    }

    fn part(&mut self) {
        self.watching = None;
        if let Some(session) = self.session.take().filter(|session| session.detach(&self.outbox)) {
            self.reception.forget(&session);
        }
    }
}

impl<R: ConnectionHandler> Drop for Conversation<R> {
    fn drop(&mut self) {
        self.part();
        self.outbox.release();
    }
}

fn checked(name: String) -> Result<String, WireError> {
    let refuse = |error: names::NameError| WireError::new(ErrorCode::BadName, error.to_string());
    names::check(&name).map(String::from).map_err(refuse)
}
