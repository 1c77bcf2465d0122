//! Runs one load against the server or the baseline.

use std::{
    net::SocketAddr,
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use snake_server::game::unix_micros;

use super::{
    Executable, Load, Run,
    baseline::RecordedFrames,
    clients::{ClientGroup, LoadClient, Route},
    config::WARM_UP,
    deadlines::Deadlines,
    misbehaving_clients::MisbehavingClients,
    priority::lower_thread_priority,
    results::Observations,
};

/// The time allowed for opening each connection. Pits start at random moments within the total.
const CONNECT_TIME: Duration = Duration::from_micros(300);
const COUNTDOWN: Duration = Duration::from_secs(3);
/// Long snakes gain nearly a cell a tick, so the measured ticks are those around this one.
const TICK_OF_500_CELLS: u32 = 560;

impl Load {
    /// Measures a server, and records what it sent and when, for the baseline.
    pub fn on_server(&self, executable: &Executable) -> Result<(Run, RecordedFrames)> {
        let mut server = executable.server(self, COUNTDOWN)?;
        let (players, spectators) = self.connect(server.address, true)?;
        let growing = (self.period() * TICK_OF_500_CELLS).saturating_sub(self.length() / 2);
        let from = Instant::now() + COUNTDOWN + if self.long { growing } else { WARM_UP };
        let _misbehaving = MisbehavingClients::start(server.address, self.pests, self.pits())?;
        let observations =
            Observations::watch(players, spectators, &mut server, from..from + self.length())?;
        let deadlines = Deadlines::from_log(&server.stop(), &observations.games(), self.period())?;
        let recording = RecordedFrames::new(self, &observations, &deadlines)?;
        Ok((observations.summarise(self, &deadlines)?, recording))
    }

    /// Measures the same sockets, bytes and schedule with no game behind them.
    pub fn on_bare_sockets(
        &self,
        executable: &Executable,
        recording: &RecordedFrames,
    ) -> Result<Run> {
        let mut bare = executable.bare(serde_json::to_string(recording)?)?;
        let (players, spectators) = self.connect(bare.address, false)?;
        let begin = Instant::now() + WARM_UP / 2;
        bare.write_line(&unix_micros(begin).to_string())?;
        let from = begin + WARM_UP;
        let _misbehaving = MisbehavingClients::start(bare.address, self.pests, self.pits())?;
        let observations =
            Observations::watch(players, spectators, &mut bare, from..from + self.length())?;
        observations.summarise(self, &recording.deadlines(begin))
    }

    fn connect(&self, address: SocketAddr, staggered: bool) -> Result<(ClientGroup, ClientGroup)> {
        let encoding = self.encoding();
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let began = Instant::now();
        let periods = (CONNECT_TIME * self.players as u32).div_duration_f64(self.period()).ceil();
        let mut moments: Vec<_> = (0..self.pits())
            .map(|_| self.period().mul_f64(rng.random_range(0.0..periods)))
            .collect();
        moments.sort();
        let ticks =
            (self.hz * (self.seconds + 8) + u32::from(self.long) * TICK_OF_500_CELLS) as usize;
        let players = ClientGroup::start("players", || ())?;
        for (pit, moment) in moments.into_iter().enumerate() {
            if staggered {
                thread::sleep(moment.saturating_sub(began.elapsed()));
            }
            for _ in 0..self.seats {
                let route = if self.long { Route::Winding(None) } else { Route::Ring };
                players.add(LoadClient::connect(address, encoding, pit, Some(route), ticks)?);
            }
        }
        let spectators = ClientGroup::start("spectators", lower_thread_priority)?;
        for index in 0..self.spectators {
            spectators.add(LoadClient::connect(
                address,
                encoding,
                index % self.pits(),
                None,
                ticks,
            )?);
        }
        Ok((players, spectators))
    }
}
