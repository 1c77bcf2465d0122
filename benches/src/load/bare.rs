//! The baseline: one thread sleeps to each deadline and writes, and one reads and throws away.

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
use snake_shared::wire::Frame;

use super::{
    Load, SETTLING,
    run::Window,
    timetable::{self, Timetable},
};

/// What a server sent to its first pit, and where in the period each pit's deadlines lay.
#[derive(Serialize, Deserialize)]
pub struct Tape {
    load: Load,
    phases: Vec<Duration>,
    first_tick: u32,
    frames: Vec<Vec<u8>>,
}

impl Tape {
    pub fn new(load: &Load, window: &Window, timetable: &Timetable) -> Result<Self> {
        let (first, from) = (&window.players[0], window.span.start - SETTLING);
        let skip = first.receipts.partition_point(|&(tick, arrived)| tick == 0 || arrived < from);
        let first_tick = first.receipts.get(skip).context("the first pit stopped early")?.0;
        let frames = first.payloads[skip..].iter().map(|payload| {
            let mut bytes = Vec::new();
            Frame::snapshot(load.encoding(), payload).write(load.encoding(), &mut bytes);
            bytes
        });
        let earliest = timetable.grids.iter().map(|grid| grid[0].1).min().context("no pits")?;
        let phase = |grid: &Vec<(u32, Instant)>| {
            let nanos = (grid[0].1 - earliest).as_nanos() % load.period().as_nanos();
            Duration::from_nanos(nanos as u64)
        };
        let phases = timetable.grids.iter().map(phase).collect();
        Ok(Self { load: load.clone(), phases, first_tick, frames: frames.collect() })
    }

    /// The deadlines, when it is played from `begin`.
    pub fn timetable(&self, begin: Instant) -> Timetable {
        let grids = self.phases.iter().map(|&phase| vec![(self.first_tick, begin + phase)]);
        Timetable { period: self.load.period(), grids: grids.collect() }
    }
}

/// Reads a tape and then the moment to begin from standard input, a line each.
pub fn main() -> Result<()> {
    let mut lines = io::stdin().lines();
    let mut line = || anyhow::Ok(lines.next().context("the generator has gone")??);
    let tape: Tape = serde_json::from_str(&line()?)?;
    let listener = {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let _inside = runtime.enter();
        snake_server::tcp::bind((Ipv4Addr::LOCALHOST, 0).into())?.into_std()?
    };
    listener.set_nonblocking(false)?;
    eprintln!("listening on {}\nCtrl-C stops it.", listener.local_addr()?);

    // Clients connect one at a time, so they are accepted in the order of their pits.
    let (Load { players, spectators, seats, .. }, poll) = (tape.load.clone(), Poll::new()?);
    let registry = poll.registry().try_clone()?;
    let accept = move |index| {
        let (stream, _): (TcpStream, _) = listener.accept()?;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        let mut stream = mio::net::TcpStream::from_std(stream);
        registry.register(&mut stream, Token(index), Interest::READABLE).map(|()| stream)
    };
    let (mut sockets, mut pits) = (Vec::new(), vec![Vec::new(); tape.load.pits()]);
    for index in 0..players + spectators {
        sockets.push(accept(index)?);
        let pit = index.checked_sub(players).map_or(index / seats, |watcher| watcher % pits.len());
        pits[pit].push(index);
    }
    let begin = timetable::instant(line()?.parse()?);
    for _ in 0..tape.load.pests {
        sockets.push(accept(sockets.len())?);
    }
    let sockets = Arc::new(sockets);
    let read = sockets.clone();
    thread::spawn(move || discard(poll, &read));

    let mut pits: Vec<_> = tape.phases.iter().copied().zip(pits).collect();
    pits.sort();
    for (tick, frame) in (0..).zip(&tape.frames) {
        for (phase, members) in &pits {
            let deadline = begin + tape.load.period() * tick + *phase;
            thread::sleep(deadline.saturating_duration_since(Instant::now()));
            members.iter().try_for_each(|&member| write_all(&sockets[member], frame))?;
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
    let (mut events, mut chunk) = (Events::with_capacity(1024), [0; 1024]);
    loop {
        _ = poll.poll(&mut events, None);
        for Token(index) in events.iter().map(|event| event.token()) {
            let more = |count| count == 1024 || (cfg!(windows) && count > 0);
            while (&sockets[index]).read(&mut chunk).is_ok_and(more) {}
        }
    }
}
