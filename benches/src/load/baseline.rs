//! The baseline: a server with no game in it. One thread sleeps until each deadline and writes
//! recorded frames, and another reads and discards the answers. They have the priorities of the
//! server's clock and of its connections.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{Ipv4Addr, TcpStream},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use mio::{Events, Interest, Poll, Token};
use serde::{Deserialize, Serialize};
use snake_server::priority::Priority;
use snake_shared::wire::Frame;

use super::{
    Load,
    config::WARM_UP,
    deadlines::{self, Deadlines},
    results::Observations,
};

/// What a server sent to its first pit, and where in the period each pit's deadlines lay.
#[derive(Serialize, Deserialize)]
pub struct RecordedFrames {
    load: Load,
    phases: Vec<Duration>,
    first_tick: u32,
    frames: Vec<Vec<u8>>,
}

impl RecordedFrames {
    pub fn new(load: &Load, observations: &Observations, deadlines: &Deadlines) -> Result<Self> {
        let first = &observations.players[0];
        let from = observations.span.start - WARM_UP;
        let skip = first.receipts.partition_point(|&(tick, arrived)| tick == 0 || arrived < from);
        let first_tick = first.receipts.get(skip).context("the first pit stopped early")?.0;
        let frames = first.payloads[skip..].iter().map(|payload| {
            let mut bytes = Vec::new();
            Frame::snapshot(load.encoding(), payload).write(load.encoding(), &mut bytes);
            bytes
        });
        let earliest = deadlines
            .anchors
            .iter()
            .map(|pit_anchors| pit_anchors[0].1)
            .min()
            .context("no pits")?;
        let phase = |pit_anchors: &Vec<(u32, Instant)>| {
            let nanos = (pit_anchors[0].1 - earliest).as_nanos() % load.period().as_nanos();
            Duration::from_nanos(nanos as u64)
        };
        let phases = deadlines.anchors.iter().map(phase).collect();
        Ok(Self { load: load.clone(), phases, first_tick, frames: frames.collect() })
    }

    /// The deadlines if the frames are sent starting at `begin`.
    pub fn deadlines(&self, begin: Instant) -> Deadlines {
        let anchors = self.phases.iter().map(|&phase| vec![(self.first_tick, begin + phase)]);
        Deadlines { period: self.load.period(), anchors: anchors.collect() }
    }
}

/// Reads the recorded frames and then the time to begin from standard input, a line each.
pub fn main() -> Result<()> {
    let mut lines = io::stdin().lines();
    let mut line = || anyhow::Ok(lines.next().context("the generator has gone")??);
    let recording: RecordedFrames = serde_json::from_str(&line()?)?;
    let listener = {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let _inside = runtime.enter();
        snake_server::tcp::bind((Ipv4Addr::LOCALHOST, 0).into())?.into_std()?
    };
    listener.set_nonblocking(false)?;
    eprintln!("listening on {}\nCtrl-C stops it.", listener.local_addr()?);

    // Clients connect one at a time, so they are accepted in the order of their pits.
    let Load { players, spectators, seats, .. } = recording.load.clone();
    let poll = Poll::new()?;
    let registry = poll.registry().try_clone()?;
    let accept = move |index| {
        let (stream, _): (TcpStream, _) = listener.accept()?;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        let mut stream = mio::net::TcpStream::from_std(stream);
        registry.register(&mut stream, Token(index), Interest::READABLE).map(|()| stream)
    };
    let mut sockets = Vec::new();
    let mut pits = vec![Vec::new(); recording.load.pits()];
    for index in 0..players + spectators {
        sockets.push(accept(index)?);
        let pit =
            index.checked_sub(players).map_or(index / seats, |spectator| spectator % pits.len());
        pits[pit].push(index);
    }
    let begin = deadlines::instant(line()?.parse()?);
    for _ in 0..recording.load.pests {
        sockets.push(accept(sockets.len())?);
    }
    let sockets = Arc::new(sockets);
    let read = sockets.clone();
    thread::spawn(move || {
        Priority::Connections.apply();
        discard(poll, &read);
    });

    let mut pits: Vec<_> = recording.phases.iter().copied().zip(pits).collect();
    pits.sort();
    for (tick, frame) in (0..).zip(&recording.frames) {
        for (phase, clients) in &pits {
            let deadline = begin + recording.load.period() * tick + *phase;
            thread::sleep(deadline.saturating_duration_since(Instant::now()));
            clients.iter().try_for_each(|&client| write_all(&sockets[client], frame))?;
        }
    }
    line().map(drop)
}

fn write_all(mut socket: &mio::net::TcpStream, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match socket.write(bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => thread::yield_now(),
            written => bytes = &bytes[written?..],
        }
    }
    Ok(())
}

fn discard(mut poll: Poll, sockets: &[mio::net::TcpStream]) {
    let mut events = Events::with_capacity(1024);
    let mut chunk = [0; 1024];
    loop {
        _ = poll.poll(&mut events, None);
        for Token(index) in events.iter().map(|event| event.token()) {
            let more = |count| count == 1024 || (cfg!(windows) && count > 0);
            while (&sockets[index]).read(&mut chunk).is_ok_and(more) {}
        }
    }
}
