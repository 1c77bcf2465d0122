//! A bot that is a child process, speaking JSON on its standard input and output.

use std::{
    future::poll_fn,
    io,
    path::Path,
    process::{ExitStatus, Stdio},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures_util::future::{BoxFuture, join, maybe_done};
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use snake_shared::wire::{ErrorCode, Hello, WireError};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{BotLog, log::LINE_BYTES};
use crate::game::Seat;
use crate::session::{
    ConnectionHandler, Outbox, Request, Role, Session, SessionSeat, serve_connection,
};

/// The allowance from launch to the first `ready`.
const START_UP: Duration = Duration::from_secs(10);
/// The wait for `ready` after a game, and after one in which the bot was at fault.
const READY_AGAIN: Duration = Duration::from_secs(5);
const READY_AFTER_A_FAULT: Duration = Duration::from_secs(1);
/// How long a process gets to exit once its input has ended, and then for its last output to arrive.
const PARTING: Duration = Duration::from_millis(500);
/// What a pipe usually holds, so that one read empties it.
const PIPE_BYTES: usize = 64 << 10;

/// One run of a command. Dropping it kills the whole process group.
pub(crate) struct Process {
    session: Arc<Session>,
    outbox: Arc<Outbox>,
    vitals: Arc<Vitals>,
    supervisor: AbortOnDropHandle<()>,
    has_played: bool,
}

/// What a seat needs in order to say what became of a process.
pub(crate) struct Vitals {
    pub log: BotLog,
    /// How it ended, such as "exited with status 1".
    ended: OnceLock<String>,
    blamed: AtomicBool,
}

impl Process {
    pub fn spawn(name: &str, words: &[String], folder: &Path, log: BotLog) -> io::Result<Self> {
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        // Platforms disagree on whether a relative program is found before or after changing folder.
        let is_path = Path::new(program).components().count() > 1;
        let program =
            if is_path { std::path::absolute(folder.join(program))? } else { program.into() };
        let mut command = CommandWrap::with_new(program, |command| {
            command.args(arguments).current_dir(folder);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        command.wrap(KillOnDrop);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let mut group = Group(command.spawn()?);
        let pipes = (group.0.stdin().take(), group.0.stdout().take(), group.0.stderr().take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        #[cfg(unix)]
        let stdout = super::stdout_pipe::Answers::new(stdout)?;

        log.mark_start_up();
        let (session, outbox) = (Session::new(name, Role::Automated), Outbox::new(stdin));
        let vitals = Arc::new(Vitals { log, ended: OnceLock::new(), blamed: false.into() });
        let talk = serve_connection(
            stdout,
            outbox.clone(),
            Supervisor { session: session.clone(), log: vitals.log.clone() },
        );
        let supervisor = AbortOnDropHandle::new(tokio::spawn(supervise(
            group,
            talk,
            stderr,
            session.clone(),
            vitals.clone(),
        )));
        Ok(Self { session, outbox, vitals, supervisor, has_played: false })
    }

    pub fn has_played(&self) -> bool {
        self.has_played
    }

    /// Waits until it asks for a game, or says why it did not.
    pub async fn ready(&mut self) -> Result<(), String> {
        let allowance = match (self.has_played, self.vitals.blamed.swap(false, Ordering::Relaxed)) {
            (false, _) => START_UP,
            (true, false) => READY_AGAIN,
            (true, true) => READY_AFTER_A_FAULT,
        };
        let mut status = self.session.follow();
        if !self.supervisor.is_finished() {
            tokio::select! {
                biased;
                _ = status.wait_for(|status| status.ready) => return Ok(()),
                _ = &mut self.supervisor => {}
                () = sleep(allowance) => {
                    let awaited = if self.session.status().connected { "ready" } else { "hello" };
                    let seconds = allowance.as_secs();
                    return Err(format!("sent no {awaited} in {seconds} s: does it flush its output after each line?"));
                }
            }
        }
        let when =
            if self.has_played { "and asked for no other game" } else { "before it was ready" };
        Err(format!("{} {when}", self.vitals.how_it_ended()))
    }

    pub fn seat(&mut self) -> Box<dyn Seat> {
        self.has_played = true;
        Box::new(SessionSeat::new(self.session.clone(), Some(self.vitals.clone())))
    }

    /// Ends its input, and gives it a moment to exit by itself.
    pub async fn retire(self) {
        self.outbox.close();
        if !self.supervisor.is_finished() {
            _ = timeout(4 * PARTING, self.supervisor).await;
        }
    }
}

impl Vitals {
    pub fn ending(&self, tick: u32) -> String {
        format!("{} at tick {tick}", self.how_it_ended())
    }

    /// Notes that the bot was at fault in a game, and returns its last lines.
    pub fn blame(&self) -> Vec<String> {
        self.blamed.store(true, Ordering::Relaxed);
        self.log.excerpt()
    }

    fn how_it_ended(&self) -> &str {
        self.ended.get().map_or("exited", String::as_str)
    }
}

/// Kills on drop, so that no path, not even a runtime shutting down, leaves a grandchild running.
struct Group(Box<dyn ChildWrapper>);

impl Drop for Group {
    fn drop(&mut self) {
        _ = self.0.start_kill();
    }
}

/// Lets the game stop waiting only once the exit status and the last output are in, so that the
/// result can say what happened.
async fn supervise(
    mut group: Group,
    talk: impl Future<Output = ()>,
    stderr: impl AsyncRead + Unpin,
    session: Arc<Session>,
    vitals: Arc<Vitals>,
) {
    let mut draining = Box::pin(maybe_done(drain(stderr, &vitals.log)));
    let mut talk = Box::pin(maybe_done(talk));
    let exit = {
        // Standard error goes first, so that what a bot prints before it answers is logged before
        // the answer can bring on the next tick.
        let mut listening = poll_fn(|context| {
            _ = draining.as_mut().poll(context);
            talk.as_mut().poll(context)
        });
        let mut exit = group.0.inner_mut().wait();
        tokio::select! {
            biased;
            exit = &mut exit => exit.ok(),
            () = &mut listening => timeout(PARTING, exit).await.ok().and_then(Result::ok),
        }
    };
    _ = vitals.ended.set(exit.map_or("ended the conversation".into(), describe));
    drop(group);
    _ = timeout(PARTING, join(talk, draining)).await;
    session.give_up_for_good();
}

/// Always reads, so that the bot never blocks on a full pipe.
async fn drain(mut stderr: impl AsyncRead + Unpin, log: &BotLog) {
    let mut unlogged = Vec::with_capacity(PIPE_BYTES);
    while let Ok(1..) = stderr.read_buf(&mut unlogged).await {
        let whole = unlogged.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let taken = if unlogged.len() - whole > LINE_BYTES { unlogged.len() } else { whole };
        log.write(&String::from_utf8_lossy(&unlogged[..taken]));
        unlogged.drain(..taken);
        // A flood here must not use up the turn of the task that also reads the answers.
        tokio::task::yield_now().await;
    }
    log.write(&String::from_utf8_lossy(&unlogged));
}

fn describe(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("exited with status {code}"),
        None => format!("was ended by {status}"),
    }
}

/// What a child process talks to: it can only ask for the next game.
struct Supervisor {
    session: Arc<Session>,
    log: BotLog,
}

impl ConnectionHandler for Supervisor {
    const HOST_RUN: bool = true;

    fn patience(&self) -> (Duration, WireError) {
        // `Process::ready` gives up first, and says why.
        (2 * START_UP, WireError::new(ErrorCode::Timeout, "no hello came"))
    }

    async fn admit(&mut self, _: Hello) -> Result<Arc<Session>, WireError> {
        Ok(self.session.clone())
    }

    fn request(
        &mut self,
        session: &Arc<Session>,
        _: &Arc<Outbox>,
        request: Request,
    ) -> Result<Option<BoxFuture<'static, ()>>, WireError> {
        match request {
            Request::Rename(_) => {}
            Request::Ready(_) => session.mark_ready(),
            Request::WatchPit(_) | Request::WatchGame(_) => {
                return Err(WireError::new(
                    ErrorCode::BadMessage,
                    "a bot that the host runs cannot watch",
                ));
            }
        }
        Ok(None)
    }

    fn note(&mut self, line: &str) {
        self.log.write(line);
    }
}
