//! A bot that is a child process, speaking JSON on its standard input and output.

use std::{
    io,
    path::{Path, PathBuf},
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::Duration,
};

use futures_util::future::BoxFuture;
use snake_shared::{Outcome, Pit};

use super::{
    BotLog,
    core_wait::CoreWaitMeter,
    launcher::{Launcher, Prepared},
    supervisor::{ProcessStatus, START_UP, Supervisor},
};
use crate::{
    game::{
        CoreWait, Fault, Input, Punctuality, Seat, SeatStart, SharedSnapshot, Silence, TimedAnswer,
    },
    session::SessionSeat,
};

/// The wait for `ready` after a game.
const READY_AGAIN: Duration = Duration::from_secs(5);
/// The wait for `ready` after a game in which the bot was at fault.
const READY_AFTER_A_FAULT: Duration = Duration::from_secs(1);

/// How often to try again to start a process while the host is short of something.
const SHORTAGE_RETRY: Duration = Duration::from_millis(250);

/// The programs that have a seat in any game.
static PROGRAMS_PLAYING: AtomicUsize = AtomicUsize::new(0);

/// Keeps a process that asks for another game, and replaces one that does not.
pub(super) struct ProcessLauncher {
    name: String,
    words: Vec<String>,
    folder: PathBuf,
    log: BotLog,
    process: Option<Supervisor>,
    /// `None` until the current process has had a game. Then, whether it was at fault in its last.
    was_at_fault: Option<Arc<AtomicBool>>,
}

impl ProcessLauncher {
    pub fn new(name: &str, words: Vec<String>, folder: PathBuf, log: BotLog) -> Self {
        Self { name: name.into(), words, folder, log, process: None, was_at_fault: None }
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
            None => self.spawn_when_possible().await.map_err(|error| self.cannot_start(&error))?,
        };
        process.await_ready(START_UP, "before it was ready").await?;
        self.process = Some(process);
        Ok(prepared)
    }

    /// A shortage of files, memory or processes is the host's, so it is waited out.
    async fn spawn_when_possible(&self) -> io::Result<Supervisor> {
        let mut has_warned = false;
        loop {
            match self.spawn() {
                Err(error) if is_shortage(&error) => {
                    if !std::mem::replace(&mut has_warned, true) {
                        tracing::warn!("{} is waiting to start: {error}", self.name);
                    }
                    tokio::time::sleep(SHORTAGE_RETRY).await;
                }
                result => return result,
            }
        }
    }

    fn spawn(&self) -> io::Result<Supervisor> {
        let (program, arguments) = self.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        // Platforms disagree on whether a relative program is found before or after changing folder.
        let is_path = Path::new(program).components().count() > 1;
        let program =
            if is_path { std::path::absolute(self.folder.join(program))? } else { program.into() };
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.folder);
        Supervisor::spawn(&self.name, command, self.log.clone())
    }

    fn cannot_start(&self, error: &io::Error) -> String {
        let program = &self.words[0];
        let reason = match error.kind() {
            io::ErrorKind::NotFound => format!("there is no program {program:?}"),
            _ => error.to_string(),
        };
        let hint = "; give a script after its interpreter, as in cmd:python3 bot.py, and a program by its path, as in cmd:./bot";
        let hint = if self.folder.join(program).is_file() { hint } else { "" };
        format!("cannot start: {reason}{hint}")
    }
}

fn is_shortage(error: &io::Error) -> bool {
    // ENFILE and EMFILE on Linux and macOS, and ERROR_TOO_MANY_OPEN_FILES on Windows.
    let too_many_files: &[i32] = if cfg!(windows) { &[4] } else { &[23, 24] };
    matches!(error.kind(), io::ErrorKind::OutOfMemory | io::ErrorKind::WouldBlock)
        || error.raw_os_error().is_some_and(|code| too_many_files.contains(&code))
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
    meter: Option<CoreWaitMeter>,
    was_at_fault: Arc<AtomicBool>,
}

impl Drop for ProcessSeat {
    fn drop(&mut self) {
        PROGRAMS_PLAYING.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Seat for ProcessSeat {
    fn start(&mut self, start: SeatStart) {
        let (inbox, index) = (start.inbox.clone(), start.index);
        self.seat.start(start);
        // Unlike a client on a socket, a process cannot resume.
        if !self.process.session.status().connected {
            inbox.send(index, Input::Left);
        }
    }

    fn show(&mut self, snapshot: &SharedSnapshot<'_>, count: Punctuality) -> Option<TimedAnswer> {
        let mark_log = || self.process.log.mark(snapshot.game(), snapshot.pit().tick());
        self.seat.show_after(snapshot, count, mark_log);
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
        self.seat.end(pit, outcome);
    }
}
