//! Decides what a running fest does next: which heats start, who forfeits and which games are played.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinError;
use tokio::time::sleep;

use super::entrants::Entrants;
use super::grace::{COUNTDOWN_STEP, GracePeriod};
use super::heats::{ActiveHeats, CPU_BUDGET, GameTaskResult, HeatKey};
use super::persistence::{OpenError, Persistence};
use super::qualifier::Qualifier;
use crate::contest::Division::{self, Automated};
use crate::contest::{CommandError, ConnectionState, EntrantRegistry};
use crate::fest::bracket::{EntrantId, GameIndex, Ruling, host_rulings};
use crate::fest::config::{FestConfig, Mode};
use crate::fest::state::FestState;
use crate::fest::stored::{Decision, GameSlot};
use crate::fest::views::Qualification;
use crate::game::{GameSetup, Timing};
use crate::lobby::Arena;
use crate::play::{GamePlan, KeepDrawings, PlayError, SeatLoad};
use crate::store::{GameMeta, Store, StoreError};
use crate::text::list;

/// However short the grace period, a connected entrant has this long to say that it is ready again.
const MIN_GRACE: Duration = Duration::from_secs(2);

pub(super) const PAUSED_BY_HOST: &str = "the host has paused the fest";

/// Why a fest cannot go on. All that it has reported is stored.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the fest hit a bug in the server ({0}): the same command goes on from here")]
    Bug(String),
}

pub(super) struct Scheduler {
    pub config: FestConfig,
    pub state: FestState,
    pub persistence: Persistence,
    pub entrants: Entrants,
    pub qualifier: Qualifier,
    pub heats: ActiveHeats,
    /// Why the fest is paused until the host resumes it. A failing store is not recorded here.
    pub pause_reason: Option<String>,
}

impl Scheduler {
    pub async fn open(
        config: FestConfig,
        store: Store,
        registry: Arc<EntrantRegistry>,
    ) -> Result<Self, OpenError> {
        let (persistence, state) = Persistence::open(&config, store).await?;
        let contest = persistence.contest;
        let is_paused = persistence.writer.store().read(move |db| db.is_paused(contest)).await?;
        Ok(Self {
            entrants: Entrants::new(registry, &config, &state),
            qualifier: Qualifier { suite: config.check_suite.clone(), ..Qualifier::default() },
            heats: ActiveHeats::default(),
            pause_reason: is_paused.then(|| PAUSED_BY_HOST.into()),
            config,
            state,
            persistence,
        })
    }

    pub fn is_over(&self) -> bool {
        self.heats.by_key.is_empty() && self.state.is_over()
    }

    pub fn is_paused(&self) -> bool {
        self.pause_reason.is_some() || self.persistence.writer.stall().is_some()
    }

    pub fn set_paused(&mut self, reason: Option<String>) {
        self.heats.games().for_each(|(_, game)| game.control.set_paused(reason.is_some()));
        self.pause_reason = reason;
    }

    pub fn grace_periods(&mut self) -> impl Iterator<Item = &mut GracePeriod> {
        let of_heats = self.heats.by_key.values_mut().map(|heat| &mut heat.grace);
        of_heats.chain([&mut self.qualifier.grace]).flatten()
    }

    pub async fn decide(&mut self, decision: Decision) -> Result<(), StoreError> {
        self.persistence.decide(&mut self.state, decision, &[]).await
    }

    /// Waits until something changes, and records it. It is safe to use in `select!`.
    pub async fn next_event(&mut self) -> Result<(), RunError> {
        let left = self.grace_periods().map(|grace| grace.left).filter(|it| !it.is_zero()).min();
        let is_counting_down = left.is_some() && !self.is_paused();
        let bug = |panic: JoinError| RunError::Bug(panic.to_string());
        tokio::select! {
            biased;
            Some(joined) = self.heats.tasks.join_next() => self.finish_game(joined.map_err(bug)?)?,
            Some(joined) = self.qualifier.checks.join_next() => {
                self.qualifier.unsaved.push_back(joined.map_err(bug)?);
            }
            () = self.heats.game_started.notified() => {}
            () = self.persistence.writer.changed() => {}
            () = self.entrants.registry.status_changed() => {}
            () = sleep(left.unwrap_or_default().min(COUNTDOWN_STEP)), if is_counting_down => {}
        }
        Ok(())
    }

    fn finish_game(&mut self, (key, result): GameTaskResult) -> Result<(), RunError> {
        let game = self.heats.get_mut(key).game.take().expect("each task has an active game");
        match result {
            Ok(finished) => self.state.record(game.slot, &finished.outcome),
            Err(PlayError::Store(error)) => return Err(error.into()),
            // The same game could well fail again, so only a host may retry it.
            Err(PlayError::Aborted(why)) if self.config.mode == Mode::Hosted => {
                let reason = format!("{why}, and does not count: resume to play it again");
                self.set_paused(Some(reason));
            }
            Err(error) => return Err(RunError::Bug(error.to_string())),
        }
        Ok(())
    }

    /// Does all that can be done now. A store error that may pass only pauses the fest.
    pub async fn advance(&mut self, arena: &Arena) -> Result<(), StoreError> {
        if self.persistence.writer.stall().is_none() {
            let result = self.try_advance(arena).await;
            self.persistence.writer.tolerate(result)?;
        }
        Ok(())
    }

    async fn try_advance(&mut self, arena: &Arena) -> Result<(), StoreError> {
        self.qualifier.save_results(&mut self.state, &self.persistence).await?;
        loop {
            self.heats.close_finished(&self.state);
            if self.pause_reason.is_some() {
                return Ok(());
            }
            self.qualifier.start_checks(&self.state, &self.entrants, &self.heats);
            if self.config.mode != Mode::Hosted {
                self.withdraw_unqualified().await?;
                self.start_every_heat();
            }
            // A forfeit can end a heat or change the draw, so everything is looked at again.
            if !self.start_games(arena).await? {
                return Ok(());
            }
        }
    }

    /// Withdraws the entrants who fail, and after a grace period those who have not been tested.
    async fn withdraw_unqualified(&mut self) -> Result<(), StoreError> {
        if !self.state.has(Automated) {
            return Ok(());
        }
        let unqualified = self.qualifier.unqualified(&self.state, Automated);
        let fresh = GracePeriod::new(self.config.file.settings(Automated).grace);
        let has_expired = self.qualifier.grace.get_or_insert(fresh).left.is_zero();
        let is_settled = |&id: &EntrantId| match self.qualifier.status(&self.state, Automated, id) {
            Some(Qualification::Untested) => {
                has_expired && !self.entrants.get(Automated, id).is_ready()
            }
            other => other == Some(Qualification::Failed),
        };
        if unqualified.iter().all(is_settled) {
            for id in unqualified {
                if let Ok(ruling) = host_rulings::withdraw(self.state.bracket(Automated), id) {
                    self.decide(Decision::Ruling { division: Automated, ruling }).await?;
                }
            }
            self.qualifier.grace = None;
        }
        Ok(())
    }

    fn start_every_heat(&mut self) {
        for division in self.state.divisions() {
            let heats = self.heats.unstarted(&self.state, division);
            if heats.first().is_some_and(|id| self.may_begin(division, id.round).is_ok()) {
                for id in heats {
                    self.heats.activate(&mut self.state, (division, id));
                }
            }
        }
    }

    /// Fails if the draw of `round` could still change.
    pub fn may_begin(&self, division: Division, round: usize) -> Result<(), CommandError> {
        let earlier = self.heats.games().find(|(key, _)| key.0 == division && key.1.round < round);
        if let Some((_, game)) = earlier {
            return Err(format!("game #{} of the last round is still being played", game.id).into());
        }
        let unqualified = self.qualifier.unqualified(&self.state, division);
        if unqualified.is_empty() {
            return Ok(());
        }
        let names = list(&self.state.bracket(division).entrants.names(&unqualified));
        Err(format!("not everyone has qualified: wait for, check again or withdraw {names}").into())
    }

    /// Starts every game that can start. Returns true, and stops early, if anyone forfeits.
    async fn start_games(&mut self, arena: &Arena) -> Result<bool, StoreError> {
        let waiting = self.heats.by_key.iter().filter(|(_, heat)| heat.game.is_none());
        for key @ (division, heat) in waiting.map(|(&key, _)| key).collect::<Vec<_>>() {
            let Some((index, players)) = self.state.bracket(division).next_game(heat) else {
                continue;
            };
            let players = players.to_vec();
            if self.keep_waiting(key, &players) {
                continue;
            }
            let no_shows = self.no_shows(division, &players);
            if !no_shows.is_empty() {
                return self.forfeit(key, &no_shows).await.map(|()| true);
            }
            self.start_game_if_room(division, index, &players, arena).await?;
        }
        Ok(false)
    }

    /// Starts or clears a heat's grace period, and says whether its next game must still wait.
    fn keep_waiting(&mut self, key: HeatKey, players: &[EntrantId]) -> bool {
        let division = key.0;
        let missing = self.missing(division, players);
        if missing.is_empty() {
            self.heats.get_mut(key).grace = None;
            return false;
        }
        let mut fresh = GracePeriod::new(self.config.file.settings(division).grace);
        if !missing.iter().all(|&id| self.is_away(division, id)) {
            fresh.left = fresh.left.max(MIN_GRACE);
        }
        let has_expired = self.heats.get_mut(key).grace.get_or_insert(fresh).left.is_zero();
        let is_testing = |id| division == Automated && self.qualifier.testing.contains(id);
        !has_expired || missing.iter().any(is_testing)
    }

    /// Those of `players` who are not ready or have not qualified.
    pub fn missing(&self, division: Division, players: &[EntrantId]) -> Vec<EntrantId> {
        let is_present = |id| {
            self.entrants.get(division, id).is_ready()
                && self.qualifier.is_qualified(&self.state, division, id)
        };
        players.iter().copied().filter(|&id| !is_present(id)).collect()
    }

    /// Those of `players` who forfeit when the grace period ends. An entrant that is connected is
    /// seated even if it has not said that it is ready, because it may be in a practice game.
    pub fn no_shows(&self, division: Division, players: &[EntrantId]) -> Vec<EntrantId> {
        let mut missing = self.missing(division, players);
        missing.retain(|&id| {
            self.is_away(division, id) || !self.qualifier.is_qualified(&self.state, division, id)
        });
        missing
    }

    fn is_away(&self, division: Division, id: EntrantId) -> bool {
        self.entrants.get(division, id).connection() == ConnectionState::Away
    }

    pub async fn forfeit(&mut self, key: HeatKey, ids: &[EntrantId]) -> Result<(), StoreError> {
        let names = self.state.bracket(key.0).entrants.names(ids);
        let ruling = Ruling::Forfeit { round: key.1.round, names };
        self.decide(Decision::Ruling { division: key.0, ruling }).await
    }

    async fn start_game_if_room(
        &mut self,
        division: Division,
        index: GameIndex,
        players: &[EntrantId],
        arena: &Arena,
    ) -> Result<(), StoreError> {
        let settings = self.config.file.settings(division);
        let entrants = || players.iter().map(|&id| self.entrants.get(division, id));
        let loads: Vec<SeatLoad> =
            entrants().filter_map(|it| it.spec()).map(SeatLoad::of).collect();
        let timing = match self.config.mode {
            Mode::Rehearsal => Timing::headless(0),
            Mode::Auto if loads.len() == players.len() => Timing::headless(settings.tick_ms),
            _ => settings.timing(division),
        };
        let cost = match loads[..] {
            [] => 0.0,
            _ if timing.is_headless() => CPU_BUDGET.cost(loads, Duration::MAX),
            _ => CPU_BUDGET.paced_cost(loads, Duration::MAX),
        };
        let used = self.heats.by_key.values().map(|heat| heat.cores).sum();
        let heat = self.heats.get_mut((division, index.heat));
        if heat.cores == 0.0 && cost > 0.0 && !CPU_BUDGET.has_room(used, cost) {
            return Ok(());
        }

        let Persistence { writer, contest } = &self.persistence;
        let id = writer.store().next_game_id().await?;
        let slot = GameSlot::new(division, index);
        let setup =
            GameSetup { id, seed: self.state.game_seed(slot), rules: settings.rules, timing };
        let mut plan = GamePlan::new(setup, entrants().map(|it| it.player(&heat.bots)).collect());
        plan.listing = Some((arena.running_games().clone(), division.to_string()));
        let meta = GameMeta::contest(*contest, slot.key(), &slot).in_division(division.as_str());
        plan.storage = Some((writer.clone(), meta));
        plan.drawings = KeepDrawings::All;
        heat.cores = cost;
        self.heats.start_game(slot, plan);
        Ok(())
    }
}
