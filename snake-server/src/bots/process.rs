//! A bot that is a child process, speaking JSON on its standard input and output.

use std::{
    io,
    path::{Path, PathBuf},
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures_util::future::BoxFuture;
use snake_shared::{Outcome, Pit};

use super::{
    BotLog,
    launcher::{Launcher, Prepared},
    supervisor::{ProcessStatus, START_UP, Supervisor},
};
use crate::{
    game::{Fault, Input, Punctuality, Seat, SeatStart, SharedSnapshot, Silence, TimedAnswer},
    session::SessionSeat,
};

/// The wait for `ready` after a game.
const READY_AGAIN: Duration = Duration::from_secs(5);
/// The wait for `ready` after a game in which the bot was at fault.
const READY_AFTER_A_FAULT: Duration = Duration::from_secs(1);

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
            None => self.spawn().map_err(|error| self.cannot_start(&error))?,
        };
        process.await_ready(START_UP, "before it was ready").await?;
        self.process = Some(process);
        Ok(prepared)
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

impl Launcher for ProcessLauncher {
    fn prepare(&mut self) -> BoxFuture<'_, Result<Prepared, String>> {
        Box::pin(self.await_ready())
    }

    fn seat(&mut self) -> Box<dyn Seat> {
        let process = self.process.as_ref().expect("a bot that is prepared has a process");
        Box::new(ProcessSeat {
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
    was_at_fault: Arc<AtomicBool>,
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
