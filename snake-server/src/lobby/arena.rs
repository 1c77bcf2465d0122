//! The state that all of a server's connections and games share.

use std::{net::IpAddr, sync::Arc, time::Duration};

use parking_lot::Mutex;
use prometheus_client::{metrics::gauge::Gauge, registry::Registry};
use snake_shared::wire;

use super::{
    ConnectionLimiter, EntrantAuth, Settings, casual_games::CasualGames, entrant_auth::ContestAuth,
    login_throttle::LoginThrottle, overflow::OverflowQueue, resumable_sessions::ResumableSessions,
    task_group::TaskGroup,
};
use crate::{
    play::{ResultWriter, RunningGames},
    session::ClientInfo,
    store::Store,
};

const SWEEP_EVERY: Duration = Duration::from_secs(5);
/// Longer than the 2 s that a closing connection gets to read its last message.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

/// `serve` is an arena alone. A fest or a ladder adds its entrants, and plays its own games here
/// beside the casual ones.
pub struct Arena {
    settings: Settings,
    store: Store,
    running_games: RunningGames,
    pub(super) casual_games: Arc<CasualGames>,
    pub(super) auth: ContestAuth,
    pub(super) guests: ConnectionLimiter,
    pub(super) overflow: OverflowQueue,
    pub(super) sessions: Mutex<ResumableSessions>,
    pub(super) tasks: TaskGroup,
    throttle: Mutex<LoginThrottle>,
    registry: Registry,
    pub(super) open_connections: Gauge,
    live_tasks: Gauge,
}

impl Arena {
    /// Opens an arena on the current runtime. It runs until [`close`](Self::close).
    pub fn open(settings: Settings, store: Store) -> Arc<Self> {
        let mut registry = Registry::with_prefix("snakefest");
        let live_tasks = Gauge::default();
        registry.register("tasks", "Async tasks that are alive", live_tasks.clone());
        let open_connections = Gauge::default();
        registry.register("connections", "Open game connections", open_connections.clone());
        let running_games = RunningGames::new(settings.clock, &mut registry);
        let auth = ContestAuth::default();
        let tasks = TaskGroup::default();
        let casual_games = CasualGames::start(
            settings.clone(),
            running_games.clone(),
            ResultWriter::new(store.clone()),
            auth.clone(),
            tasks.clone(),
        );
        let arena = Arc::new(Self {
            sessions: Mutex::new(ResumableSessions::new(settings.limits.connections)),
            settings,
            store,
            running_games,
            casual_games,
            auth,
            guests: ConnectionLimiter::default(),
            overflow: OverflowQueue::default(),
            tasks,
            throttle: Mutex::default(),
            registry,
            open_connections,
            live_tasks,
        });
        arena.spawn(arena.clone().sweep());
        arena
    }

    /// Lets a contest's entrants in. Only the first call counts.
    pub fn set_entrant_auth(&self, auth: Arc<dyn EntrantAuth>) {
        _ = self.auth.0.set(auth);
    }

    /// Checks a token as [`check_secret`](Self::check_secret) does. The error is what to tell its
    /// holder. A token that used to work does not count as a wrong guess.
    pub async fn check_token<T>(
        &self,
        from: IpAddr,
        token: &str,
        check: impl FnOnce() -> Option<T>,
    ) -> Result<T, &'static str> {
        let known = || check().map(Ok).or_else(|| self.auth.0.get()?.why_denied(token).map(Err));
        let unknown = "that token is not an entrant's: check it against the slip";
        self.check_secret(from, known).await.unwrap_or(Err(unknown))
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn running_games(&self) -> &RunningGames {
        &self.running_games
    }

    /// At most `limit` of the pits in which someone is waiting, soonest first.
    pub fn queues(&self, limit: usize) -> Vec<wire::Lobby> {
        self.casual_games.queues(limit)
    }

    /// Whether to leave newcomers in the listener's backlog for a moment, because evicted
    /// connections are still closing and more would use up files that a contest needs.
    pub fn is_flooded(&self) -> bool {
        self.overflow.slots_in_use() >= 2 * self.settings.limits.overflow
    }

    /// How many game connections are open.
    pub fn connections(&self) -> usize {
        self.open_connections.get() as usize
    }

    /// At most `limit` connected clients: entrants first, then those who are playing, then by name.
    pub fn clients(&self, limit: usize) -> Vec<ClientInfo> {
        let sessions = self.sessions.lock().all();
        let mut clients: Vec<_> = sessions.iter().filter_map(|it| it.client_info()).collect();
        clients.sort_by_cached_key(|it| (!it.entrant, it.playing.is_none(), it.name.clone()));
        clients.truncate(limit);
        clients
    }

    /// Checks a secret that came from `from`, after a delay if guesses from there have been wrong.
    pub async fn check_secret<T>(
        &self,
        from: IpAddr,
        check: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let delay = self.throttle.lock().delay(from);
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        let found = check();
        if found.is_none() {
            self.throttle.lock().note_wrong_guess(from);
        }
        found
    }

    /// The figures for Prometheus, as OpenMetrics text.
    pub fn metrics(&self) -> String {
        let runtime = tokio::runtime::Handle::try_current();
        self.live_tasks.set(runtime.map_or(0, |it| it.metrics().num_alive_tasks() as i64));
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to a string cannot fail");
        text
    }

    /// Runs a task until it ends or the arena closes.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(task);
    }

    /// Resolves once the arena is closing.
    pub async fn closing(&self) {
        self.tasks.stopping.child_token().cancelled().await;
    }

    /// Stops every casual game, tells every client, and flushes the store.
    pub async fn close(&self) {
        self.tasks.stopping.cancel();
        self.tasks.tracker.close();
        _ = tokio::time::timeout(CLOSE_TIMEOUT, self.tasks.tracker.wait()).await;
        self.store.close().await;
    }

    /// Forgets expired sessions, old wrong guesses and unused friends' pits, at intervals.
    async fn sweep(self: Arc<Self>) {
        loop {
            tokio::time::sleep(SWEEP_EVERY).await;
            self.sessions.lock().sweep();
            self.throttle.lock().sweep();
            self.casual_games.sweep();
        }
    }
}
