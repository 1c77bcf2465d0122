//! One run of a bot's process: its pipes, its exit, and the killing of its process group.

use std::{
    future::{pending, poll_fn},
    io,
    process::{Command, ExitStatus, Stdio},
    sync::{Arc, OnceLock},
    time::Duration,
};

use futures_util::future::{join, maybe_done};
use snake_shared::wire::{ErrorCode, Hello, WireError};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{
    BotLog,
    command_line::ProcessGroup,
    log::MAX_LINE_BYTES,
    sandbox::{Policy, Watchdog},
};
use crate::session::{
    ConnectionHandler, Outbox, OutputThrottle, Request, Role, Session, Watching, serve_connection,
};

/// The time allowed from launch to the first `ready`.
pub(super) const START_UP: Duration = Duration::from_secs(10);
/// How long a process gets to exit once its input is closed, and then for its last output to arrive.
const EXIT_WAIT: Duration = Duration::from_millis(500);
/// The files that the server has open for one process: three pipes, a handle, and one to spare.
pub const DESCRIPTORS_PER_PROCESS: usize = 5;
const STDERR_BYTES_PER_SECOND: usize = 8 << 20;
/// The lines in which a runtime says why it crashed, its stack trace included.
const LINES_WITH_A_CRASH: usize = 60;
/// What a pipe usually holds, so that one read empties it.
const PIPE_BYTES: usize = 64 << 10;

/// Dropping it kills the whole process group.
pub(super) struct Supervisor {
    pub status: Arc<ProcessStatus>,
    outbox: Arc<Outbox>,
    task: AbortOnDropHandle<()>,
}

/// What a seat needs in order to say what became of a process.
pub(super) struct ProcessStatus {
    pub session: Arc<Session>,
    pub log: BotLog,
    pub pid: u32,
    watchdog: Option<Watchdog>,
    exit: OnceLock<String>,
    /// The sandbox's limit that ended it.
    limit: OnceLock<String>,
}

impl Supervisor {
    /// `policy` is given if the built-in sandbox confines the command.
    pub fn spawn(
        name: &str,
        mut command: Command,
        policy: Option<&Policy>,
        log: BotLog,
    ) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(command)?;
        let pid = group.pid();
        let watchdog = policy.map(|policy| Watchdog::new(pid, policy, START_UP)).transpose()?;
        let pipes = (group.0.stdin().take(), group.0.stdout().take(), group.0.stderr().take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        #[cfg(unix)]
        let stdout = super::stdout_pipe::StdoutPipe::new(stdout)?;

        log.mark_start_up();
        let session = Session::new(name, Role::Automated);
        let status = Arc::new(ProcessStatus {
            session,
            log,
            pid,
            watchdog,
            exit: OnceLock::new(),
            limit: OnceLock::new(),
        });
        let outbox = Outbox::new(stdin);
        let connection = serve_connection(stdout, outbox.clone(), ProcessHandler(status.clone()));
        let task = tokio::spawn(supervise(group, connection, stderr, status.clone()));
        Ok(Self { status, outbox, task: AbortOnDropHandle::new(task) })
    }

    /// Waits until the process asks for a game. If it exits instead, the error ends with `when`.
    pub async fn await_ready(&mut self, limit: Duration, when: &str) -> Result<(), String> {
        let session = &self.status.session;
        let mut status = session.watch_status();
        if !self.task.is_finished() {
            tokio::select! {
                biased;
                _ = status.wait_for(|status| status.ready) => return Ok(()),
                _ = &mut self.task => {}
                () = sleep(limit) => {
                    let awaited = if session.status().connected { "ready" } else { "hello" };
                    let seconds = limit.as_secs();
                    return Err(format!("sent no {awaited} in {seconds} s: does it flush its output after each line?"));
                }
            }
        }
        Err(format!("{} {when}", self.status.how_it_ended()))
    }

    /// Closes the process's input, and gives it a moment to exit by itself.
    pub async fn stop(self) {
        self.status.grant(EXIT_WAIT);
        self.outbox.close();
        if !self.task.is_finished() {
            _ = timeout(4 * EXIT_WAIT, self.task).await;
        }
    }
}

impl ProcessStatus {
    /// Such as "exited with status 1".
    pub fn how_it_ended(&self) -> &str {
        self.limit.get().or(self.exit.get()).map_or("exited", String::as_str)
    }

    /// Sets the processor time that a sandboxed process may use from now on.
    pub fn grant(&self, cpu: Duration) {
        if let Some(watchdog) = self.watchdog.as_ref().filter(|_| self.exit.get().is_none()) {
            watchdog.grant(cpu);
        }
    }

    /// Whether the sandbox has paused it for using up its processor time since the last call.
    pub fn take_was_paused(&self) -> bool {
        self.watchdog.as_ref().is_some_and(Watchdog::take_was_paused)
    }
}

/// The game is told that the player has left only once the exit status and the last output are in,
/// so that the result can say what happened.
async fn supervise(
    mut group: ProcessGroup,
    connection: impl Future<Output = ()>,
    stderr: impl AsyncRead + Unpin,
    status: Arc<ProcessStatus>,
) {
    let mut logging = Box::pin(maybe_done(log_stderr(stderr, &status.log)));
    let mut connection = Box::pin(maybe_done(connection));
    let exit = {
        // Standard error is read first, so that what a bot prints before it answers is logged
        // before the answer can start the next tick.
        let mut reading = poll_fn(|context| {
            _ = logging.as_mut().poll(context);
            connection.as_mut().poll(context)
        });
        let mut exit = group.0.inner_mut().wait();
        let watching = async {
            if let Some(watchdog) = &status.watchdog {
                _ = status.limit.set(watchdog.watch().await);
            }
            pending::<()>().await;
        };
        tokio::select! {
                    biased;
                    exit = &mut exit => exit.ok(),
        () = watching => None,
                    () = &mut reading => timeout(EXIT_WAIT, exit).await.ok().and_then(Result::ok),
                }
    };
    _ = status.exit.set(exit.map_or("ended the conversation".into(), describe));
    drop(group);
    _ = timeout(EXIT_WAIT, join(connection, logging)).await;
    let shown_limit = |watchdog: &Watchdog| {
        watchdog.limit_shown_by(&status.log.last(LINES_WITH_A_CRASH).concat())
    };
    if let Some(limit) = status
        .watchdog
        .as_ref()
        .filter(|_| exit.is_some_and(|it| !it.success()))
        .and_then(shown_limit)
    {
        _ = status.limit.set(limit);
    }
    status.session.leave_for_good();
}

/// Always reads, so that only a flood makes the bot wait on a full pipe.
async fn log_stderr(mut stderr: impl AsyncRead + Unpin, log: &BotLog) {
    let mut unlogged = Vec::with_capacity(PIPE_BYTES);
    let mut throttle = OutputThrottle::new(STDERR_BYTES_PER_SECOND);
    while let Ok(count @ 1..) = stderr.read_buf(&mut unlogged).await {
        let whole = unlogged.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let taken = if unlogged.len() - whole > MAX_LINE_BYTES { unlogged.len() } else { whole };
        log.write(&String::from_utf8_lossy(&unlogged[..taken]));
        unlogged.drain(..taken);
        // The same task reads the bot's answers, so a flood here must not keep it busy.
        match throttle.count(count) {
            Some(wait) => sleep(wait).await,
            None => tokio::task::yield_now().await,
        }
    }
    log.write(&String::from_utf8_lossy(&unlogged));
}

fn describe(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("exited with status {code}"),
        None => format!("was ended by {status}"),
    }
}

/// Handles a child process's requests. It can only ask for its next game.
struct ProcessHandler(Arc<ProcessStatus>);

impl ConnectionHandler for ProcessHandler {
    const HOST_RUN: bool = true;

    fn hello_timeout(&self) -> (Duration, WireError) {
        // `await_ready` gives up sooner, and says why.
        (2 * START_UP, WireError::new(ErrorCode::Timeout, "no hello came"))
    }

    async fn admit(&mut self, _: Hello) -> Result<Arc<Session>, WireError> {
        Ok(self.0.session.clone())
    }

    fn request(
        &mut self,
        session: &Arc<Session>,
        _: &Arc<Outbox>,
        request: Request,
    ) -> Result<Option<Watching>, WireError> {
        match request {
            Request::Rename(_) => {}
            Request::Ready(_) => session.mark_ready(),
            Request::WatchPit(_) | Request::WatchGame(_) | Request::Start | Request::Pause(_) => {
                let reason = "a bot that the host runs cannot watch, start or pause a game";
                return Err(WireError::new(ErrorCode::BadMessage, reason));
            }
        }
        Ok(None)
    }

    fn log(&mut self, line: &str) {
        self.0.log.write(line);
    }
}
