//! Collects what the clients received in a span of time, and computes a run's figures from it.

use std::{
    collections::HashMap,
    ops::Range,
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde::Serialize;
use snake_shared::{
    GameId,
    wire::{Frame, ServerMessage},
};

use super::{
    Load,
    clients::{ClientGroup, LoadClient},
    deadlines::Deadlines,
    process::Process,
};
use crate::latency::Latency;

/// A snapshot that is still on its way this long after the measured span counts as lost.
const DRAIN_TIME: Duration = Duration::from_millis(500);

#[derive(Debug, Serialize)]
pub struct Run {
    /// From a tick's deadline to each player's receipt.
    pub players: Latency,
    /// The same, to the receipt of a pit's last player.
    pub last_in_a_pit: Latency,
    pub spectators: Latency,
    /// In the whole run, joining included.
    pub skipped_ticks: u64,
    /// Of one core.
    pub cpu_percent: f64,
    /// Resident, at the end of the measured span.
    pub memory_mb: f64,
    pub alive_percent: f64,
    /// Of the players' snapshots or of the spectators', whichever is less.
    pub arrived_percent: f64,
    /// The mean length of the living snakes, half way through the measured span.
    pub mean_cells: f64,
}

impl Run {
    /// Whether the run is valid. Dead snakes and lost snapshots would make the server's work too
    /// light.
    pub fn counts(&self) -> bool {
        self.alive_percent >= 90.0 && self.arrived_percent >= 99.0
    }
}

/// What was seen of the ticks that were due in a span of time.
pub struct Observations {
    pub span: Range<Instant>,
    pub players: Vec<LoadClient>,
    spectators: Vec<LoadClient>,
    cpu: Duration,
    memory: u64,
}

impl Observations {
    pub fn watch(
        players: ClientGroup,
        spectators: ClientGroup,
        server: &mut Process,
        span: Range<Instant>,
    ) -> Result<Self> {
        let sleep_until = |at: Instant| thread::sleep(at.saturating_duration_since(Instant::now()));
        sleep_until(span.start);
        let before = server.usage()?;
        sleep_until(span.end);
        let after = server.usage()?;
        thread::sleep(DRAIN_TIME);
        let players = players.stop()?;
        let spectators = spectators.stop()?;
        Ok(Self { span, players, spectators, cpu: after.cpu - before.cpu, memory: after.memory })
    }

    /// The game in each pit.
    pub fn games(&self) -> Vec<Option<GameId>> {
        self.players.chunk_by(|a, b| a.pit == b.pit).map(|pit| pit[0].game).collect()
    }

    pub fn summarise(self, load: &Load, deadlines: &Deadlines) -> Result<Run> {
        let delays = |clients: &[LoadClient]| -> Vec<((usize, u32), Duration)> {
            let receipts = clients.iter().flat_map(|m| m.receipts.iter().map(|&r| (m.pit, r)));
            let delay = |(pit, (tick, arrived)): (usize, (u32, Instant))| {
                let deadline =
                    deadlines.deadline(pit, tick).filter(|due| self.span.contains(due))?;
                Some(((pit, tick), arrived - deadline))
            };
            receipts.filter_map(delay).collect()
        };
        let players = delays(&self.players);
        let spectators = delays(&self.spectators);
        let mut last = HashMap::<_, Duration>::new();
        for &(tick, delay) in &players {
            last.entry(tick).and_modify(|last| *last = delay.max(*last)).or_insert(delay);
        }
        let ticks = load.length().div_duration_f64(load.period());
        let arrived = [(players.len(), load.players), (spectators.len(), load.spectators)]
            .map(|(got, clients)| got as f64 / (clients as f64 * ticks));
        let mut alive = 0;
        let mut cells = Vec::new();
        for client in self.players.iter().step_by(load.seats) {
            alive +=
                client.payloads.last().map_or(Ok(0), |it| lengths(load, it).map(|l| l.len()))?;
        }
        let first = &self.players[0];
        let middle = self.span.start + load.length() / 2;
        if let Some(payload) = first.payloads.get(first.receipts.partition_point(|r| r.1 < middle))
        {
            cells = lengths(load, payload)?;
        }
        Ok(Run {
            players: players.into_iter().map(|(_, delay)| delay).collect(),
            last_in_a_pit: last.into_values().collect(),
            spectators: spectators.into_iter().map(|(_, delay)| delay).collect(),
            skipped_ticks: deadlines.skipped(),
            cpu_percent: 100.0 * self.cpu.div_duration_f64(load.length()),
            memory_mb: self.memory as f64 / 1e6,
            alive_percent: 100.0 * alive as f64 / load.players as f64,
            // With no spectators their share is NaN, which `min` ignores.
            arrived_percent: 100.0 * arrived[0].min(arrived[1]),
            mean_cells: cells.iter().sum::<usize>() as f64 / cells.len().max(1) as f64,
        })
    }
}

/// The lengths of the living snakes in a snapshot.
fn lengths(load: &Load, payload: &[u8]) -> Result<Vec<usize>> {
    let Some(ServerMessage::Snapshot(snapshot)) =
        ServerMessage::decode(Frame::snapshot(load.encoding(), payload))?
    else {
        anyhow::bail!("a snapshot was expected")
    };
    Ok(snapshot.snakes.iter().map(|snake| snake.body.len()).filter(|&cells| cells > 0).collect())
}
