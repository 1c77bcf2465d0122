//! The heats that have been started, with their bots' processes and their running games.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use snake_shared::GameId;
use tokio::sync::Notify;
use tokio::task::JoinSet;

use super::grace::GracePeriod;
use crate::bots::BotPool;
use crate::contest::Division;
use crate::fest::bracket::{EntrantId, HeatId};
use crate::fest::state::FestState;
use crate::fest::stored::GameSlot;
use crate::game::{FinishedGame, GameControl};
use crate::play::{CpuBudget, GamePlan, PlayError, play_game};

pub(super) static CPU_BUDGET: LazyLock<CpuBudget> = LazyLock::new(CpuBudget::of_this_machine);

pub(super) type HeatKey = (Division, HeatId);
pub(super) type GameTaskResult = (HeatKey, Result<FinishedGame, PlayError>);

#[derive(Default)]
pub(super) struct ActiveHeats {
    pub by_key: BTreeMap<HeatKey, ActiveHeat>,
    /// Each task plays, stores and announces one game.
    pub tasks: JoinSet<GameTaskResult>,
    pub game_started: Arc<Notify>,
    closing_pools: JoinSet<()>,
}

#[derive(Default)]
pub(super) struct ActiveHeat {
    /// Runs while an entrant of its next game is missing.
    pub grace: Option<GracePeriod>,
    pub game: Option<ActiveGame>,
    /// Kept from game to game, so that a process starts once for a heat.
    pub bots: BotPool,
    /// The cores that it holds, from its first game until it ends.
    pub cores: f64,
}

/// A game, from when its bots are started until it is stored.
pub(super) struct ActiveGame {
    pub id: GameId,
    pub slot: GameSlot,
    pub void: bool,
    pub control: GameControl,
    /// Whether its players are seated and spectators can find it.
    pub is_live: Arc<AtomicBool>,
}

impl ActiveHeats {
    /// Starts a heat unless it is already active, which fixes the draw of its round.
    pub fn activate(&mut self, state: &mut FestState, key: HeatKey) -> &mut ActiveHeat {
        state.bracket_mut(key.0).begin(key.1.round);
        self.by_key.entry(key).or_default()
    }

    pub fn get_mut(&mut self, key: HeatKey) -> &mut ActiveHeat {
        self.by_key.get_mut(&key).expect("a heat is active until its last game is stored")
    }

    /// The heats of a division that are waiting to be started.
    pub fn unstarted(&self, state: &FestState, division: Division) -> Vec<HeatId> {
        let open = state.bracket(division).open_heats().map(|(id, _)| id);
        open.filter(|&id| !self.by_key.contains_key(&(division, id))).collect()
    }

    pub fn games(&self) -> impl Iterator<Item = (HeatKey, &ActiveGame)> {
        self.by_key.iter().filter_map(|(&key, heat)| Some((key, heat.game.as_ref()?)))
    }

    /// Whether an entrant's heat has a game under way.
    pub fn is_playing(&self, state: &FestState, division: Division, entrant: EntrantId) -> bool {
        let keys = self.games().map(|(key, _)| key).filter(|key| key.0 == division);
        let mut heats = keys.filter_map(|key| state.bracket(division).heat(key.1));
        heats.any(|heat| heat.entrants.contains(&entrant))
    }

    /// From here on the game is played and stored, whatever the host does.
    pub fn start_game(&mut self, slot: GameSlot, mut plan: GamePlan) {
        let key = (slot.division, slot.index().heat);
        let is_live = Arc::<AtomicBool>::default();
        let heat = self.get_mut(key);
        heat.grace = None;
        heat.game = Some(ActiveGame {
            id: plan.setup.id,
            slot,
            void: false,
            control: plan.control.clone(),
            is_live: is_live.clone(),
        });
        let game_started = self.game_started.clone();
        plan.on_start = Some(Box::new(move || {
            is_live.store(true, Ordering::Relaxed);
            game_started.notify_one();
        }));
        self.tasks.spawn(async move { (key, play_game(plan).await) });
    }

    /// Removes the heats that have no game left, and stops their bots.
    pub fn close_finished(&mut self, state: &FestState) {
        while self.closing_pools.try_join_next().is_some() {}
        self.by_key.retain(|&(division, id), heat| {
            let is_open = heat.game.is_some() || state.bracket(division).next_game(id).is_some();
            if !is_open {
                let bots = heat.bots.clone();
                self.closing_pools.spawn(async move { bots.close().await });
            }
            is_open
        });
    }

    /// Cancels the running games, and waits for the bots of finished heats to exit.
    pub async fn shutdown(mut self) {
        self.tasks.shutdown().await;
        self.closing_pools.join_all().await;
    }
}
