//! Casual games: pits that anyone can queue for, with house bots in the empty seats.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use parking_lot::Mutex;
use snake_bot::Strategy;
use snake_shared::names;
use snake_shared::wire::{self, ErrorCode, Pace, ServerMessage, WireError};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

use super::{
    Settings, entrant_auth::ContestAuth, queues::Queues, task_group::TaskGroup, visible_form,
};
use crate::{
    bots::InProcessSeat,
    game::{GameSetup, NamedSeat, Timing, now},
    play::{GamePlan, PlayError, Player, ResultWriter, RunningGames, play_game},
    session::{Role, Session, SessionSeat},
    store::GameMeta,
};

/// House bots play in this pit for as long as anyone watches it.
pub const EXHIBITION: &str = "exhibition";
/// The exhibition's tick on a lockstep server, whose own pace would be too fast to watch.
const EXHIBITION_TICK_MS: u32 = 100;

pub(super) struct CasualGames {
    settings: Settings,
    running_games: RunningGames,
    writer: ResultWriter,
    auth: ContestAuth,
    tasks: TaskGroup,
    waiting: Mutex<Waiting>,
    /// Notified when someone joins a queue, which may bring the next start forward.
    joined: Notify,
    game_permits: Arc<Semaphore>,
    exhibition_permit: Arc<Semaphore>,
    games_started: AtomicU64,
}

struct Waiting {
    queues: Queues<Arc<Session>>,
    /// Each waiting session's pit, by the session's address in memory, which its queue keeps alive.
    pit_of: HashMap<usize, String>,
}

struct CasualGame {
    pit: String,
    players: Vec<Arc<Session>>,
    house: Option<Strategy>,
    timing: Timing,
    permits: Vec<OwnedSemaphorePermit>,
}

impl CasualGames {
    pub fn start(
        settings: Settings,
        running_games: RunningGames,
        writer: ResultWriter,
        auth: ContestAuth,
        tasks: TaskGroup,
    ) -> Arc<Self> {
        let queues = Queues::new(settings.players, settings.wait);
        let max_games = settings.limits.games.min(Semaphore::MAX_PERMITS);
        let games = Arc::new(Self {
            settings,
            running_games,
            writer,
            auth,
            tasks,
            waiting: Mutex::new(Waiting { queues, pit_of: HashMap::new() }),
            joined: Notify::new(),
            game_permits: Arc::new(Semaphore::new(max_games)),
            exhibition_permit: Arc::new(Semaphore::new(1)),
            games_started: 0.into(),
        });
        games.tasks.spawn(games.clone().start_pits_when_due());
        games
    }

    pub fn queues(&self, limit: usize) -> Vec<wire::Lobby> {
        let waiting = self.waiting.lock();
        waiting.queues.names().take(limit).filter_map(|pit| self.describe(&waiting, pit)).collect()
    }

    /// Puts `session` in the queue for `pit` and in no other. With `None` it waits in none.
    pub fn set_queue(&self, session: &Arc<Session>, pit: Option<&str>) {
        let waiting = &mut *self.waiting.lock();
        let previous = waiting.pit_of.remove(&key(session));
        let has_moved = previous.as_deref() != pit;
        if let Some(previous) = previous.filter(|_| has_moved) {
            waiting.queues.leave(&previous, |member| Arc::ptr_eq(member, session));
            self.send_to_queue(waiting, &previous);
        }
        // It asked for one game, and may have been given one since it asked.
        let Some(pit) = pit.filter(|_| session.is_free()) else { return };
        waiting.pit_of.insert(key(session), pit.into());
        if !has_moved {
            if let Some(lobby) = self.describe(waiting, pit) {
                session.send(&ServerMessage::Lobby(lobby));
            }
            return;
        }
        waiting.queues.join(pit, session.clone(), now());
        self.send_to_queue(waiting, pit);
        match waiting.queues.take_full(pit) {
            Some(players) => self.start_pit(waiting, pit.into(), players),
            None => self.joined.notify_one(),
        }
    }

    /// Starts an exhibition, unless one is running or there is no room.
    pub fn start_exhibition(&self) {
        let Ok(exhibition) = self.exhibition_permit.clone().try_acquire_owned() else { return };
        let Ok(room) = self.game_permits.clone().try_acquire_owned() else { return };
        let usual = self.settings.timing;
        let tick_ms = if usual.pace == Pace::Fixed { usual.tick_ms } else { EXHIBITION_TICK_MS };
        self.spawn_game(CasualGame {
            pit: EXHIBITION.into(),
            players: Vec::new(),
            house: Some(self.settings.house.unwrap_or(Strategy::Pathfinder)),
            timing: Timing { pace: Pace::Fixed, tick_ms, min_tick_ms: 0, ..usual },
            permits: vec![exhibition, room],
        });
    }

    async fn start_pits_when_due(self: Arc<Self>) {
        loop {
            let next_start = {
                let mut waiting = self.waiting.lock();
                while let Some((pit, players)) = waiting.queues.take_due(now()) {
                    self.start_pit(&mut waiting, pit, players);
                }
                waiting.queues.next_start()
            };
            match next_start {
                Some(at) => _ = tokio::time::timeout_at(at.into(), self.joined.notified()).await,
                None => self.joined.notified().await,
            }
        }
    }

    fn describe(&self, waiting: &Waiting, pit: &str) -> Option<wire::Lobby> {
        let queue = waiting.queues.get(pit)?;
        let seats = self.settings.players;
        let left = queue.starts_at.saturating_duration_since(now()).as_micros().div_ceil(1000);
        let starts_in_ms = if queue.members.len() < seats { left as u64 } else { 0 };
        let players = queue.members.iter().map(|member| member.name()).collect();
        Some(wire::Lobby::new(pit.into(), players, seats, Some(starts_in_ms)))
    }

    /// Tells everyone in a pit's queue who is in it.
    fn send_to_queue(&self, waiting: &Waiting, pit: &str) {
        if let (Some(lobby), Some(queue)) = (self.describe(waiting, pit), waiting.queues.get(pit)) {
            let message = ServerMessage::Lobby(lobby);
            queue.members.iter().for_each(|member| member.send(&message));
        }
    }

    fn start_pit(&self, waiting: &mut Waiting, pit: String, mut players: Vec<Arc<Session>>) {
        for player in &players {
            waiting.pit_of.remove(&key(player));
        }
        // A contest may have seated an entrant while it waited here.
        players.retain(|player| player.is_free());
        let permits = Vec::from_iter(self.game_permits.clone().try_acquire_owned());
        if permits.is_empty() {
            let games = self.settings.limits.games;
            let reason = format!(
                "the server is running {games} games, which is the limit (--max-games): try again later"
            );
            refuse(players.extract_if(.., |player| player.role() == Role::Guest), &reason);
        }
        if !players.is_empty() {
            let Settings { house, timing, .. } = self.settings;
            self.spawn_game(CasualGame { pit, players, house, timing, permits });
        }
    }

    /// Gives a suffix to each name that looks like an earlier seat's, and that is then no other
    /// seat's or entrant's.
    fn tell_names_apart(&self, seats: &mut [NamedSeat]) {
        let mut seen: Vec<_> = seats.iter().map(|seat| visible_form(&seat.name)).collect();
        for (index, seat) in seats.iter_mut().enumerate() {
            if seen[..index].contains(&seen[index]) {
                seat.name = names::unique(&seat.name, |name| {
                    seen.contains(&visible_form(name)) || self.auth.guest_name(name) != name
                });
                seen[index] = visible_form(&seat.name);
            }
        }
    }

    /// The seats and the seed are taken before spawning, so that both follow the order in which
    /// the pits filled.
    fn spawn_game(&self, CasualGame { pit, players, house, timing, permits }: CasualGame) {
        let mut seats: Vec<_> = players.iter().map(SessionSeat::named).collect();
        if let Some(house) = house {
            let name = self.auth.guest_name(house.name());
            let house_bot = || NamedSeat::new(&name, InProcessSeat::new(house.player(), false));
            seats.resize_with(self.settings.players, house_bot);
        }
        self.tell_names_apart(&mut seats);
        let number = self.games_started.fetch_add(1, Ordering::Relaxed);
        let seed = self.settings.seed.derive("casual game", number);
        let rules = self.settings.rules;
        let writer = self.writer.clone();
        let listing = Some((self.running_games.clone(), pit.clone()));
        let meta = GameMeta::casual(&pit);
        let playing = async move {
            let setup = GameSetup { id: writer.store().next_game_id().await?, seed, rules, timing };
            let plan = GamePlan::new(setup, seats.into_iter().map(Player::Seat).collect());
            play_game(GamePlan { listing, storage: Some((writer, meta)), permits, ..plan }).await
        };
        self.tasks.spawn(async move {
            match playing.await {
                Ok(_) | Err(PlayError::Aborted(_)) => {}
                Err(error) => {
                    tracing::error!("cannot start a game in pit {pit}: {error}");
                    refuse(players, "the server cannot start a game just now: its log says why");
                }
            }
        });
    }
}

fn key(session: &Arc<Session>) -> usize {
    Arc::as_ptr(session).addr()
}

fn refuse(sessions: impl IntoIterator<Item = Arc<Session>>, reason: &str) {
    let error = ServerMessage::Error(WireError::new(ErrorCode::Full, reason));
    sessions.into_iter().for_each(|session| session.send(&error));
}
