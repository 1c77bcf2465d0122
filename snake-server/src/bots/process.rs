//! A bot that is a child process, speaking JSON on its standard input and output.

use std::{
    io,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::Duration,
};

use futures_util::future::BoxFuture;
use snake_shared::{Outcome, Pit};

use super::{
    BotLog, BuildError, SourceBot, command_line,
    core_wait::CoreWaitMeter,
    launcher::{Launcher, Prepared},
    log::LINES_WITH_A_FAULT,
    supervisor::{ProcessStatus, START_UP, Supervisor},
};
use crate::{
    game::{
        CoreWait, DrawingRecorder, Fault, Input, Punctuality, Seat, SeatStart, SharedSnapshot,
        Silence, TimedAnswer, Timing,
    },
    session::SessionSeat,
};

/// The wait for `ready` after a game.
const READY_AGAIN: Duration = Duration::from_secs(5);
/// The wait for `ready` after a game in which the bot was at fault.
const READY_AFTER_A_FAULT: Duration = Duration::from_secs(1);

/// The processor time that a sandboxed bot may use from the end of one game to the start of the next.
const CPU_BETWEEN_GAMES: Duration = Duration::from_secs(1);
/// The ticks' worth that it may use before its first answer, when it reads `start` and warms up.
const FIRST_TICK_ALLOWANCE: u32 = 3;
/// How often to try again to start a process while the host is short of something.
const SHORTAGE_RETRY: Duration = Duration::from_millis(250);

/// The programs that have a seat in any game.
static PROGRAMS_PLAYING: AtomicUsize = AtomicUsize::new(0);

pub(super) enum Program {
    Command { words: Vec<String>, folder: PathBuf },
    Source(SourceBot),
}

enum StartError {
    /// The host is short of something, and may not be later.
    Shortage(String),
    Failed(String),
}

/// Keeps a process that asks for another game, and replaces one that does not.
pub(super) struct ProcessLauncher {
    name: String,
    program: Program,
    log: BotLog,
    process: Option<Supervisor>,
    /// `None` until the current process has had a game. Then, whether it was at fault in its last.
    was_at_fault: Option<Arc<AtomicBool>>,
}

impl ProcessLauncher {
    pub fn new(name: &str, program: Program, log: BotLog) -> Self {
        Self { name: name.into(), program, log, process: None, was_at_fault: None }
    }

    async fn await_ready(&mut self) -> Result<Prepared, String> {
        let mut prepared = Prepared::Ready;
        if let (Some(process), Some(was_at_fault)) = (&mut self.process, &self.was_at_fault) {
            let was_at_fault = was_at_fault.swap(false, Ordering::Relaxed);
            let limit = if was_at_fault { READY_AFTER_A_FAULT } else { READY_AGAIN };
            let Err(reason) = process.await_ready(limit, "and asked for no other game").await
            else {
                return Ok(prepared);
            };
            self.log.write(&format!("[it {reason}; starting it again]"));
            self.process = None;
            prepared = Prepared::Restarted;
        }
        self.was_at_fault = None;
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.spawn_when_possible().await?,
        };
        process.await_ready(START_UP, "before it was ready").await?;
        self.process = Some(process);
        Ok(prepared)
    }

    /// A shortage of files, memory or processes is the host's, so it is waited out.
    async fn spawn_when_possible(&self) -> Result<Supervisor, String> {
        let mut has_warned = false;
        loop {
            let shortage = match self.spawn().await {
                Ok(process) => return Ok(process),
                Err(StartError::Failed(reason)) => return Err(reason),
                Err(StartError::Shortage(shortage)) => shortage,
            };
            if !std::mem::replace(&mut has_warned, true) {
                tracing::warn!("{} is waiting to start: {shortage}", self.name);
            }
            tokio::time::sleep(SHORTAGE_RETRY).await;
        }
    }

    async fn spawn(&self) -> Result<Supervisor, StartError> {
        let command = match &self.program {
            Program::Command { words, folder } => {
                command_line::command(words, folder).map(|it| (it, None))
            }
            Program::Source(source) => {
                let built = source.build().await.map_err(|it| self.cannot_build(it))?;
                self.log.set_folder(built.folder());
                built.command()
            }
        };
        command
            .and_then(|(command, policy)| {
                Supervisor::spawn(&self.name, command, policy, self.log.clone())
            })
            .map_err(|error| self.cannot_start(&error))
    }

    fn cannot_build(&self, error: BuildError) -> StartError {
        match error {
            BuildError::Temporary(shortage) => StartError::Shortage(shortage),
            BuildError::Host(reason) => StartError::Failed(format!("cannot be built: {reason}")),
            BuildError::Rejected { reason, output, .. } => {
                output.lines().take(LINES_WITH_A_FAULT).for_each(|line| self.log.write(line));
                StartError::Failed(format!("cannot be built: {reason}"))
            }
        }
    }

    fn cannot_start(&self, error: &io::Error) -> StartError {
        if command_line::is_shortage(error) {
            return StartError::Shortage(error.to_string());
        }
        let Program::Command { words, folder } = &self.program else {
            return StartError::Failed(format!("cannot start: {error}"));
        };
        let program = &words[0];
        let may_be_script = matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::Other);
        if may_be_script && let Some(reason) = command_line::explain_script(program, folder) {
            return StartError::Failed(format!("cannot start: {reason}"));
        }
        let reason = match error.kind() {
            io::ErrorKind::NotFound => format!("there is no program {program:?}"),
            _ => error.to_string(),
        };
        let hint = "; give a script after its interpreter, as in cmd:python3 bot.py, and a program by its path, as in cmd:./bot";
        let hint = if folder.join(program).is_file() { hint } else { "" };
        StartError::Failed(format!("cannot start: {reason}{hint}"))
    }
}

impl Launcher for ProcessLauncher {
    fn prepare(&mut self) -> BoxFuture<'_, Result<Prepared, String>> {
        Box::pin(self.await_ready())
    }

    fn seat(&mut self) -> Box<dyn Seat> {
        let process = self.process.as_ref().expect("a bot that is prepared has a process");
        PROGRAMS_PLAYING.fetch_add(1, Ordering::Relaxed);
        Box::new(ProcessSeat {
            meter: None,
            id: 0,
            recorder: None,
            is_copying_log: false,
            cpu_per_tick: Duration::MAX,
            seat: SessionSeat::new(process.status.session.clone()),
            process: process.status.clone(),
            was_at_fault: self.was_at_fault.get_or_insert_default().clone(),
        })
    }

    fn stop(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(async {
            if let Some(process) = self.process.take() {
                process.stop().await;
            }
        })
    }
}

/// A session's seat, which also marks the process's log and says how the process ended.
struct ProcessSeat {
    seat: SessionSeat,
    process: Arc<ProcessStatus>,
    /// Its snake's id, once the game has started.
    id: usize,
    /// Held until the first tick is marked, so that the last game's lines are not copied to it.
    recorder: Option<Arc<DrawingRecorder>>,
    is_copying_log: bool,
    meter: Option<CoreWaitMeter>,
    cpu_per_tick: Duration,
    was_at_fault: Arc<AtomicBool>,
}

impl Drop for ProcessSeat {
    fn drop(&mut self) {
        PROGRAMS_PLAYING.fetch_sub(1, Ordering::Relaxed);
        if self.is_copying_log {
            self.process.log.copy_to(None);
        }
    }
}

impl Seat for ProcessSeat {
    fn keep_drawings(&mut self, recorder: Arc<DrawingRecorder>) {
        self.recorder = Some(recorder.clone());
        self.seat.keep_drawings(recorder);
    }

    fn start(&mut self, start: SeatStart) {
        self.id = start.index + 1;
        let (inbox, index) = (start.inbox.clone(), start.index);
        self.cpu_per_tick =
            Timing::headless(start.message.tick_ms).limit().unwrap_or(Duration::MAX);
        self.process.take_was_paused();
        self.seat.start(start);
        // Unlike a client on a socket, a process cannot resume.
        if !self.process.session.status().connected {
            inbox.send(index, Input::Left);
        }
    }

    fn show(&mut self, snapshot: &SharedSnapshot<'_>, count: Punctuality) -> Option<TimedAnswer> {
        let pit = snapshot.pit();
        // What it prints after its death must not push out the ticks that led there.
        if self.is_copying_log && pit.snake(self.id).death().is_some_and(|it| it.tick < pit.tick())
        {
            self.process.log.copy_to(None);
            self.is_copying_log = false;
        }
        let ticks = if count.ticks == 0 { FIRST_TICK_ALLOWANCE } else { 1 };
        self.seat.show_after(snapshot, count, || {
            if self.process.take_was_paused() {
                let limit = self.cpu_per_tick.as_millis();
                self.process.log.write(&format!("[the sandbox paused it: its threads together get {limit} ms of processor time a tick]"));
            }
            self.process.log.mark(snapshot.game(), pit.tick());
            if let Some(recorder) = self.recorder.take() {
                self.process.log.copy_to(Some(recorder));
                self.is_copying_log = true;
            }
            self.process.grant(self.cpu_per_tick.saturating_mul(ticks));
        });
        None
    }

    fn start_measuring_core_wait(&mut self) {
        self.meter = CoreWaitMeter::start(self.process.pid);
    }

    fn core_wait(&mut self, limit: Duration) -> CoreWait {
        let is_crowded = || PROGRAMS_PLAYING.load(Ordering::Relaxed) > crate::cores();
        match &mut self.meter {
            Some(meter) => CoreWait::Measured(meter.waited(limit)),
            None if self.process.session.status().connected && is_crowded() => CoreWait::Likely,
            None => CoreWait::Measured(Duration::ZERO),
        }
    }

    fn fault(&mut self, silence: Option<Silence>) -> Option<Fault> {
        let reason = match self.seat.absent_from() {
            Some(tick) => format!("{} at tick {tick}", self.process.how_it_ended()),
            None => self.seat.fault(silence)?.reason,
        };
        self.was_at_fault.store(true, Ordering::Relaxed);
        Some(Fault { reason, log: self.process.log.excerpt() })
    }

    fn end(&mut self, pit: &Pit, outcome: &Outcome) {
        self.process.grant(CPU_BETWEEN_GAMES);
        self.seat.end(pit, outcome);
    }
}
