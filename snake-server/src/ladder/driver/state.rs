//! A running ladder's state, and how the host's file and commands change it.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use snake_shared::Seed;
use tokio::sync::broadcast;

use super::{
    entrants::Entrants, qualifier::Qualifier, refit::Refitter, replay_pruner::ReplayPruner,
};
use crate::{
    bots::BotPool,
    contest::{CommandError, Division, EntrantRegistry, LadderFile},
    ladder::{
        Command, FileWatcher, WorkerPool,
        persistence::{Decision, SeasonState},
        ratings::Fit,
        schedule::{Limits, Scheduler},
    },
    play::{CpuBudget, ResultWriter},
    store::{ContestKind, Store, StoreError},
};

/// Messages that may wait for a reader. A reader that falls further behind misses the oldest.
const MAX_MESSAGES: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Plays this many games at full speed, and stops.
    pub games: Option<u64>,
    pub cpu: CpuBudget,
}

pub(super) struct LadderState {
    pub options: Options,
    pub watcher: FileWatcher,
    /// The contest's stored secret.
    pub secret: Seed,
    pub season: Arc<SeasonState>,
    pub writer: ResultWriter,
    pub entrants: Entrants,
    pub workers: Option<Arc<dyn WorkerPool>>,
    pub pruner: ReplayPruner,
    pub refitter: Refitter,
    is_paused: bool,
}

impl LadderState {
    pub async fn open(
        watcher: FileWatcher,
        store: Store,
        registry: Arc<EntrantRegistry>,
        options: Options,
    ) -> Result<Self, StoreError> {
        let file = watcher.file().clone();
        let contest = store.ensure_contest(&file.name, ContestKind::Ladder, &()).await?;
        let season = store.read(move |db| SeasonState::load(db, contest.id)).await?;
        let is_paused = store.read(move |db| db.is_paused(contest.id)).await?;
        season.ensure_checkpoint(&store).await;
        let seed = file.seed.unwrap_or(contest.seed).derive("ladder pairings", season.games());
        let entrants = Entrants {
            by_player: BTreeMap::new(),
            scheduler: Scheduler::new(seed),
            registry,
            bots: BotPool::default(),
            qualifier: Qualifier::open(&store, contest.id).await?,
            messages: broadcast::Sender::new(MAX_MESSAGES),
        };
        let mut state = Self {
            options,
            watcher,
            secret: contest.seed,
            season: Arc::new(season),
            writer: ResultWriter::new(store),
            entrants,
            workers: None,
            pruner: ReplayPruner::default(),
            refitter: Refitter::default(),
            is_paused,
        };
        state.apply_file(&file).await?;
        state.entrants.set_suite(state.watcher.suite());
        Ok(state)
    }

    pub fn limits(&self) -> Limits {
        let file = self.watcher.file();
        let worker_jobs = self.workers.as_ref().map(|workers| {
            let usable = workers.list().into_iter().filter(|worker| worker.problem.is_none());
            usable.map(|worker| worker.jobs).sum()
        });
        let cores = self.options.cpu.cores();
        Limits {
            seats: file.seats,
            time_to_answer: Duration::from_millis(file.tick_ms.into()),
            games_per_hour: if self.options.games.is_some() { 0 } else { file.games_per_hour },
            cpu: CpuBudget::new(
                cores.saturating_sub(self.entrants.qualifier.cores_in_use()).max(1),
            ),
            worker_jobs,
        }
    }

    pub fn why_paused(&self) -> Option<String> {
        match self.writer.stall() {
            Some(error) => Some(error.pause_notice() + "."),
            None => self.is_paused.then(|| "the host has paused the ladder.".into()),
        }
    }

    /// Rates the games that have been stored since the last call. During a refit they wait.
    pub async fn rate_new_games(&mut self) -> Result<(), StoreError> {
        if self.refitter.is_running() {
            return Ok(());
        }
        let rated = Arc::make_mut(&mut self.season).catch_up(self.writer.store()).await;
        self.refitter.start_if_due(&self.season);
        self.writer.tolerate(rated).map(drop)
    }

    /// Applies a finished refit, and rates the games that waited for it.
    pub async fn finish_refit(&mut self, (season, fit): (u32, Fit)) -> Result<(), StoreError> {
        if season == self.season.number {
            Arc::make_mut(&mut self.season).apply_fit(fit);
        }
        self.rate_new_games().await
    }

    /// Rates every stored game, and waits for any refits that this takes.
    pub async fn rate_all_games(&mut self) -> Result<(), StoreError> {
        self.rate_new_games().await?;
        while let Some(fit) = self.refitter.finished().await {
            self.finish_refit(fit).await?;
        }
        Ok(())
    }

    /// Reads the file. One that cannot be applied changes nothing, and is reported once.
    pub async fn reload(&mut self) -> Result<String, CommandError> {
        let applied = match self.watcher.read() {
            Ok(file) => self.apply_file(&file).await.map(|()| file).map_err(|e| e.to_string()),
            Err(error) => Err(error.to_string()),
        };
        let file = applied.inspect_err(|error| {
            if let Some(message) = self.watcher.reject(error) {
                self.tell_host(message);
            }
        })?;
        let reply = "The file is in force as it is saved.";
        if self.watcher.error().is_some() || file != *self.watcher.file() {
            self.tell_host(reply);
        }
        let report = &file.roster_reading.report;
        if !report.is_empty() && *report != self.watcher.file().roster_reading.report {
            self.tell_host(report);
        }
        self.watcher.accept(file);
        self.entrants.set_suite(self.watcher.suite());
        Ok(reply.into())
    }

    /// Makes each newly accepted hand-in its entrant's version.
    pub async fn apply_hand_ins(&mut self) -> Result<(), StoreError> {
        let Some(file) = self.watcher.with_new_hand_ins() else { return Ok(()) };
        let applied = self.apply_file(&file).await;
        self.watcher.accept_hand_ins(self.writer.tolerate(applied)?.map(|()| file));
        self.entrants.set_suite(self.watcher.suite());
        Ok(())
    }

    pub async fn execute(&mut self, command: Command) -> Result<String, CommandError> {
        let reply = match command {
            Command::Reload => return self.reload().await,
            Command::Pause => {
                let caveat = self.set_paused(true).await;
                return Ok(format!(
                    "No more games start. Those under way finish and count.{caveat}"
                ));
            }
            Command::Resume => {
                return Ok(format!("Games start again.{}", self.set_paused(false).await));
            }
            Command::Unbench { name } => {
                let (player, name) = self.entrants.find(&name)?;
                if !self.entrants.clear_faults(player) {
                    return Err(format!("{name} is not benched").into());
                }
                format!("{name} is off the bench.")
            }
            Command::Restart { name } => {
                let (player, name) = self.entrants.find(&name)?;
                if !self.entrants.bots.restart(&name) {
                    return Err(format!("{name} connects by itself: its author restarts it").into());
                }
                self.entrants.clear_faults(player);
                self.entrants.qualifier.retry(player);
                format!("{name} starts afresh for its next game on this machine.")
            }
            Command::Reissue { name } => {
                let (_, name) = self.entrants.find(&name)?;
                let decision = [Decision::Reissued { name: name.clone() }];
                self.decide(&decision).await.map_err(|error| error.to_string())?;
                let issue = self.season.players.entrant(&name).map_or(0, |it| it.token_issue);
                self.entrants.registry.reissue(Division::Automated, &name, issue);
                return Ok(self.describe(&decision[0]));
            }
        };
        self.tell_host(&reply);
        Ok(reply)
    }

    /// Returns a sentence for the reply if the change cannot be stored.
    async fn set_paused(&mut self, paused: bool) -> String {
        self.is_paused = paused;
        self.writer.store().remember_pause(self.season.contest, paused).await
    }

    pub fn tell_host(&self, message: impl Into<String>) {
        _ = self.entrants.messages.send(message.into());
    }

    async fn apply_file(&mut self, file: &LadderFile) -> Result<(), StoreError> {
        let old_season = self.season.number;
        self.decide(&self.season.players.changes(file.rules, &file.entrants)).await?;
        if let Some(workers) = &self.workers {
            workers.set_file(file);
        }
        self.entrants.apply_file(file, &self.season);
        if self.season.number != old_season {
            self.entrants.scheduler.players.values_mut().for_each(|bot| bot.game_count = 0);
        }
        self.pruner.set_limit(file.keep_replays);
        Ok(())
    }

    /// Stores `decisions`, applies them to the season, and tells the host.
    async fn decide(&mut self, decisions: &[Decision]) -> Result<(), StoreError> {
        Arc::make_mut(&mut self.season).decide(self.writer.store(), decisions).await?;
        decisions.iter().for_each(|decision| self.tell_host(self.describe(decision)));
        Ok(())
    }

    fn describe(&self, decision: &Decision) -> String {
        match decision {
            Decision::Season { .. } => {
                format!("Season {} begins, with new rules and fresh ratings.", self.season.number)
            }
            Decision::Entered { name, version: None } => format!("{name} is on the ladder."),
            Decision::Entered { name, version: Some(version) } => {
                format!("{name} is on the ladder, as version {version}.")
            }
            Decision::Retired { name } => format!("{name} has retired."),
            Decision::Reissued { name } => format!("{name} has a new token."),
        }
    }
}
