use std::{io, path::Path, sync::Arc};

use snake_shared::{Outcome, Pit};

use super::{BotError, BotLog, BotSpec, InProcessSeat, battlesnake::Battlesnake, process::Process};
use crate::game::{Fault, Input, NamedSeat, Presence, Reply, Seat, SeatStart, SharedSnapshot};
use crate::session::Session;

/// A contest's player from game to game, one game at a time. Dropping it ends its process.
pub struct Bot {
    name: String,
    log: BotLog,
    kind: Kind,
    restarts: u64,
}

enum Kind {
    HostRun { spec: BotSpec, process: Option<Process> },
    Battlesnake(Battlesnake),
    Connected(Arc<Session>),
}

impl Bot {
    /// A bot that the host runs. Nothing starts until it is prepared or seated.
    pub fn new(name: impl Into<String>, spec: BotSpec, log: BotLog) -> Self {
        let kind = match spec {
            BotSpec::Url(url) => Kind::Battlesnake(Battlesnake::new(url)),
            spec => Kind::HostRun { spec, process: None },
        };
        Self { name: name.into(), log, kind, restarts: 0 }
    }

    /// An entrant that connects with its token.
    pub fn connected(session: Arc<Session>) -> Self {
        Self {
            name: session.name(),
            log: BotLog::default(),
            kind: Kind::Connected(session),
            restarts: 0,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn log(&self) -> &BotLog {
        &self.log
    }

    /// How often its process has been replaced because it did not ask for another game.
    pub fn restarts(&self) -> u64 {
        self.restarts
    }

    /// The session of a connected entrant. Waiting for it to be ready is the contest's business.
    pub fn session(&self) -> Option<&Arc<Session>> {
        match &self.kind {
            Kind::Connected(session) => Some(session),
            Kind::HostRun { .. } | Kind::Battlesnake(_) => None,
        }
    }

    /// Makes a host-run bot ready for a game. The error names it and ends with its last output.
    pub async fn prepare(&mut self) -> Result<(), BotError> {
        self.start().await.map_err(|reason| {
            let what = match &self.kind {
                Kind::HostRun { spec, .. } => format!("{} ({spec})", self.name),
                Kind::Battlesnake(bot) => format!("{} ({})", self.name, bot.url()),
                Kind::Connected(_) => self.name.clone(),
            };
            let lines = self.log.excerpt().into_iter().map(|line| format!("\n  {line}"));
            BotError(format!("the bot {what} {reason}{}", lines.collect::<String>()))
        })
    }

    /// Prepares the bot and gives its seat for one game. One that cannot start gets a seat that
    /// goes straight on, with the reason as its fault.
    pub async fn contender(&mut self) -> NamedSeat {
        let seat: Box<dyn Seat> = match (self.start().await, &mut self.kind) {
            (Ok(()), Kind::Connected(session)) => session.seat(),
            (Ok(()), Kind::Battlesnake(bot)) => bot.seat(self.log.clone()),
            (Ok(()), Kind::HostRun { spec: BotSpec::BuiltIn(strategy), .. }) => {
                Box::new(InProcessSeat::new(strategy.player(), true))
            }
            (Ok(()), Kind::HostRun { process: Some(process), .. }) => process.seat(),
            (started, _) => {
                let (fault, log) = (started.err().unwrap_or_default(), self.log.excerpt());
                Box::new(EmptySeat(Fault { fault, log }))
            }
        };
        NamedSeat::new(&self.name, seat)
    }

    /// Ends a process politely: its input closes, and it gets a moment to exit before it is killed.
    pub async fn retire(&mut self) {
        if let Kind::Battlesnake(bot) = &mut self.kind {
            bot.part().await;
        }
        if let Kind::HostRun { process, .. } = &mut self.kind
            && let Some(process) = process.take()
        {
            process.retire().await;
        }
    }

    /// Keeps a process that asks for another game, and replaces one that does not.
    async fn start(&mut self) -> Result<(), String> {
        if let Kind::Battlesnake(bot) = &mut self.kind {
            return bot.ready().await;
        }
        let Kind::HostRun { spec: BotSpec::Command { words, folder }, process } = &mut self.kind
        else {
            return Ok(());
        };
        loop {
            let running = match process {
                Some(running) => running,
                None => process.insert(
                    Process::spawn(&self.name, words, folder, self.log.clone())
                        .map_err(|error| cannot_start(&words[0], folder, &error))?,
                ),
            };
            let Err(reason) = running.ready().await else { return Ok(()) };
            if !process.take().is_some_and(|ended| ended.has_played()) {
                return Err(reason);
            }
            self.restarts += 1;
            self.log.write(&format!("[it {reason}; starting it again]"));
        }
    }
}

fn cannot_start(program: &str, folder: &Path, error: &io::Error) -> String {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => format!("there is no program {program:?}"),
        _ => error.to_string(),
    };
    let hint = "; give a script after its interpreter, as in cmd:python3 bot.py, and a program by its path, as in cmd:./bot";
    format!("cannot start: {reason}{}", if folder.join(program).is_file() { hint } else { "" })
}

/// The seat of a bot that could not start.
struct EmptySeat(Fault);

impl Seat for EmptySeat {
    fn sit(&mut self, sitting: SeatStart) {
        sitting.hand.send(Input::Presence(Presence::Gone));
    }

    fn show(&mut self, _: &SharedSnapshot<'_>) -> Option<Reply> {
        None
    }

    fn trouble(&mut self) -> Option<Fault> {
        Some(self.0.clone())
    }

    fn end(&mut self, _: &Pit, _: &Outcome) {}
}
