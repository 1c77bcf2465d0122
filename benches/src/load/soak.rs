//! Players and spectators come and go, while the server's memory, tasks and descriptors are read.

use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use serde::Serialize;
use snake_shared::wire::{
    ClientMessage, Encoding, Hello, PROTOCOL, Reader, ServerMessage, Snapshot, Steer,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::{Instant, sleep_until, timeout},
};

use super::Executable;

const READINGS: u32 = 10;
const MAX_STAY: Duration = Duration::from_secs(20);

#[derive(Serialize)]
pub struct Reading {
    seconds: u64,
    ticks: u64,
    connections: u64,
    games: u64,
    tasks: u64,
    descriptors: usize,
    memory_mb: f64,
}

impl Reading {
    pub const HEADER: &str = "seconds     ticks  connections  games  tasks  descriptors     MB";

    pub fn line(&self) -> String {
        let Self { seconds, ticks, connections, games, tasks, descriptors, memory_mb } = self;
        format!(
            "{seconds:>7} {ticks:>9} {connections:>12} {games:>6} {tasks:>6} {descriptors:>12} {memory_mb:>6.1}"
        )
    }
}

pub fn run(
    executable: &Executable,
    clients: u64,
    length: Duration,
    mut report: impl FnMut(Reading),
) -> Result<()> {
    let server = executable
        .server_with("serve --players 8 --wait 2 --countdown 1 --house greedy --max-ticks 150")?;
    let web = server.web.as_deref().and_then(|url| url.strip_prefix("http://"));
    let web = web.context("the server named no web address")?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        (0..clients)
            .for_each(|seed| drop(tokio::spawn(reconnect_repeatedly(server.address, seed))));
        let began = Instant::now();
        for reading in 1..=READINGS {
            sleep_until(began + length * reading / READINGS).await;
            let usage = server.usage()?;
            let metrics = metrics(web).await?;
            let figure = |name: &str| {
                let prefix = format!("snakefest_{name} ");
                let value =
                    metrics.lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok());
                value.with_context(|| format!("/metrics has no {name}"))
            };
            report(Reading {
                seconds: began.elapsed().as_secs(),
                ticks: figure("ticks_total")?,
                connections: figure("connections")?,
                games: figure("games")?,
                tasks: figure("tasks")?,
                descriptors: usage.descriptors,
                memory_mb: usage.memory as f64 / 1e6,
            });
        }
        Ok(())
    })
}

async fn metrics(web: &str) -> Result<String> {
    let mut stream = TcpStream::connect(web).await?;
    let mut reply = String::new();
    stream.write_all(format!("GET /metrics HTTP/1.0\r\nHost: {web}\r\n\r\n").as_bytes()).await?;
    timeout(Duration::from_secs(10), stream.read_to_string(&mut reply)).await??;
    Ok(reply)
}

/// Hangs up at a random moment, and comes back as someone new or with `resume`.
async fn reconnect_repeatedly(address: SocketAddr, seed: u64) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut resume = None;
    loop {
        let leave = Instant::now() + MAX_STAY.mul_f64(rng.random());
        resume = resume.filter(|_| rng.random_ratio(1, 3));
        _ = tokio::time::timeout_at(leave, run_connection(address, &mut resume, &mut rng)).await;
        sleep_until(leave).await;
    }
}

async fn run_connection(
    address: SocketAddr,
    resume: &mut Option<String>,
    rng: &mut ChaCha8Rng,
) -> Result<()> {
    let mut stream = TcpStream::connect(address).await?;
    let mut reader = Reader::of_server(Encoding::Json);
    let pit = Some(rng.random_range(0..10).to_string());
    let request = match rng.random_ratio(1, 5) {
        true => ClientMessage::Watch { game: None, pit },
        false => ClientMessage::ready(pit),
    };
    let mut chunk = [0; 8192];
    let mut out = Vec::new();
    let mut seated = false;
    let hello = Hello { protocol: PROTOCOL, resume: resume.take(), ..Hello::default() };
    ClientMessage::Hello(hello).encode(Encoding::Json, &mut out);
    loop {
        stream.write_all(&std::mem::take(&mut out)).await?;
        let count = stream.read(&mut chunk).await?;
        anyhow::ensure!(count > 0, "closed");
        reader.push(&chunk[..count]);
        while let Some(frame) = reader.next_frame()? {
            let reply = match Snapshot::peek(frame) {
                Some(shown) if seated => {
                    let to = Steer::ALL[4..].choose(rng).map_or(Steer::STRAIGHT, |it| it.0);
                    ClientMessage::Turn { to, answering: Some(shown) }
                }
                Some(_) => continue,
                None => match ServerMessage::decode(frame)? {
                    Some(ServerMessage::Welcome(welcome)) => {
                        *resume = Some(welcome.resume);
                        request.clone()
                    }
                    Some(ServerMessage::End(_)) if seated => request.clone(),
                    Some(ServerMessage::Start(start)) => {
                        seated = start.you.is_some();
                        continue;
                    }
                    _ => continue,
                },
            };
            reply.encode(Encoding::Json, &mut out);
        }
    }
}
