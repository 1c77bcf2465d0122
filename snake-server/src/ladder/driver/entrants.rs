//! The entrants that are not retired: their sessions, processes, availability and faults.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tokio::sync::broadcast;

use super::qualifier::{Qualifier, Subject};
use crate::{
    bots::BotPool,
    contest::{
        CommandError, ConfiguredBot, Division, EntrantRegistry, LadderFile, find_by_name,
        qualification::{CheckSuite, Qualification},
        ticks_lived,
    },
    game::{FinishedGame, is_players_fault, now},
    ladder::{
        job::{Job, set_bots},
        persistence::SeasonState,
        ratings::is_provisional,
        schedule::{Availability, BotFault, PlayerState, Scheduler, think_time},
    },
    play::ThinkTime,
    session::Session,
    store::ThinkingTime,
    text::quoted_log,
};

pub(super) struct Entrants {
    /// By player number. It always has the same keys as the scheduler's players.
    pub by_player: BTreeMap<u32, ActiveEntrant>,
    pub scheduler: Scheduler,
    pub registry: Arc<EntrantRegistry>,
    pub bots: BotPool,
    pub qualifier: Qualifier,
    pub messages: broadcast::Sender<String>,
}

#[derive(Default)]
pub(super) struct ActiveEntrant {
    pub name: String,
    pub bot: Option<ConfiguredBot>,
    /// `None` if the host runs its bot, or will once it has been handed in.
    pub session: Option<Arc<Session>>,
    /// The ticks that it lived in its latest game, and those on which it was late.
    pub ticks: u32,
    pub late: u32,
}

impl Entrants {
    /// Makes the registry, the bot pool and the scheduler agree with `file`.
    pub fn apply_file(&mut self, file: &LadderFile, season: &SeasonState) {
        let changed_bots = set_bots(&self.bots, file);
        let command = |bot: &Option<ConfiguredBot>| bot.as_ref().map(|bot| bot.text.clone());
        let mut old_entrants = std::mem::take(&mut self.by_player);
        let mut old_states = std::mem::take(&mut self.scheduler.players);
        for listed in file.entrants.iter().filter(|entrant| !entrant.retired) {
            let (name, bot) = (listed.name.clone(), listed.bot.clone());
            let Some(record) = season.players.entrant(&name) else { continue };
            let old = old_entrants.remove(&record.player).unwrap_or_default();
            let is_same = command(&old.bot) == command(&bot) && !changed_bots.contains(&name);
            let state =
                old_states.remove(&record.player).filter(|_| is_same).unwrap_or_else(|| {
                    let spec = bot.as_ref().and_then(|bot| bot.spec().ok());
                    let think_time =
                        spec.filter(|spec| spec.is_built_in()).map(|_| ThinkTime::default());
                    PlayerState::new(season.stats(record.player).tally.games, think_time)
                });
            self.scheduler.players.insert(record.player, state);
            // In a course, a bot that connected would be outside the sandbox, and would be sent the
            // secret positions.
            let connects = bot.is_none() && file.submissions.is_none();
            let session =
                self.registry.register(Division::Automated, &name, record.token_issue, connects);
            self.by_player.insert(record.player, ActiveEntrant { name, bot, session, ..old });
        }
        for (name, record) in season.players.retired() {
            self.registry.retire(Division::Automated, name, record.token_issue);
        }
    }

    /// Call it after [`Self::apply_file`], with that file's qualification.
    pub fn set_suite(&mut self, suite: Option<&Arc<CheckSuite>>) {
        self.qualifier.set_file(suite, subjects(&self.by_player));
    }

    /// Starts the qualification tests that are due, on at most `cores` cores.
    pub fn start_tests(&mut self, cores: usize) {
        self.qualifier.start_due(subjects(&self.by_player), cores);
    }

    /// Whether any host-run bot is waiting for the result of a test.
    pub fn is_testing_host_run_bots(&self) -> bool {
        subjects(&self.by_player).filter(|it| it.bot.is_some()).any(|it| {
            let status = self.qualifier.status(it.player);
            matches!(status, Some(Qualification::Untested | Qualification::Testing))
        })
    }

    /// An entrant's player number, and its name as the file spells it.
    pub fn find(&self, name: &str) -> Result<(u32, String), CommandError> {
        let names = self.by_player.iter().map(|(&player, entrant)| (player, entrant.name.as_str()));
        find_by_name(name, names).map(|(player, name)| (player, name.into())).map_err(|near| {
            let hint = near.map(|near| format!(": did you mean {near:?}?")).unwrap_or_default();
            format!("nobody on the ladder is called {name:?}{hint}").into()
        })
    }

    /// Tells the scheduler who is available, and how they are rated.
    pub fn refresh(&mut self, season: &SeasonState) {
        for (player, state) in &mut self.scheduler.players {
            state.rating = season.ratings().get(*player).mean;
            state.is_provisional = is_provisional(season.stats(*player).tally.games);
            let ActiveEntrant { bot, session, .. } = &self.by_player[player];
            state.availability = match session.as_ref().map(|session| session.status()) {
                _ if !self.qualifier.may_play(*player) => Availability::Unqualified,
                None if bot.is_none() => Availability::Unqualified,
                None => Availability::HostRun,
                Some(status) if status.ready => Availability::Ready,
                Some(status) if status.connected => Availability::Busy,
                Some(_) => Availability::Away,
            };
        }
    }

    /// Notes each player's lateness, think time and faults.
    pub fn record_game(&mut self, job: &Job, game: FinishedGame) {
        let limit = Duration::from_millis(job.tick_ms.into());
        let seats = game.outcome.results.iter().zip(game.seats);
        for (&player, (placing, report)) in job.lineup.players.iter().zip(seats) {
            let Some(entrant) = self.by_player.get_mut(&player) else { continue };
            let Some(state) = self.scheduler.players.get_mut(&player) else { continue };
            let (late, ticks) = (placing.late, ticks_lived(placing, &game.outcome));
            (entrant.late, entrant.ticks) = (late, ticks);

            let ThinkingTime { answers, mean_us, p99_us, .. } =
                ThinkingTime::from(&report.thinking);
            let [mean, peak] = [mean_us, p99_us].map(Duration::from_micros);
            // After a crash the rest of its ticks are late, but took no time.
            let timeouts = if placing.fault.is_none() { late } else { 0 };
            let measured = think_time::of_game(answers, ThinkTime { mean, peak }, timeouts, limit);
            state.think_time = measured.or(state.think_time);

            let reason = match &placing.fault {
                None if late > ticks / 2 => Some(format!("was late on {late} of {ticks} ticks")),
                fault => fault.clone().filter(|fault| is_players_fault(fault)),
            };
            if let Some(reason) = reason {
                self.record_fault(player, BotFault { reason, log: report.log }, false);
            } else if state.faults.add_clean_game(now()) {
                _ = self.messages.send(format!("{} is back from the bench.", placing.name));
            }
        }
    }

    pub fn record_fault(&mut self, player: u32, fault: BotFault, is_severe: bool) {
        let Some(state) = self.scheduler.players.get_mut(&player) else { return };
        let why = format!("{}\n{}", fault.reason, quoted_log(&fault.log));
        if let Some(length) = state.faults.add_fault(fault, is_severe, now()) {
            let name = &self.by_player[&player].name;
            let minutes = length.as_secs() / 60;
            let message = format!("{name} is benched for {minutes} min: it {}", why.trim_end());
            _ = self.messages.send(message);
        }
    }

    /// Forgets a player's faults. Returns whether it was suspended or on trial.
    pub fn clear_faults(&mut self, player: u32) -> bool {
        let state = self.scheduler.players.get_mut(&player);
        state.is_some_and(|state| std::mem::take(&mut state.faults).suspension(now()).is_some())
    }
}

fn subjects(entrants: &BTreeMap<u32, ActiveEntrant>) -> impl Iterator<Item = Subject<'_>> {
    entrants.iter().map(|(&player, ActiveEntrant { name, bot, session, .. })| Subject {
        player,
        name,
        bot: bot.as_ref(),
        session: session.as_ref(),
    })
}
