//! Casual games: pits that anyone can queue for, with house bots in the empty seats.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use parking_lot::Mutex;
use snake_bot::Strategy;
use snake_shared::{
    Rules, names, solo,
    wire::{self, DEFAULT_PIT, ErrorCode, Pace, Ready, ServerMessage, WireError},
};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

use super::{
    Settings,
    entrant_auth::ContestAuth,
    look_alike::require_visible,
    task_group::TaskGroup,
    visible_form,
    waiting_room::{Choice, Group, WaitingRoom},
};
use crate::{
    bots::InProcessSeat,
    game::{GameSetup, NamedSeat, Timing},
    play::{GamePlan, KeepDrawings, PlayError, Player, ResultWriter, RunningGames, play_game},
    session::{Role, Session, SessionSeat},
    store::GameMeta,
    text::count,
};

/// House bots play in this pit for as long as anyone watches it.
pub const EXHIBITION: &str = "exhibition";
/// The exhibition's tick on a lockstep server, whose own pace would be too fast to watch.
const EXHIBITION_TICK_MS: u32 = 100;
/// The pit under which solo games are listed and stored.
const SOLO_PIT: &str = "solo";

pub(super) struct CasualGames {
    settings: Settings,
    running_games: RunningGames,
    writer: ResultWriter,
    auth: ContestAuth,
    tasks: TaskGroup,
    waiting: Mutex<WaitingRoom>,
    /// Notified when a queue changes, which may bring the next start forward.
    queue_changed: Notify,
    game_permits: Arc<Semaphore>,
    exhibition_permit: Arc<Semaphore>,
    games_started: AtomicU64,
}

struct CasualGame {
    group: Group,
    house: Option<Strategy>,
    rules: Rules,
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
        let waiting = Mutex::new(WaitingRoom::new(&settings));
        let max_games = settings.limits.games.min(Semaphore::MAX_PERMITS);
        let games = Arc::new(Self {
            settings,
            running_games,
            writer,
            auth,
            tasks,
            waiting,
            queue_changed: Notify::new(),
            game_permits: Arc::new(Semaphore::new(max_games)),
            exhibition_permit: Arc::new(Semaphore::new(1)),
            games_started: 0.into(),
        });
        games.tasks.spawn(games.clone().start_pits_when_due());
        games
    }

    pub fn queues(&self, limit: usize) -> Vec<wire::Lobby> {
        self.waiting.lock().lobbies().take(limit).collect()
    }

    /// Queues `session` for the game that it asks for, in place of any other.
    pub fn join(self: &Arc<Self>, session: &Arc<Session>, ready: Ready) -> Result<(), WireError> {
        if ready.solo {
            self.start_solo(session);
            return Ok(());
        }
        let pit = ready.pit.as_deref().unwrap_or(DEFAULT_PIT);
        let pit = self.auth.casual_pit(require_visible(pit).map_err(WireError::bad_pit)?);
        if ready.friends && [DEFAULT_PIT, EXHIBITION, SOLO_PIT].contains(&pit.as_str()) {
            return Err(WireError::bad_pit(format!(
                "{pit} is for everyone, so friends need another"
            )));
        }
        let waiting = &mut *self.waiting.lock();
        let choice = Choice { pit, level: ready.level, friends: ready.friends };
        if let Some(group) = waiting.join(session, choice)? {
            self.start_group(waiting, group);
        }
        self.queue_changed.notify_one();
        Ok(())
    }

    pub fn leave_queue(&self, session: &Arc<Session>) {
        if self.waiting.lock().leave(session) {
            self.queue_changed.notify_one();
        }
    }

    /// Starts the friends' pit in which `session` waits.
    pub fn start_friends(self: &Arc<Self>, session: &Arc<Session>) -> Result<(), WireError> {
        let waiting = &mut *self.waiting.lock();
        let group = waiting.take_friends(session)?;
        self.start_group(waiting, group);
        Ok(())
    }

    /// Pauses or resumes the solo game that `session` is playing.
    pub fn set_paused(&self, session: &Session, paused: bool) -> Result<(), WireError> {
        let running = session.status().playing.and_then(|id| self.running_games.get(id));
        let Some(running) = running.filter(|running| running.game.is_solo()) else {
            return Err(WireError::new(
                ErrorCode::BadMessage,
                "a player can pause only a solo game",
            ));
        };
        running.game.control().set_paused(paused);
        Ok(())
    }

    pub fn sweep(&self) {
        self.waiting.lock().sweep();
    }

    /// Starts an exhibition, unless one is running or there is no room.
    pub fn start_exhibition(self: &Arc<Self>) {
        let Ok(exhibition) = self.exhibition_permit.clone().try_acquire_owned() else { return };
        let Ok(room) = self.game_permits.clone().try_acquire_owned() else { return };
        let Settings { rules, timing: usual, players: seats, house, .. } = self.settings;
        let tick_ms = if usual.pace == Pace::Fixed { usual.tick_ms } else { EXHIBITION_TICK_MS };
        self.spawn_game(CasualGame {
            group: Group::new(EXHIBITION.into(), Vec::new(), seats),
            house: house.bot(None).or(Some(Strategy::Pathfinder)),
            rules,
            timing: Timing { pace: Pace::Fixed, tick_ms, min_tick_ms: 0, ..usual },
            permits: vec![exhibition, room],
        });
    }

    async fn start_pits_when_due(self: Arc<Self>) {
        loop {
            let next_start = {
                let mut waiting = self.waiting.lock();
                while let Some(group) = waiting.take_due() {
                    self.start_group(&mut waiting, group);
                }
                waiting.next_start()
            };
            match next_start {
                Some(at) => {
                    _ = tokio::time::timeout_at(at.into(), self.queue_changed.notified()).await
                }
                None => self.queue_changed.notified().await,
            }
        }
    }

    fn start_solo(self: &Arc<Self>, session: &Arc<Session>) {
        self.leave_queue(session);
        let player = session.is_free().then(|| session.clone());
        let mut group = Group::new(SOLO_PIT.into(), Vec::from_iter(player), 1);
        if let Some(permits) = self.admit(&mut group.players) {
            let timing = Timing::solo(self.settings.timing.countdown);
            self.spawn_game(CasualGame { group, house: None, rules: solo::RULES, timing, permits });
        }
    }

    fn start_group(self: &Arc<Self>, waiting: &mut WaitingRoom, mut group: Group) {
        let Settings { house, rules, timing, .. } = self.settings;
        if let Some(permits) = self.admit(&mut group.players) {
            let house = house.bot(group.level);
            self.spawn_game(CasualGame { group, house, rules, timing, permits });
        } else if group.is_friends {
            waiting.friends_game_ended(&group.pit, None);
        }
    }

    /// Takes a permit for a game. Over the limit, guests are refused and entrants play without one.
    /// Returns `None` if no player is left.
    fn admit(&self, players: &mut Vec<Arc<Session>>) -> Option<Vec<OwnedSemaphorePermit>> {
        let permits = Vec::from_iter(self.game_permits.clone().try_acquire_owned());
        if permits.is_empty() {
            let games = count(self.settings.limits.games, "game");
            let reason = format!(
                "the server is running {games}, which is the limit (--max-games): try again later"
            );
            refuse(players.extract_if(.., |player| player.role() == Role::Guest), &reason);
        }
        (!players.is_empty()).then_some(permits)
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
    fn spawn_game(
        self: &Arc<Self>,
        CasualGame { group, house, rules, timing, permits }: CasualGame,
    ) {
        let mut seats: Vec<_> = group.players.iter().map(SessionSeat::named).collect();
        if let Some(house) = house.filter(|_| seats.len() < group.seats) {
            let name = self.auth.guest_name(house.name());
            let house_bot = || NamedSeat::new(&name, InProcessSeat::built_in(house, false));
            seats.resize_with(group.seats, house_bot);
        }
        self.tell_names_apart(&mut seats);
        let number = self.games_started.fetch_add(1, Ordering::Relaxed);
        let seed = self.settings.seed.derive("casual game", number);
        let games = self.clone();
        self.tasks.spawn(async move {
            let Group { pit, players, is_friends, .. } = group;
            let playing = async {
                let id = games.writer.store().next_game_id().await?;
                if is_friends {
                    games.waiting.lock().friends_game_started(&pit, id);
                }
                let setup = GameSetup { id, seed, rules, timing };
                let plan = GamePlan::new(setup, seats.into_iter().map(Player::Seat).collect());
                let listing = Some((games.running_games.clone(), pit.clone()));
                let meta = GameMeta::casual(&pit).with_entrants_of(games.settings.contest.clone());
                let storage = Some((games.writer.clone(), meta));
                let drawings = KeepDrawings::All;
                play_game(GamePlan { listing, storage, drawings, permits, ..plan }).await
            };
            let result = playing.await;
            if is_friends {
                // A game that one player starts alone is a warm-up.
                let counted = result.as_ref().ok().filter(|_| players.len() > 1);
                games.waiting.lock().friends_game_ended(&pit, counted.map(|game| &game.outcome));
                games.queue_changed.notify_one();
            }
            match result {
                Ok(_) | Err(PlayError::Aborted(_)) => {}
                Err(error) => {
                    tracing::error!("cannot start a game in pit {pit}: {error}");
                    refuse(players, "the server cannot start a game just now: its log says why");
                }
            }
        });
    }
}

fn refuse(sessions: impl IntoIterator<Item = Arc<Session>>, reason: &str) {
    let error = ServerMessage::Error(WireError::new(ErrorCode::Full, reason));
    sessions.into_iter().for_each(|session| session.send(&error));
}
