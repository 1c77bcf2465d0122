//! What is waiting to be written to one client. Sending never waits.

use std::{
    collections::VecDeque,
    future::poll_fn,
    io,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Waker, ready},
    time::Duration,
};

use bytes::{Buf, Bytes};
use parking_lot::Mutex;
use snake_shared::wire::{Encoding, ErrorCode, ServerMessage, WireError};
use tokio::{io::AsyncWrite, sync::Notify, time::timeout};

use crate::game::SharedSnapshot;

const MAX_WAITING: usize = 256;
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);

/// A sender writes straight to the stream if that can be done without waiting, which is nearly
/// always, and saves waking a task for each snapshot. Otherwise the message waits here, where a
/// newer snapshot replaces an older one, and the connection's task writes it in [`Outbox::run`].
pub struct Outbox {
    state: Mutex<State>,
    changed: Notify,
    /// Nothing more is accepted. It is set only with `state` locked, but can be read without: a
    /// connection asks for each message, and must not wait for a snapshot that is being written.
    closed: AtomicBool,
}

struct State {
    stream: Pin<Box<dyn AsyncWrite + Send>>,
    encoding: Encoding,
    /// The rest of a message that has been started.
    writing: Bytes,
    /// Messages, each with whether it may be skipped.
    waiting: VecDeque<(Bytes, bool)>,
    /// The stream is full. Only the connection's task may then poll it, or its waker would be lost.
    backed_up: bool,
}

impl Outbox {
    pub fn new(stream: impl AsyncWrite + Send + 'static) -> Arc<Self> {
        let state = State {
            stream: Box::pin(stream),
            encoding: Encoding::Json,
            writing: Bytes::new(),
            waiting: VecDeque::new(),
            backed_up: false,
        };
        Arc::new(Self { state: Mutex::new(state), changed: Notify::new(), closed: false.into() })
    }

    pub fn set_encoding(&self, encoding: Encoding) {
        self.state.lock().encoding = encoding;
    }

    pub fn send(&self, message: &ServerMessage) {
        let mut state = self.state.lock();
        let bytes = state.encode(message);
        self.push(&mut state, bytes, false);
    }

    /// Sends a snapshot, which a newer one may replace unless it is a game's last.
    pub fn send_snapshot(&self, snapshot: &SharedSnapshot<'_>) {
        self.send_snapshot_releasing(snapshot, ());
    }

    /// The same, for a caller whose `lock` keeps its messages in order. That is released once no
    /// other message can come first, and so is not held during the write.
    pub(super) fn send_snapshot_releasing<L>(&self, snapshot: &SharedSnapshot<'_>, lock: L) {
        let mut state = self.state.lock();
        drop(lock);
        let bytes = snapshot.encode(state.encoding);
        state.waiting.retain(|&(_, skippable)| !skippable);
        self.push(&mut state, bytes, !snapshot.is_last());
    }

    /// Sends an error, and closes the connection if it is of that kind.
    pub fn send_error(&self, error: WireError) {
        tracing::debug!(code = error.code.name(), "refused a client");
        let closes = error.code.closes();
        let mut state = self.state.lock();
        let bytes = state.encode(&ServerMessage::Error(error));
        self.push(&mut state, bytes, false);
        if closes {
            self.close_locked(&state);
        }
    }

    pub fn close(&self) {
        self.close_locked(&self.state.lock());
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Acquire)
    }

    /// Writes whatever backs up, until the connection is closed.
    pub async fn run(&self) {
        loop {
            if self.is_closed() {
                return;
            } else if !self.state.lock().backed_up {
                self.changed.notified().await;
                continue;
            }
            tokio::select! {
                biased;
                () = self.changed.notified() => {}
                wrote = timeout(WRITE_TIMEOUT, poll_fn(|context| self.poll_write(&mut self.state.lock(), context))) => {
                    if wrote.is_err() {
                        let message = format!("this client has read nothing for {} s", WRITE_TIMEOUT.as_secs());
                        self.send_error(WireError::new(ErrorCode::Timeout, message));
                    }
                }
            }
        }
    }

    /// Writes what is left, and ends the stream.
    pub async fn finish(&self) {
        self.close();
        while self.state.lock().backed_up {
            poll_fn(|context| self.poll_write(&mut self.state.lock(), context)).await;
        }
        _ = poll_fn(|context| self.state.lock().stream.as_mut().poll_shutdown(context)).await;
    }

    /// Closes the stream now, even if a game still holds this outbox.
    pub fn release(&self) {
        let mut state = self.state.lock();
        self.discard(&mut state);
        state.stream = Box::pin(tokio::io::sink());
    }

    fn push(&self, state: &mut State, bytes: Bytes, skippable: bool) {
        if self.is_closed() {
            return;
        }
        if !state.backed_up {
            state.writing = bytes;
            let mut context = Context::from_waker(Waker::noop());
            while !state.writing.is_empty() && self.poll_write(state, &mut context).is_ready() {}
            state.backed_up = !state.writing.is_empty();
            if state.backed_up {
                self.changed.notify_one();
            }
        } else if state.waiting.len() < MAX_WAITING {
            state.waiting.push_back((bytes, skippable));
        } else {
            let message =
                format!("{MAX_WAITING} messages are waiting for this client to read them");
            let error =
                state.encode(&ServerMessage::Error(WireError::new(ErrorCode::Timeout, message)));
            state.waiting.push_back((error, false));
            self.close_locked(state);
        }
    }

    /// Ready once some bytes are written, or the stream has failed.
    fn poll_write(&self, state: &mut State, context: &mut Context<'_>) -> Poll<()> {
        match ready!(state.stream.as_mut().poll_write(context, &state.writing)) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => self.discard(state),
            Ok(count) if count < state.writing.len() => state.writing.advance(count),
            Ok(_) => {
                state.writing = state.waiting.pop_front().unwrap_or_default().0;
                state.backed_up = !state.writing.is_empty();
            }
        }
        Poll::Ready(())
    }

    fn discard(&self, state: &mut State) {
        state.writing = Bytes::new();
        state.waiting.clear();
        state.backed_up = false;
        self.close_locked(state);
    }

    fn close_locked(&self, _locked: &State) {
        self.closed.store(true, Ordering::Release);
        self.changed.notify_one();
    }
}

impl State {
    fn encode(&self, message: &ServerMessage) -> Bytes {
        let mut bytes = Vec::new();
        message.encode(self.encoding, &mut bytes);
        bytes.into()
    }
}
