//! The load generator. It drives a server process over loopback, and times each snapshot from its
//! tick's deadline, so that a stall cannot hide. docs/performance.md has the method.

mod bare;
mod cli;
mod crowd;
mod pests;
mod plot;
mod process;
mod report;
mod run;
mod soak;
mod timetable;

use std::{
    net::SocketAddr,
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use snake_server::game::unix_micros;
use snake_shared::wire::Encoding;

use self::{
    bare::Tape,
    crowd::{Crowd, Member, Route},
    pests::Pests,
    run::Window,
    timetable::Timetable,
};
pub use self::{cli::main, process::Executable, run::Run};

/// Allowed for opening each connection. Pits start at random moments in the time that this makes.
const TO_CONNECT: Duration = Duration::from_micros(300);
const COUNTDOWN: Duration = Duration::from_secs(3);
const SETTLING: Duration = Duration::from_secs(1);
/// Long snakes gain nearly a cell a tick, so the measured ticks are those around this one.
const TICK_OF_500_CELLS: u32 = 560;

/// Who connects, and for how long they are timed.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Load {
    pub players: usize,
    pub seats: usize,
    pub hz: u32,
    pub seconds: u32,
    pub json: bool,
    /// Snakes grow to 500 cells on 256×256. Otherwise they are 7 cells long.
    pub long: bool,
    pub spectators: usize,
    /// Clients that never read, flood, or trickle bytes, a third each.
    pub pests: usize,
    /// The server is a ladder, which is playing flat out or is idle.
    pub ladder_busy: Option<bool>,
}

impl Default for Load {
    fn default() -> Self {
        let (players, seats, hz, seconds) = (1000, 8, 20, 20);
        let (json, long, spectators, pests, ladder_busy) = (false, false, 0, 0, None);
        Self { players, seats, hz, seconds, json, long, spectators, pests, ladder_busy }
    }
}

impl Load {
    /// The same players, with nothing else going on.
    pub fn undisturbed(&self) -> Self {
        Self { spectators: 0, pests: 0, ladder_busy: self.ladder_busy.map(|_| false), ..*self }
    }

    /// Measures a server, and records what it sent and when, for the baseline.
    pub fn on_server(&self, programs: &Executable) -> Result<(Run, Tape)> {
        let mut server = programs.server(self, COUNTDOWN)?;
        let (players, spectators) = self.connect(server.address, true)?;
        let growing = (self.period() * TICK_OF_500_CELLS).saturating_sub(self.length() / 2);
        let from = Instant::now() + COUNTDOWN + if self.long { growing } else { SETTLING };
        let _pests = Pests::start(server.address, self.pests, self.pits())?;
        let window = Window::watch(players, spectators, &mut server, from..from + self.length())?;
        let timetable = Timetable::from_log(&server.stop(), &window.games(), self.period())?;
        let tape = Tape::new(self, &window, &timetable)?;
        Ok((window.judge(self, &timetable)?, tape))
    }

    /// Measures the same sockets, bytes and schedule with no game behind them.
    pub fn on_bare_sockets(&self, programs: &Executable, tape: &Tape) -> Result<Run> {
        let mut bare = programs.bare(tape)?;
        let (players, spectators) = self.connect(bare.address, false)?;
        let begin = Instant::now() + SETTLING / 2;
        bare.tell(&unix_micros(begin).to_string())?;
        let (from, _pests) =
            (begin + SETTLING, Pests::start(bare.address, self.pests, self.pits())?);
        let window = Window::watch(players, spectators, &mut bare, from..from + self.length())?;
        window.judge(self, &tape.timetable(begin))
    }

    fn connect(&self, address: SocketAddr, scattered: bool) -> Result<(Crowd, Crowd)> {
        let encoding = self.encoding();
        let (mut random, began) = (ChaCha8Rng::seed_from_u64(1), Instant::now());
        let periods = (TO_CONNECT * self.players as u32).div_duration_f64(self.period()).ceil();
        let mut moments: Vec<_> = (0..self.pits())
            .map(|_| self.period().mul_f64(random.random_range(0.0..periods)))
            .collect();
        moments.sort();
        let ticks =
            (self.hz * (self.seconds + 8) + u32::from(self.long) * TICK_OF_500_CELLS) as usize;
        let players = Crowd::start("players", || ())?;
        for (pit, moment) in moments.into_iter().enumerate() {
            if scattered {
                thread::sleep(moment.saturating_sub(began.elapsed()));
            }
            for _ in 0..self.seats {
                let route = if self.long { Route::Winding(None) } else { Route::Ring };
                players.add(Member::connect(address, encoding, pit, Some(route), ticks)?);
            }
        }
        let spectators = Crowd::start("spectators", stand_aside)?;
        for index in 0..self.spectators {
            spectators.add(Member::connect(address, encoding, index % self.pits(), None, ticks)?);
        }
        Ok((players, spectators))
    }

    fn encoding(&self) -> Encoding {
        if self.json { Encoding::Json } else { Encoding::Binary }
    }

    fn pits(&self) -> usize {
        self.players / self.seats
    }

    /// Whole milliseconds, as the server takes them.
    fn period(&self) -> Duration {
        Duration::from_millis((1000 / self.hz).into())
    }

    fn length(&self) -> Duration {
        Duration::from_secs(self.seconds.into())
    }
}

/// Spectators and pests stand for other computers, so on Linux their threads give way to the rest.
fn stand_aside() {
    #[cfg(target_os = "linux")]
    {
        use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};
        let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
        let thread = thread_priority::thread_native_id();
        _ = thread_priority::set_thread_priority_and_policy(thread, ThreadPriority::Min, idle);
    }
}
