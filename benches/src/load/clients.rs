//! Many clients on one thread. They record when each snapshot arrives, and do as little else as
//! possible.

use std::{
    io::{ErrorKind, Read, Write},
    net::SocketAddr,
    sync::mpsc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use mio::{Events, Interest, Poll, Token, Waker, net::TcpStream};
use snake_shared::{
    Coordinate, GameId, Turn,
    wire::{
        Answering, ClientMessage, Encoding, Frame, Hello, MAGIC, PROTOCOL, Reader, ServerMessage,
        Snapshot, Steer,
    },
};

use crate::rings::winding_direction;

const WAKER: Token = Token(usize::MAX);
/// The side of the block that each of 64 snakes gets on 256×256.
const BLOCK: i32 = 32;

/// How a player keeps its snake alive without reading the board.
#[derive(Clone, Copy)]
pub enum Route {
    /// Round a 3×3 ring.
    Ring,
    /// Through every cell of its block. It holds the head's cell and the tick, read from the first
    /// snapshot and then advanced without reading the board.
    Winding(Option<(Coordinate, u32)>),
}

pub struct LoadClient {
    stream: TcpStream,
    reader: Reader,
    pub pit: usize,
    /// `None` for a spectator.
    route: Option<Route>,
    you: usize,
    pub game: Option<GameId>,
    /// Each snapshot's tick, and when it came.
    pub receipts: Vec<(u32, Instant)>,
    /// The payload of the newest snapshot, or of every one for a group's first client.
    pub payloads: Vec<Vec<u8>>,
}

pub struct ClientGroup {
    arrivals: mpsc::Sender<LoadClient>,
    waker: Waker,
    thread: JoinHandle<Result<Vec<LoadClient>>>,
}

impl LoadClient {
    /// Connects, and asks to play in the pit with this number, or to watch it.
    pub fn connect(
        address: SocketAddr,
        encoding: Encoding,
        pit: usize,
        route: Option<Route>,
        ticks: usize,
    ) -> Result<Self> {
        let name = Some(pit.to_string());
        let request = match route {
            Some(_) => ClientMessage::ready(name),
            None => ClientMessage::Watch { game: None, pit: name },
        };
        let stream = TcpStream::from_std(open(address, encoding, &request)?);
        // The memory is written now, or every client would take its page faults on the same tick.
        let mut receipts = vec![(0, Instant::now()); ticks];
        receipts.clear();
        let reader = Reader::of_server(encoding);
        let payloads = Vec::new();
        Ok(Self { stream, reader, pit, route, you: 0, game: None, receipts, payloads })
    }

    fn read(&mut self, chunk: &mut [u8], out: &mut Vec<u8>, keep_all: bool) -> Result<()> {
        // A read that does not fill the chunk has emptied the socket, which saves asking again.
        // Windows reports the next event only after a read that would block.
        loop {
            match self.stream.read(chunk) {
                Ok(0) => bail!("the server closed a connection"),
                Ok(count) => {
                    self.reader.push(&chunk[..count]);
                    if count < chunk.len() && !cfg!(windows) {
                        break;
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => return Err(error.into()),
            }
        }
        let arrived = Instant::now();
        let mut newest = None;
        while let Some(frame) = self.reader.next_frame()? {
            let Some(shown) = Snapshot::peek(frame) else {
                match ServerMessage::decode(frame)? {
                    Some(ServerMessage::Start(start)) => self.you = start.you.unwrap_or(0),
                    Some(ServerMessage::Error(error)) => bail!("the server said: {error}"),
                    _ => {}
                }
                continue;
            };
            self.receipts.push((shown.tick, arrived));
            self.game = Some(shown.game);
            newest = Some(shown);
            if let Some(route) = &mut self.route {
                route.find_head(frame, self.you)?;
                match self.payloads.last_mut().filter(|_| !keep_all) {
                    Some(newest) => frame.payload.clone_into(newest),
                    None => self.payloads.push(frame.payload.into()),
                }
            }
        }
        if let (Some(route), Some(shown @ Answering { tick, .. })) = (&mut self.route, newest) {
            out.clear();
            let turn = ClientMessage::Turn { to: route.steer(tick), answering: Some(shown) };
            turn.encode(self.reader.encoding(), out);
            self.stream.write_all(out)?;
        }
        Ok(())
    }
}

impl Route {
    /// Reads the head from the first snapshot. The baseline sends no `start`, so `you` may be 0,
    /// and there any cell will do.
    fn find_head(&mut self, frame: Frame<'_>, you: usize) -> Result<()> {
        if let Self::Winding(tracked @ None) = self
            && let Some(ServerMessage::Snapshot(snapshot)) = ServerMessage::decode(frame)?
        {
            let head = snapshot.snakes[you.saturating_sub(1)].body.first().copied();
            *tracked = Some((head.unwrap_or_default(), snapshot.tick));
        }
        Ok(())
    }

    fn steer(&mut self, tick: u32) -> Steer {
        match self {
            Self::Winding(Some((head, at))) => {
                (*at..tick).for_each(|_| *head = head.step(winding_direction(*head, BLOCK)));
                *at = tick;
                Steer::Compass(winding_direction(*head, BLOCK))
            }
            _ if tick % 2 == 1 => Steer::Relative(Turn::Left),
            _ => Steer::STRAIGHT,
        }
    }
}

impl ClientGroup {
    pub fn start(name: &str, prepare: fn()) -> Result<Self> {
        let poll = Poll::new()?;
        let (arrivals, new_clients) = mpsc::channel();
        let waker = Waker::new(poll.registry(), WAKER)?;
        let thread = thread::Builder::new().name(name.into()).spawn(move || {
            prepare();
            listen(poll, &new_clients)
        })?;
        Ok(Self { arrivals, waker, thread })
    }

    /// If the group's thread has failed, [`stop`](Self::disperse) says why.
    pub fn add(&self, client: LoadClient) {
        _ = self.arrivals.send(client);
        _ = self.waker.wake();
    }

    /// Stops reading. The connections stay open for as long as the clients are kept.
    pub fn stop(self) -> Result<Vec<LoadClient>> {
        drop(self.arrivals);
        self.waker.wake()?;
        self.thread.join().ok().context("a client panicked")?
    }
}

fn listen(mut poll: Poll, new_clients: &mpsc::Receiver<LoadClient>) -> Result<Vec<LoadClient>> {
    let mut clients = Vec::<LoadClient>::new();
    let mut events = Events::with_capacity(1024);
    let mut chunk = vec![0; 64 << 10];
    let mut out = Vec::new();
    loop {
        match poll.poll(&mut events, None) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            polled => polled?,
        }
        for Token(index) in events.iter().map(|event| event.token()) {
            if let Some(client) = clients.get_mut(index) {
                client.read(&mut chunk, &mut out, index == 0)?;
                continue;
            }
            loop {
                let mut client = match new_clients.try_recv() {
                    Ok(client) => client,
                    Err(mpsc::TryRecvError::Empty) => break,
                    Err(mpsc::TryRecvError::Disconnected) => return Ok(clients),
                };
                let token = Token(clients.len());
                poll.registry().register(&mut client.stream, token, Interest::READABLE)?;
                clients.push(client);
            }
        }
    }
}

/// Opens a non-blocking socket, and sends `hello` and then `request` on it.
pub fn open(
    address: SocketAddr,
    encoding: Encoding,
    request: &ClientMessage,
) -> Result<std::net::TcpStream> {
    let mut stream = std::net::TcpStream::connect_timeout(&address, Duration::from_secs(10))
        .context("cannot open another connection")?;
    let mut opening = if encoding == Encoding::Binary { MAGIC.to_vec() } else { Vec::new() };
    ClientMessage::Hello(Hello { protocol: PROTOCOL, ..Hello::default() })
        .encode(encoding, &mut opening);
    request.encode(encoding, &mut opening);
    stream.set_nodelay(true)?;
    stream.write_all(&opening)?;
    stream.set_nonblocking(true)?;
    Ok(stream)
}
