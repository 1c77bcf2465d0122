//! Many clients on one thread. They note when each snapshot comes, and do as little else as they can.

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

use crate::rings::winding_way;

const NEWS: Token = Token(usize::MAX);
/// The side of the block that each of 64 snakes gets on 256×256.
const BLOCK: i32 = 32;

/// How a player keeps its snake alive without reading the board.
#[derive(Clone, Copy)]
pub enum Route {
    /// Round a 3×3 ring.
    Ring,
    /// Through every cell of its block. It reckons its head, and its tick, from the first snapshot.
    Winding(Option<(Coordinate, u32)>),
}

pub struct Member {
    stream: TcpStream,
    reader: Reader,
    pub pit: usize,
    /// `None` for a spectator.
    route: Option<Route>,
    you: usize,
    pub game: Option<GameId>,
    /// Each snapshot's tick, and when it came.
    pub receipts: Vec<(u32, Instant)>,
    /// The payload of the newest snapshot, or of every one for a crowd's first member.
    pub payloads: Vec<Vec<u8>>,
}

pub struct Crowd {
    arrivals: mpsc::Sender<Member>,
    waker: Waker,
    thread: JoinHandle<Result<Vec<Member>>>,
}

impl Member {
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
            Some(_) => ClientMessage::Ready { pit: name },
            None => ClientMessage::Watch { game: None, pit: name },
        };
        let stream = TcpStream::from_std(open(address, encoding, &request)?);
        // Touched now, or every member would take its page faults on the same tick.
        let mut receipts = vec![(0, Instant::now()); ticks];
        receipts.clear();
        let (reader, payloads) = (Reader::of_server(encoding), Vec::new());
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
        let (arrived, mut newest) = (Instant::now(), None);
        while let Some(frame) = self.reader.next_frame()? {
            let Some(shown) = Snapshot::peek(frame) else {
                match ServerMessage::decode(frame)? {
                    Some(ServerMessage::Start(start)) => self.you = start.you.unwrap_or(0),
                    Some(ServerMessage::Error(refusal)) => bail!("the server said: {refusal}"),
                    _ => {}
                }
                continue;
            };
            self.receipts.push((shown.tick, arrived));
            (self.game, newest) = (Some(shown.game), Some(shown));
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
    /// Bare sockets send no `start`, and there any cell will do.
    fn find_head(&mut self, frame: Frame<'_>, you: usize) -> Result<()> {
        if let Self::Winding(reckoning @ None) = self
            && let Some(ServerMessage::Snapshot(snapshot)) = ServerMessage::decode(frame)?
        {
            let head = snapshot.snakes[you.saturating_sub(1)].body.first().copied();
            *reckoning = Some((head.unwrap_or_default(), snapshot.tick));
        }
        Ok(())
    }

    fn steer(&mut self, tick: u32) -> Steer {
        match self {
            Self::Winding(Some((head, at))) => {
                (*at..tick).for_each(|_| *head = head.step(winding_way(*head, BLOCK)));
                *at = tick;
                Steer::Compass(winding_way(*head, BLOCK))
            }
            _ if tick % 2 == 1 => Steer::Relative(Turn::Left),
            _ => Steer::STRAIGHT,
        }
    }
}

impl Crowd {
    pub fn start(name: &str, prepare: fn()) -> Result<Self> {
        let (poll, (arrivals, door)) = (Poll::new()?, mpsc::channel());
        let waker = Waker::new(poll.registry(), NEWS)?;
        let thread = thread::Builder::new().name(name.into()).spawn(move || {
            prepare();
            listen(poll, &door)
        })?;
        Ok(Self { arrivals, waker, thread })
    }

    /// If the crowd has failed, [`disperse`](Self::disperse) says why.
    pub fn add(&self, member: Member) {
        _ = self.arrivals.send(member);
        _ = self.waker.wake();
    }

    /// Stops reading. The connections stay open for as long as the members are kept.
    pub fn disperse(self) -> Result<Vec<Member>> {
        drop(self.arrivals);
        self.waker.wake()?;
        self.thread.join().ok().context("a client panicked")?
    }
}

fn listen(mut poll: Poll, door: &mpsc::Receiver<Member>) -> Result<Vec<Member>> {
    let (mut members, mut events) = (Vec::<Member>::new(), Events::with_capacity(1024));
    let (mut chunk, mut out) = (vec![0; 64 << 10], Vec::new());
    loop {
        match poll.poll(&mut events, None) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            polled => polled?,
        }
        for Token(index) in events.iter().map(|event| event.token()) {
            if let Some(member) = members.get_mut(index) {
                member.read(&mut chunk, &mut out, index == 0)?;
                continue;
            }
            loop {
                let mut member = match door.try_recv() {
                    Ok(member) => member,
                    Err(mpsc::TryRecvError::Empty) => break,
                    Err(mpsc::TryRecvError::Disconnected) => return Ok(members),
                };
                let token = Token(members.len());
                poll.registry().register(&mut member.stream, token, Interest::READABLE)?;
                members.push(member);
            }
        }
    }
}

/// A socket that will not block, on which hello and then `request` have been said.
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
