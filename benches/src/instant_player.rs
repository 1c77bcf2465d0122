//! A player with a real session, seat and outbox, but no socket, which answers each snapshot at once.

use std::{
    hint::black_box,
    io::{self, Cursor},
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    task::{Context, Poll},
    time::Duration,
};

use snake_server::{
    game::{
        Fault, Inbox, Input, NamedSeat, Punctuality, Seat, SeatStart, SharedSnapshot, Silence,
        TimedAnswer,
    },
    session::{
        ConnectionHandler, Outbox, Request, Role, Session, SessionSeat, Watching, serve_connection,
    },
};
use snake_shared::{
    Outcome, Pit, Turn,
    wire::{ClientMessage, Encoding, ErrorCode, Hello, MAGIC, PROTOCOL, Steer, WireError},
};
use tokio::io::{AsyncReadExt, AsyncWrite, DuplexStream};

pub struct InstantPlayer {
    session: Arc<Session>,
    writes: Arc<AtomicU64>,
    /// Its connection ends when this is dropped.
    _input: DuplexStream,
}

impl InstantPlayer {
    pub async fn connect(encoding: Encoding) -> Self {
        let (session, writes) = (Session::new("player", Role::Guest), Arc::<AtomicU64>::default());
        let mut hello = Vec::new();
        if encoding == Encoding::Binary {
            hello.extend(MAGIC);
        }
        ClientMessage::Hello(Hello { protocol: PROTOCOL, ..Hello::default() })
            .encode(encoding, &mut hello);
        let (input, silence) = tokio::io::duplex(1);
        let outbox = Outbox::new(WriteCounter(writes.clone()));
        let reader = Cursor::new(hello).chain(silence);
        tokio::spawn(serve_connection(reader, outbox, Admit(session.clone())));
        _ = session.watch_status().wait_for(|status| status.connected).await;
        Self { session, writes, _input: input }
    }

    /// Its snake goes round a ring of 3×3 cells.
    pub fn seat(&self) -> NamedSeat {
        let seat = SessionSeat::new(self.session.clone());
        NamedSeat::new("player", AnsweringSeat { seat, inbox: Arc::default(), index: 0 })
    }

    /// The messages that it has been sent since the last call.
    pub fn take_messages(&self) -> u64 {
        self.writes.swap(0, Ordering::Relaxed)
    }
}

struct AnsweringSeat {
    seat: SessionSeat,
    inbox: Arc<Inbox>,
    index: usize,
}

impl Seat for AnsweringSeat {
    fn start(&mut self, start: SeatStart) {
        (self.inbox, self.index) = (start.inbox.clone(), start.index);
        self.seat.start(start);
    }

    fn show(&mut self, snapshot: &SharedSnapshot<'_>, count: Punctuality) -> Option<TimedAnswer> {
        self.seat.show(snapshot, count);
        let tick = snapshot.pit().tick();
        let turn = if tick % 2 == 1 { Turn::Right } else { Turn::Straight };
        self.inbox.send(self.index, Input::Answer { tick, to: Steer::Relative(turn) });
        None
    }

    fn fault(&mut self, silence: Option<Silence>) -> Option<Fault> {
        self.seat.fault(silence)
    }

    fn end(&mut self, pit: &Pit, outcome: &Outcome) {
        self.seat.end(pit, outcome);
    }
}

struct Admit(Arc<Session>);

impl ConnectionHandler for Admit {
    fn hello_timeout(&self) -> (Duration, WireError) {
        (Duration::from_secs(60), WireError::new(ErrorCode::Timeout, "no hello came"))
    }

    async fn admit(&mut self, _: Hello) -> Result<Arc<Session>, WireError> {
        Ok(self.0.clone())
    }

    fn request(
        &mut self,
        _: &Arc<Session>,
        _: &Arc<Outbox>,
        _: Request,
    ) -> Result<Option<Watching>, WireError> {
        Ok(None)
    }
}

/// A reader that takes everything at once, and counts the writes.
struct WriteCounter(Arc<AtomicU64>);

impl AsyncWrite for WriteCounter {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Poll::Ready(Ok(black_box(bytes).len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
