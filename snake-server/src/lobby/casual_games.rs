//! Casual games: pits that anyone can queue in, with house bots for the empty seats.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use parking_lot::Mutex;
use snake_bot::Strategy;
use snake_shared::{
    Seed, names,
    wire::{self, ErrorCode, Pace, ServerMessage, WireError},
};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

use super::{Arena, Settings, queues::Queues};
use crate::{
    bots::InProcessSeat,
    game::{NamedSeat, Setup, Timing, now},
    session::{Role, Session},
    store::Filing,
};

/// House bots play in this pit for as long as anyone watches it.
pub const EXHIBITION: &str = "exhibition";

pub(super) struct Lobby {
    waiting: Mutex<Waiting>,
    /// Rung when a queue opens, which may bring the next start forward.
    opened: Notify,
    room: Arc<Semaphore>,
    exhibition: Arc<Semaphore>,
    started: AtomicU64,
}

struct Waiting {
    queues: Queues<Arc<Session>>,
    /// Each waiting session's pit, by the session's address in memory, which its queue keeps in use.
    pit_of: HashMap<usize, String>,
}

impl Lobby {
    pub fn new(settings: &Settings) -> Self {
        let waiting = Waiting {
            queues: Queues::new(settings.players, settings.wait),
            pit_of: HashMap::new(),
        };
        Self {
            waiting: Mutex::new(waiting),
            opened: Notify::new(),
            room: Arc::new(Semaphore::new(settings.limits.games.min(Semaphore::MAX_PERMITS))),
            exhibition: Arc::new(Semaphore::new(1)),
            started: 0.into(),
        }
    }
}

/// Starts each pit whose wait is over.
pub(super) async fn keep_time(arena: Arc<Arena>) {
    loop {
        let next = {
            let mut waiting = arena.lobby.waiting.lock();
            while let Some((pit, members)) = waiting.queues.take_due(now()) {
                arena.call(&mut waiting, pit, members);
            }
            waiting.queues.next_start()
        };
        let opened = arena.lobby.opened.notified();
        match next {
            Some(at) => _ = tokio::time::timeout_at(at.into(), opened).await,
            None => opened.await,
        }
    }
}

impl Arena {
    /// The pits in which someone is waiting, soonest first, at most `limit` of them.
    pub fn queues(&self, limit: usize) -> Vec<wire::Lobby> {
        let waiting = self.lobby.waiting.lock();
        waiting.queues.names().take(limit).filter_map(|pit| self.describe(&waiting, pit)).collect()
    }

    /// Puts `session` in the queue for `pit`, or with `None` only takes it out of any other.
    pub(super) fn queue(self: &Arc<Self>, session: &Arc<Session>, pit: Option<&str>) {
        let waiting = &mut *self.lobby.waiting.lock();
        let previous = waiting.pit_of.remove(&key(session));
        let moved = previous.as_deref() != pit;
        if let Some(previous) = previous.filter(|_| moved) {
            waiting.queues.leave(&previous, |member| Arc::ptr_eq(member, session));
            self.announce(waiting, &previous);
        }
        // A game may have been called since the session stood up, and it asks for only one.
        let Some(pit) = pit.filter(|_| session.is_free()) else { return };
        waiting.pit_of.insert(key(session), pit.into());
        if !moved {
            return self
                .describe(waiting, pit)
                .into_iter()
                .for_each(|lobby| session.tell(&ServerMessage::Lobby(lobby)));
        }
        waiting.queues.join(pit, session.clone(), now());
        self.announce(waiting, pit);
        match waiting.queues.take_full(pit) {
            Some(members) => self.call(waiting, pit.into(), members),
            None => self.lobby.opened.notify_one(),
        }
    }

    /// Starts an exhibition, unless one is running or there is no room.
    pub(super) fn exhibit(self: &Arc<Self>) {
        let permits = [&self.lobby.exhibition, &self.lobby.room]
            .map(|room| room.clone().try_acquire_owned().ok());
        if permits.iter().all(Option::is_some) {
            // Lockstep would be over in a blink.
            let tick_ms = if self.settings.timing.pace == Pace::Fixed {
                self.settings.timing.tick_ms
            } else {
                100
            };
            let timing =
                Timing { pace: Pace::Fixed, tick_ms, min_tick_ms: 0, ..self.settings.timing };
            let house = self.settings.house.unwrap_or(Strategy::Pathfinder);
            self.start(
                Casual { pit: EXHIBITION.into(), members: Vec::new(), house: Some(house), timing },
                permits.into_iter().flatten().collect(),
            );
        }
    }

    fn describe(&self, waiting: &Waiting, pit: &str) -> Option<wire::Lobby> {
        let (queue, seats) = (waiting.queues.get(pit)?, self.settings.players);
        let left = if queue.members.len() < seats {
            queue.starts_at.saturating_duration_since(now())
        } else {
            Default::default()
        };
        let players = queue.members.iter().map(|member| member.name()).collect();
        Some(wire::Lobby::new(
            pit.into(),
            players,
            seats,
            Some(left.as_micros().div_ceil(1000) as u64),
        ))
    }

    fn announce(&self, waiting: &Waiting, pit: &str) {
        if let (Some(lobby), Some(queue)) = (self.describe(waiting, pit), waiting.queues.get(pit)) {
            let message = ServerMessage::Lobby(lobby);
            queue.members.iter().for_each(|member| member.tell(&message));
        }
    }

    fn call(self: &Arc<Self>, waiting: &mut Waiting, pit: String, mut members: Vec<Arc<Session>>) {
        members.iter().for_each(|member| _ = waiting.pit_of.remove(&key(member)));
        // A contest may have called an entrant while it waited here.
        members.retain(|member| member.is_free());
        let permit = self.lobby.room.clone().try_acquire_owned().ok();
        if permit.is_none() {
            let games = self.settings.limits.games;
            let message = format!(
                "the server is running {games} games, which is the limit (--max-games): try again later"
            );
            refuse(members.extract_if(.., |member| member.role() == Role::Guest), &message);
        }
        if !members.is_empty() {
            let Settings { house, timing, .. } = self.settings;
            self.start(Casual { pit, members, house, timing }, permit.into_iter().collect());
        }
    }

    /// Takes the seats and the seed at once, so that both follow the order in which pits filled.
    fn start(self: &Arc<Self>, casual: Casual, permits: Vec<OwnedSemaphorePermit>) {
        let mut contenders: Vec<_> = casual
            .members
            .iter()
            .map(|session| NamedSeat::new(session.name(), session.seat()))
            .collect();
        if let Some(house) = casual.house {
            let name = self.guest_name(house.name());
            contenders.resize_with(self.settings.players, || {
                NamedSeat::new(&name, Box::new(InProcessSeat::new(house.player(), false)))
            });
        }
        let seed = self
            .settings
            .seed
            .derive("casual game", self.lobby.started.fetch_add(1, Ordering::Relaxed));
        let arena = self.clone();
        self.spawn(async move {
            if let Err(error) = arena.play_casual(&casual, contenders, seed, permits).await {
                tracing::error!("cannot start a game in pit {}: {error}", casual.pit);
                refuse(casual.members, "the server cannot start a game just now: its log says why");
            }
        });
    }

    async fn play_casual(
        &self,
        casual: &Casual,
        contenders: Vec<NamedSeat>,
        seed: Seed,
        permits: Vec<OwnedSemaphorePermit>,
    ) -> anyhow::Result<()> {
        let id = self.store.next_game_id().await?;
        let setup =
            Setup { id, seed, rules: self.settings.rules, timing: casual.timing, contenders };
        if let Ok(played) = self.stage(&casual.pit, setup)?.play().await {
            if let Err(error) = self.store.save(&played.finished, Filing::casual(&casual.pit)).await
            {
                tracing::warn!("game {id} is not stored: {error}");
            }
            // A player that asks for another game on hearing the end must find this one's room free.
            drop(permits);
            played.announce();
        }
        Ok(())
    }

    /// `wanted`, with a suffix if it is an entrant's.
    pub(super) fn guest_name(&self, wanted: &str) -> String {
        names::unique(wanted, |name| self.gate.get().is_some_and(|gate| gate.is_entrant(name)))
    }
}

struct Casual {
    pit: String,
    members: Vec<Arc<Session>>,
    house: Option<Strategy>,
    timing: Timing,
}

fn key(session: &Arc<Session>) -> usize {
    Arc::as_ptr(session).addr()
}

fn refuse(sessions: impl IntoIterator<Item = Arc<Session>>, message: &str) {
    let refusal = ServerMessage::Error(WireError::new(ErrorCode::Full, message));
    sessions.into_iter().for_each(|session| session.tell(&refusal));
}
