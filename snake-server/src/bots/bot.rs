//! One bot of any kind, from game to game.

use std::sync::Arc;

use snake_shared::{Outcome, Pit};

use super::{
    BotError, BotLog, BotSpec,
    battlesnake::BattlesnakeLauncher,
    launcher::{Launcher, Prepared},
    process::{ProcessLauncher, Program},
};
use crate::{
    game::{
        Fault, Input, NamedSeat, Punctuality, Seat, SeatStart, SharedSnapshot, Silence, TimedAnswer,
    },
    session::Session,
};

const LINES_WITH_A_RESTART: usize = 12;

/// It plays one game at a time. Dropping it kills its process.
pub struct Bot {
    name: String,
    /// Its name and how it is run, for errors.
    description: String,
    log: BotLog,
    launcher: Box<dyn Launcher>,
    session: Option<Arc<Session>>,
    /// `None` until it is prepared for its next game. The error is why it could not start.
    prepared: Option<Result<(), String>>,
    restart_log: Option<Vec<String>>,
}

impl Bot {
    /// A bot that the host runs. Nothing starts until it is prepared.
    pub fn new(name: &str, spec: BotSpec, log: BotLog) -> Self {
        let description = format!("{name} ({spec})");
        let launcher: Box<dyn Launcher> = match spec {
            BotSpec::BuiltIn(strategy) => Box::new(strategy),
            BotSpec::Url(url) => Box::new(BattlesnakeLauncher::new(url, log.clone())),
            BotSpec::Command { words, folder } => Box::new(ProcessLauncher::new(
                name,
                Program::Command { words, folder },
                log.clone(),
            )),
            BotSpec::Source(source) => {
                Box::new(ProcessLauncher::new(name, Program::Source(source), log.clone()))
            }
        };
        let name = name.into();
        Self { name, description, log, launcher, session: None, prepared: None, restart_log: None }
    }

    /// An entrant that connects with its token. Its contest must wait for it to be ready.
    pub fn connected(session: Arc<Session>) -> Self {
        Self {
            name: session.name(),
            description: session.name(),
            log: BotLog::default(),
            launcher: Box::new(session.clone()),
            session: Some(session),
            prepared: None,
            restart_log: None,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn log(&self) -> &BotLog {
        &self.log
    }

    /// `None` if the host runs it.
    pub fn session(&self) -> Option<&Arc<Session>> {
        self.session.as_ref()
    }

    /// Makes the bot ready for a game. The error names it, and ends with its last output.
    pub async fn prepare(&mut self) -> Result<(), BotError> {
        let prepared = self.launcher.prepare().await;
        if prepared == Ok(Prepared::Restarted) {
            self.restart_log = Some(self.log.last(LINES_WITH_A_RESTART));
        }
        let prepared = self.prepared.insert(prepared.map(drop));
        prepared.clone().map_err(|reason| {
            let lines = self.log.excerpt().into_iter().map(|line| format!("\n  {line}"));
            BotError(format!("the bot {} {reason}{}", self.description, String::from_iter(lines)))
        })
    }

    /// Its seat in one game. If it could not be prepared, its snake goes straight on, with the
    /// reason as its fault.
    pub fn seat(&mut self) -> NamedSeat {
        let seat = match self.prepared.take().expect("a bot is prepared before each game") {
            Ok(()) => self.launcher.seat(),
            Err(reason) => Box::new(EmptySeat(Fault { reason, log: self.log.excerpt() })),
        };
        NamedSeat { name: self.name.clone(), seat }
    }

    /// Its last output, if its process has had to be started again since this was last called.
    pub fn take_restart_log(&mut self) -> Option<Vec<String>> {
        self.restart_log.take()
    }

    /// Closes a process's input, and gives it a moment to exit before it is killed.
    pub async fn stop(&mut self) {
        self.launcher.stop().await;
    }
}

/// The seat of a bot that could not start.
struct EmptySeat(Fault);

impl Seat for EmptySeat {
    fn start(&mut self, start: SeatStart) {
        start.inbox.send(start.index, Input::Left);
    }

    fn show(&mut self, _: &SharedSnapshot<'_>, _: Punctuality) -> Option<TimedAnswer> {
        None
    }

    fn fault(&mut self, _: Option<Silence>) -> Option<Fault> {
        Some(self.0.clone())
    }

    fn end(&mut self, _: &Pit, _: &Outcome) {}
}
