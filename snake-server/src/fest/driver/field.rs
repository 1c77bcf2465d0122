//! What steers each entrant's snake.

use std::collections::HashMap;
use std::sync::Arc;

use snake_bot::Strategy;

use super::{Mode, Programme};
use crate::bots::{Bot, BotLog, BotSpec};
use crate::contest::{ConfiguredBot, ConnectionState, Division, Entrant, EntrantRegistry};
use crate::fest::book::Book;
use crate::fest::bracket::Who;
use crate::session::Session;

const HOUSE_BOT: Strategy = Strategy::Pathfinder;

pub(super) struct Field {
    pub registry: Arc<EntrantRegistry>,
    rehearsal: bool,
    players: HashMap<(Division, Who), Player>,
}

pub(super) struct Player {
    pub name: String,
    pub members: Vec<String>,
    /// Its `bot`, as the host's file has it.
    pub line: Option<String>,
    pub log: BotLog,
    steering: Steering,
}

enum Steering {
    HostRun(BotSpec),
    Connected(Arc<Session>),
}

impl Field {
    pub fn new(registry: Arc<EntrantRegistry>, programme: &Programme, book: &Book) -> Self {
        let rehearsal = programme.mode == Mode::Rehearsal;
        let mut field = Self { registry, rehearsal, players: HashMap::new() };
        for (division, bracket) in book.brackets() {
            for who in bracket.everyone() {
                let entrant = programme.file.entrant(division, bracket.name(who));
                field.enrol(book, division, who, entrant);
            }
        }
        field
    }

    /// Lists an entrant afresh, as the host's file has it. One who is not in the file connects.
    pub fn enrol(&mut self, book: &Book, division: Division, who: Who, entrant: Option<&Entrant>) {
        let name = book.bracket(division).name(who);
        let line = entrant.and_then(|entrant| entrant.bot.as_ref());
        let spec = match self.rehearsal {
            true => Some(BotSpec::BuiltIn(HOUSE_BOT)),
            false => line.map(|line| line.spec().expect("a file's bots are checked as it loads")),
        };
        let session =
            self.registry.register(division, name, book.reissues(division, name), spec.is_none());
        let steering = spec.map(Steering::HostRun).or(session.map(Steering::Connected));
        let player = Player {
            name: name.to_owned(),
            members: entrant.map(|entrant| entrant.members.clone()).unwrap_or_default(),
            line: line.map(ConfiguredBot::redacted),
            log: BotLog::default(),
            steering: steering.expect("the registry gives a session to whoever connects"),
        };
        self.players.insert((division, who), player);
    }

    pub fn get(&self, division: Division, who: Who) -> &Player {
        &self.players[&(division, who)]
    }
}

impl Player {
    /// A bot of its own for one heat or one exam.
    pub fn bot(&self) -> Bot {
        match &self.steering {
            Steering::HostRun(spec) => Bot::new(&self.name, spec.clone(), self.log.clone()),
            Steering::Connected(session) => Bot::connected(session.clone()),
        }
    }

    pub fn session(&self) -> Option<&Arc<Session>> {
        match &self.steering {
            Steering::Connected(session) => Some(session),
            Steering::HostRun(_) => None,
        }
    }

    /// Whether the host runs it outside the server.
    pub fn is_program(&self) -> bool {
        matches!(&self.steering, Steering::HostRun(spec) if !matches!(spec, BotSpec::BuiltIn(_)))
    }

    pub fn presence(&self) -> ConnectionState {
        ConnectionState::of(self.session())
    }

    /// Whether it can be given a seat now.
    pub fn is_ready(&self) -> bool {
        self.session().is_none_or(|session| session.status().ready)
    }
}
