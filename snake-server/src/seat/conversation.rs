//! The one conversation with a client, over TCP, a WebSocket or a child process's pipes.

use std::{
    future::pending,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::BoxFuture;
use snake_shared::{
    GameId, names,
    wire::{
        Answering, BadMessage, ClientMessage, ErrorCode, Frame, Hello, PROTOCOL, Reader, Refusal,
    },
};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    time::{sleep, timeout},
};

use super::{Outbox, Peer};
use crate::game::now;

const MESSAGES_A_SECOND: u32 = 200;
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

/// What a client can ask of the place that it has come to. Names have been checked.
#[derive(Debug)]
pub enum Request {
    Rename(String),
    Ready(Option<String>),
    WatchPit(Option<String>),
    WatchGame(GameId),
}

/// The place that a client has come to: the arena, or the supervisor of a child process.
pub trait Reception: Send {
    /// Whether the client is a program that the host runs. Such a program has no rate limit, and
    /// nothing that it prints by mistake costs it anything.
    const HOST_RUN: bool = false;

    /// How long the client has to say hello, and what it is told if it does not.
    fn patience(&self) -> (Duration, Refusal);

    /// Finds out who the client is.
    fn admit(&mut self, hello: Hello) -> impl Future<Output = Result<Arc<Peer>, Refusal>> + Send;

    /// Does what the client asks. A future that it returns is run until the next such request.
    fn request(
        &mut self,
        peer: &Arc<Peer>,
        outbox: &Arc<Outbox>,
        request: Request,
    ) -> Result<Option<BoxFuture<'static, ()>>, Refusal>;

    /// The peer has a new connection or none, so whatever it was waiting for is forgotten.
    fn forget(&mut self, _peer: &Arc<Peer>) {}

    /// A host-run program printed something that is not a message, or was refused.
    fn note(&mut self, _line: &str) {}
}

/// Talks to one client until either side closes `outbox` or the stream ends.
pub async fn converse<R: Reception>(
    input: impl AsyncRead + Send,
    outbox: Arc<Outbox>,
    reception: R,
) {
    let mut input = pin!(input);
    let (patience, impatience) = reception.patience();
    let mut talk = Conversation {
        outbox: outbox.clone(),
        reception,
        peer: None,
        watching: None,
        window: (now(), 0),
        answered: None,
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

struct Conversation<R: Reception> {
    outbox: Arc<Outbox>,
    reception: R,
    /// `None` until its hello.
    peer: Option<Arc<Peer>>,
    watching: Option<BoxFuture<'static, ()>>,
    /// When the current second began, and the messages counted in it.
    window: (Instant, u32),
    /// The game and tick that it last answered.
    answered: Option<(GameId, u32)>,
}

impl<R: Reception> Conversation<R> {
    async fn listen(
        &mut self,
        input: &mut (impl AsyncRead + Unpin),
        patience: Duration,
        impatience: Refusal,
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
                () = &mut impatient, if self.peer.is_none() => return self.refuse(impatience),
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
                        || (self.peer.is_none() && refusal.code == ErrorCode::BadMessage);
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
    ) -> Option<Result<Option<ClientMessage>, Refusal>> {
        let bad = |BadMessage(message)| Refusal::new(ErrorCode::BadMessage, message);
        Some(match reader.next_frame().transpose()? {
            Ok(frame) if R::HOST_RUN => self.sift(frame).map_err(bad),
            Ok(frame) => ClientMessage::decode(frame).map_err(bad),
            Err(too_large) if R::HOST_RUN => {
                self.reception.note(&format!("[a line was left out: {too_large}]"));
                Ok(None)
            }
            Err(too_large) => Err(Refusal::new(ErrorCode::TooLarge, too_large.to_string())),
        })
    }

    /// Tells a program's messages from its stray prints, even where one runs into the other.
    fn sift(&mut self, frame: Frame<'_>) -> Result<Option<ClientMessage>, BadMessage> {
        let error = match ClientMessage::decode(frame) {
            Err(error) => error,
            message => return message,
        };
        let line = String::from_utf8_lossy(frame.payload);
        if let Some((stray, rest)) = line.rfind('{').map(|brace| line.split_at(brace))
            && let Ok(Some(message)) = ClientMessage::decode(Frame::json(rest.as_bytes()))
        {
            self.reception.note(stray);
            return Ok(Some(message));
        }
        self.reception.note(&line);
        let is_of = |kind| line.replace(' ', "").contains(&format!(r#""type":"{kind}""#));
        let meant_as_one =
            line.starts_with('{') && ["turn", "hello", "ready"].into_iter().any(is_of);
        if meant_as_one { Err(error) } else { Ok(None) }
    }

    async fn hear(&mut self, heard: Result<Option<ClientMessage>, Refusal>) -> Result<(), Refusal> {
        self.count(heard.as_ref().ok().and_then(Option::as_ref))?;
        let bad = |message| Err(Refusal::new(ErrorCode::BadMessage, message));
        let Some(message) = heard? else { return Ok(()) };
        let Some(peer) = &self.peer else {
            return match message {
                ClientMessage::Hello(hello) => Box::pin(self.greet(hello)).await,
                _ => bad(r#"the first message must be {"type":"hello","protocol":1}"#),
            };
        };
        let (kind, request) = match message {
            ClientMessage::Turn { to, answering } => return peer.turn(to, answering),
            ClientMessage::Hello(_) => return bad("hello comes only once"),
            ClientMessage::Name { name } => {
                return self
                    .reception
                    .request(peer, &self.outbox, Request::Rename(checked(name)?))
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
        if peer.stand_up(kind)? {
            self.watching = self.reception.request(peer, &self.outbox, request)?;
        }
        Ok(())
    }

    async fn greet(&mut self, mut hello: Hello) -> Result<(), Refusal> {
        if hello.protocol != PROTOCOL {
            let message = format!("this server speaks protocol {PROTOCOL}, not {}", hello.protocol);
            return Err(Refusal::new(ErrorCode::BadProtocol, message));
        }
        hello.name = hello.name.filter(|_| !R::HOST_RUN).map(checked).transpose()?;
        let (human, resuming) = (hello.human, hello.resume.is_some());
        let peer = self.reception.admit(hello).await?;
        peer.attach(&self.outbox, human, resuming)?;
        self.reception.forget(&peer);
        tracing::debug!(name = peer.name(), "welcomed");
        self.peer = Some(peer);
        Ok(())
    }

    /// Applies the rate limit. Blank lines and nonsense count too, or they would be a free flood.
    fn count(&mut self, message: Option<&ClientMessage>) -> Result<(), Refusal> {
        let owed = match message {
            Some(&ClientMessage::Turn { answering: Some(Answering { game, tick }), .. }) => {
                self.answered.replace((game, tick)) != Some((game, tick))
            }
            Some(ClientMessage::Ready { .. }) => true,
            _ => false,
        };
        if R::HOST_RUN || (owed && self.peer.as_ref().is_some_and(|peer| peer.spend_free_message()))
        {
            return Ok(());
        }
        let (now, (since, counted)) = (now(), self.window);
        self.window =
            if now - since < Duration::from_secs(1) { (since, counted + 1) } else { (now, 1) };
        if self.window.1 > MESSAGES_A_SECOND {
            let message =
                format!("over {MESSAGES_A_SECOND} messages a second: answer each snapshot once");
            return Err(Refusal::new(ErrorCode::TooFast, message));
        }
        Ok(())
    }

    fn refuse(&mut self, refusal: Refusal) {
        self.reception.note(&format!("[refused: {refusal}]"));
        self.outbox.refuse(refusal);
    }

    fn part(&mut self) {
        self.watching = None;
        if let Some(peer) = self.peer.take().filter(|peer| peer.detach(&self.outbox)) {
            self.reception.forget(&peer);
        }
    }
}

impl<R: Reception> Drop for Conversation<R> {
    fn drop(&mut self) {
        self.part();
        self.outbox.release();
    }
}

fn checked(name: String) -> Result<String, Refusal> {
    let refuse = |error: names::NameError| Refusal::new(ErrorCode::BadName, error.to_string());
    names::check(&name).map(String::from).map_err(refuse)
}
