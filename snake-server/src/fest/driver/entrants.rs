//! How each entrant plays: as a bot that the host runs, or through its session.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use snake_bot::Strategy;

use super::heats::CPU_BUDGET;
use crate::bots::{Bot, BotError, BotLog, BotPool, BotSpec};
use crate::contest::{ConfiguredBot, ConnectionState, Division, Entrant, EntrantRegistry};
use crate::fest::bracket::EntrantId;
use crate::fest::config::{FestConfig, Mode};
use crate::fest::state::FestState;
use crate::play::Player;
use crate::session::{Session, SessionSeat};

const HOUSE_BOT: Strategy = Strategy::Pathfinder;
const BOTS_TRIED_PER_CORE: usize = 4;

pub(super) struct Entrants {
    pub registry: Arc<EntrantRegistry>,
    is_rehearsal: bool,
    by_id: HashMap<(Division, EntrantId), RegisteredEntrant>,
}

pub(super) struct RegisteredEntrant {
    pub name: String,
    pub members: Vec<String>,
    /// Its `bot` in the host's file, without a URL's secrets.
    pub bot_text: Option<String>,
    pub is_hand_in: bool,
    pub log: BotLog,
    controller: Controller,
}

enum Controller {
    HostRun(BotSpec),
    Connected(Arc<Session>),
}

impl Entrants {
    pub fn new(registry: Arc<EntrantRegistry>, config: &FestConfig, state: &FestState) -> Self {
        let is_rehearsal = config.mode == Mode::Rehearsal;
        // Those who were left out can still sign in, to read why.
        for name in &config.left_out {
            let issue = state.reissues(Division::Automated, name);
            registry.register(Division::Automated, name, issue, false);
        }
        let mut entrants = Self { registry, is_rehearsal, by_id: HashMap::new() };
        for (division, bracket) in state.brackets() {
            for id in bracket.entrants.all() {
                let configured = config.file.entrant(division, bracket.entrants.name(id));
                entrants.register(state, division, id, configured);
            }
        }
        entrants
    }

    /// Adds or replaces an entrant. One that is not in the host's file connects with its token.
    pub fn register(
        &mut self,
        state: &FestState,
        division: Division,
        id: EntrantId,
        configured: Option<&Entrant>,
    ) {
        let name = state.bracket(division).entrants.name(id);
        let bot = configured.and_then(|configured| configured.bot.as_ref());
        let spec = match self.is_rehearsal {
            true => Some(BotSpec::BuiltIn(HOUSE_BOT)),
            false => bot.map(|bot| bot.spec().expect("a file's bots are checked as it loads")),
        };
        let issue = state.reissues(division, name);
        let session = self.registry.register(division, name, issue, spec.is_none());
        let controller = spec.map(Controller::HostRun).or(session.map(Controller::Connected));
        let registered = RegisteredEntrant {
            name: name.to_owned(),
            members: configured.map(|configured| configured.members.clone()).unwrap_or_default(),
            bot_text: bot.map(ConfiguredBot::redacted),
            is_hand_in: bot.is_some_and(ConfiguredBot::is_hand_in),
            log: BotLog::default(),
            controller: controller.expect("the registry gives a session to whoever connects"),
        };
        self.by_id.insert((division, id), registered);
    }

    pub fn get(&self, division: Division, id: EntrantId) -> &RegisteredEntrant {
        &self.by_id[&(division, id)]
    }

    pub fn token(&self, division: Division, id: EntrantId) -> String {
        let token = self.registry.token(division, &self.get(division, id).name);
        token.expect("every entrant is registered").reveal()
    }

    pub fn try_bots(&self, state: &FestState) -> impl Future<Output = Vec<BotError>> + use<> {
        let mut bots = Vec::new();
        for (division, bracket) in state.brackets().filter(|(_, bracket)| !bracket.is_over()) {
            let entered = bracket.entrants.all().filter(|&id| !bracket.entrants.is_withdrawn(id));
            let entered = entered.map(|id| self.get(division, id));
            let programs = entered.filter(|it| it.spec().is_some_and(|spec| !spec.is_built_in()));
            bots.extend(programs.map(|it| it.new_bot(it.log.clone())));
        }
        let attempts = stream::iter(bots).map(|mut bot| async move {
            let result = bot.prepare().await;
            bot.stop().await;
            result.err()
        });
        let at_once = BOTS_TRIED_PER_CORE * CPU_BUDGET.cores();
        attempts.buffered(at_once).filter_map(std::future::ready).collect()
    }
}

impl RegisteredEntrant {
    /// A bot outside any pool.
    fn new_bot(&self, log: BotLog) -> Bot {
        match &self.controller {
            Controller::HostRun(spec) => Bot::new(&self.name, spec.clone(), log),
            Controller::Connected(session) => Bot::connected(session.clone()),
        }
    }

    /// A bot for qualification. It could print the secret positions, so it does not write to the
    /// log that its author reads and that its faults are stored with.
    pub fn bot_to_test(&self) -> Bot {
        self.new_bot(BotLog::default())
    }

    /// Its player for one game. A host-run bot is added to `pool` the first time.
    pub fn player(&self, pool: &BotPool) -> Player {
        match &self.controller {
            Controller::Connected(session) => Player::Seat(SessionSeat::named(session)),
            Controller::HostRun(spec) => Player::Bot(pool.lease(&self.name).unwrap_or_else(|| {
                pool.insert(&self.name, spec.clone(), self.log.clone());
                pool.lease(&self.name).expect("it has just been inserted")
            })),
        }
    }

    /// `None` if it connects with its token.
    pub fn spec(&self) -> Option<&BotSpec> {
        match &self.controller {
            Controller::HostRun(spec) => Some(spec),
            Controller::Connected(_) => None,
        }
    }

    pub fn connection(&self) -> ConnectionState {
        match &self.controller {
            Controller::HostRun(_) => ConnectionState::HostRun,
            Controller::Connected(session) => ConnectionState::of(Some(session)),
        }
    }

    /// Whether it can be given a seat now.
    pub fn is_ready(&self) -> bool {
        !matches!(&self.controller, Controller::Connected(session) if !session.status().ready)
    }
}
