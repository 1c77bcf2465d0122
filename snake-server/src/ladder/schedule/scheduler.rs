//! Decides when there is room for another game, where it is played, and which bots may be in it.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use rand::{SeedableRng, rngs::ChaCha12Rng};
use snake_shared::{GameId, Seed};

use super::{
    pace::Pace,
    pairing::{FreePlayer, pair},
    player::{Availability, PlayerState, READY_DELAY},
    think_time::slow_threshold,
};
use crate::play::CpuBudget;

/// The most games that a bot can be behind. A newcomer is in every game until it has caught up.
pub(super) const MAX_GAMES_BEHIND: u64 = 30;
/// The longest that bots wait for others to finish a game and join them.
const MAX_WAIT_FOR_RIVALS: Duration = Duration::from_secs(60);

/// Where a game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Local,
    Workers,
}

/// What the host and the machines allow.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub seats: usize,
    pub time_to_answer: Duration,
    /// 0 is no limit.
    pub games_per_hour: u32,
    pub cpu: CpuBudget,
    /// The games that all workers play at once, if games go to workers.
    pub worker_jobs: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// In the order of their seats.
    pub players: Vec<u32>,
    pub location: Location,
}

pub struct Scheduler {
    pub players: BTreeMap<u32, PlayerState>,
    running: BTreeMap<GameId, (Pairing, Instant)>,
    /// One for each location.
    queues: [Queue; 2],
    pace: Pace,
    rng: ChaCha12Rng,
}

#[derive(Default)]
struct Queue {
    /// A game that waits for cores. It keeps its place, or lighter ones would always get in first.
    next: Vec<u32>,
    /// Since when the free bots have waited for more rivals.
    waiting_since: Option<Instant>,
}

impl Scheduler {
    pub fn new(seed: Seed) -> Self {
        Self {
            players: BTreeMap::new(),
            running: BTreeMap::new(),
            queues: Default::default(),
            pace: Pace::default(),
            rng: ChaCha12Rng::seed_from_u64(seed.0),
        }
    }

    /// The game to start now, if there is one. It counts once it is passed to [`Self::begin`].
    pub fn next(&mut self, limits: &Limits, now: Instant) -> Option<Pairing> {
        if !self.pace.is_due(limits.games_per_hour, now) && !self.may_place_early(limits, now) {
            return None;
        }
        let most = self.players.values().map(|bot| bot.game_count).max()?;
        for bot in self.players.values_mut() {
            // A bot does not make up the games that it missed while suspended.
            let behind = if bot.faults.is_suspended(now) { 0 } else { MAX_GAMES_BEHIND };
            bot.game_count = bot.game_count.max(most.saturating_sub(behind));
        }
        let free = self.players.values().filter(|bot| bot.is_free(now));
        let furthest_behind = free.min_by_key(|bot| bot.game_count)?;
        let locations: &[Location] = match limits.worker_jobs {
            None => &[Location::Local],
            Some(_) if furthest_behind.is_host_run() => &[Location::Workers, Location::Local],
            Some(_) => &[Location::Local, Location::Workers],
        };
        locations.iter().find_map(|&location| self.next_at(location, limits, now))
    }

    pub fn begin(&mut self, game: GameId, pairing: Pairing, limits: &Limits, now: Instant) {
        self.pace.count_start(limits.games_per_hour, now);
        self.queues[pairing.location as usize] = Queue::default();
        for player in &pairing.players {
            let Some(bot) = self.players.get_mut(player) else { continue };
            bot.game_count += 1;
            bot.games_running += 1;
            bot.last_start = Some(now);
            if bot.availability == Availability::Ready {
                bot.availability = Availability::Busy;
            }
        }
        self.running.insert(game, (pairing, now));
    }

    /// Returns where the game was played.
    pub fn end(&mut self, game: GameId, now: Instant) -> Option<Location> {
        let (pairing, start) = self.running.remove(&game)?;
        for player in &pairing.players {
            let Some(bot) = self.players.get_mut(player) else { continue };
            bot.games_running = bot.games_running.saturating_sub(1);
            bot.last_game = Some((now, now - start));
        }
        Some(pairing.location)
    }

    /// Oldest first.
    pub fn running(&self) -> impl ExactSizeIterator<Item = (GameId, &Pairing)> {
        self.running.iter().map(|(&game, (pairing, _))| (game, pairing))
    }

    /// Whether a provisional bot may have an early game. It needs established bots to be placed among.
    fn may_place_early(&self, limits: &Limits, now: Instant) -> bool {
        let bots = || self.players.values();
        self.pace.may_start_early(limits.games_per_hour)
            && bots().any(|bot| bot.is_provisional && bot.is_free(now))
            && bots().any(|bot| !bot.is_provisional && bot.is_active(now))
    }

    /// The next game at `location`, if there is room for it.
    fn next_at(&mut self, location: Location, limits: &Limits, now: Instant) -> Option<Pairing> {
        let (slots, capacity) = match location {
            Location::Local => (limits.cpu.cores() as f64, limits.cpu.cores() as f64),
            // Every job has another queued behind it, so that no worker waits for the ladder.
            Location::Workers => (limits.worker_jobs? as f64, 2.0 * limits.worker_jobs? as f64),
        };
        let active = self.players.values().filter(|bot| bot.is_active(now));
        let slow = slow_threshold(active.filter_map(|bot| Some(bot.think_time?.mean)).collect());
        let (mut used, mut used_by_slow) = (0.0, 0.0);
        let mut in_slow_games = Vec::<u32>::new();
        for (_, game) in self.running() {
            let cost = if game.location == location { self.cost(game, limits) } else { 0.0 };
            used += cost;
            if self.seated(game).any(|bot| bot.is_slow(slow, now)) {
                used_by_slow += cost;
                in_slow_games.extend(&game.players);
            }
        }
        if used >= capacity {
            return None;
        }
        // Slow bots get half of the slots between them, and so never hold up the others' games.
        let slow_slots_full = used_by_slow > 0.0 && used_by_slow + 1.0 > slots / 2.0;
        let mut free = Vec::new();
        let mut more_expected = false;
        for (&player, bot) in &self.players {
            let is_excluded = bot.is_host_run() && slow_slots_full && bot.is_slow(slow, now);
            if is_excluded || location == Location::Workers && !bot.is_host_run() {
                continue;
            } else if bot.is_free(now) {
                free.push(FreePlayer { player, rating: bot.rating, game_count: bot.game_count });
            } else {
                more_expected |= bot.is_active(now) && !in_slow_games.contains(&player);
            }
        }
        let players = self.choose_players(location, &free, more_expected, limits, now)?;
        let game = Pairing { players, location };
        (used + self.cost(&game, limits) <= capacity).then_some(game)
    }

    fn choose_players(
        &mut self,
        location: Location,
        free: &[FreePlayer],
        more_expected: bool,
        limits: &Limits,
        now: Instant,
    ) -> Option<Vec<u32>> {
        let is_early = !self.pace.is_due(limits.games_per_hour, now);
        let queue = &mut self.queues[location as usize];
        let is_free = |player: &u32| free.iter().any(|bot| bot.player == *player);
        let seats = limits.seats.min(free.len()).max(2);
        if queue.next.len() == seats && queue.next.iter().all(is_free) {
            return Some(queue.next.clone());
        }
        // With workers, a game is played locally only for the sake of a bot that is connected here.
        let needs_connected_bot = location == Location::Local && limits.worker_jobs.is_some();
        let may_be_first = |player| {
            let bot = &self.players[&player];
            (!needs_connected_bot || !bot.is_host_run()) && (!is_early || bot.is_provisional)
        };
        if free.len() < 2 || !free.iter().any(|bot| may_be_first(bot.player)) {
            *queue = Queue::default();
            return None;
        }
        // With no choice of rivals, the game would have empty seats or repeat the last one.
        if more_expected && free.len() <= limits.seats {
            let lengths =
                free.iter().filter_map(|bot| Some(self.players[&bot.player].last_game?.1));
            let wait = lengths.min().unwrap_or_default().clamp(READY_DELAY, MAX_WAIT_FOR_RIVALS);
            if now - *queue.waiting_since.get_or_insert(now) < wait {
                return None;
            }
        }
        queue.next = pair(free, may_be_first, limits.seats, &mut self.rng);
        Some(queue.next.clone())
    }

    /// In cores for a local game, and in jobs for a worker's.
    fn cost(&self, game: &Pairing, limits: &Limits) -> f64 {
        let seats = self.seated(game).map(PlayerState::load);
        match game.location {
            Location::Local => limits.cpu.cost(seats, limits.time_to_answer),
            Location::Workers => 1.0,
        }
    }

    pub(super) fn seated(&self, game: &Pairing) -> impl Iterator<Item = &PlayerState> {
        game.players.iter().filter_map(|player| self.players.get(player))
    }
}
