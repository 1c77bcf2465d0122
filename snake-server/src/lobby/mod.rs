//! Where connections meet games: who is admitted, who waits for what, and what can be watched.
//!
//! `serve` is an arena alone. A fest or a ladder adds a [`EntrantAuth`] for its entrants and plays its
//! own games here, beside the casual ones.

mod casual_games;
mod client;
mod connection_limits;
mod login_throttle;
mod queues;
mod resumable_sessions;
mod running_games;
mod settings;
mod spectators;

use std::{
    net::IpAddr,
    sync::{Arc, OnceLock},
    time::Duration,
};

use futures_util::FutureExt;
use parking_lot::Mutex;
use prometheus_client::{metrics::gauge::Gauge, registry::Registry};
use snake_shared::{
    GameId, RulesError,
    wire::{ErrorCode, WireError},
};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;

pub use self::{
    casual_games::EXHIBITION,
    running_games::Listing,
    settings::{Limits, Settings},
};
use self::{
    casual_games::Lobby, client::Visit, connection_limits::Turnstile, login_throttle::Throttle,
    resumable_sessions::Sessions, running_games::Listings,
};
use crate::{
    game::{Abandoned, LiveGame, Played, Runner, Setup, TickMetrics},
    session::{Client, Outbox, Session, serve_connection},
    store::Store,
};

const SWEEP_EVERY: Duration = Duration::from_secs(5);
/// Clients get 2 s to read their goodbye.
const CLOSING_TIME: Duration = Duration::from_secs(3);

/// How a contest knows its entrants.
pub trait EntrantAuth: Send + Sync {
    /// The entrant whose token this is. `human` is what its hello said.
    fn admit(&self, token: &str, human: bool) -> Option<Arc<Session>>;

    /// Whether a guest with this name would pass for an entrant.
    fn is_entrant(&self, name: &str) -> bool;
}

pub struct Arena {
    settings: Settings,
    store: Store,
    gate: OnceLock<Arc<dyn EntrantAuth>>,
    turnstile: Turnstile,
    throttle: Mutex<Throttle>,
    sessions: Mutex<Sessions>,
    lobby: Lobby,
    listings: Listings,
    registry: Registry,
    meter: TickMetrics,
    live_tasks: Gauge,
    stopping: CancellationToken,
    tasks: TaskTracker,
}

/// A game that is listed for spectators, and starts when [`play`](Self::play) is awaited.
pub struct Staged {
    runner: Runner,
    listed: running_games::Listed,
    span: tracing::Span,
}

impl Arena {
    /// Opens an arena on the current runtime. It runs until [`close`](Self::close).
    pub fn open(settings: Settings, store: Store) -> Arc<Self> {
        let mut registry = Registry::with_prefix("snakefest");
        let live_tasks = Gauge::default();
        registry.register("tasks", "Async tasks that are alive", live_tasks.clone());
        let arena = Arc::new(Self {
            live_tasks,
            store,
            gate: OnceLock::new(),
            turnstile: Turnstile::new(settings.limits, &mut registry),
            throttle: Mutex::default(),
            sessions: Mutex::new(Sessions::new(settings.limits.connections)),
            lobby: Lobby::new(&settings),
            listings: Listings::new(&mut registry),
            meter: TickMetrics::new(&mut registry),
            registry,
            settings,
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        });
        arena.spawn(casual_games::keep_time(arena.clone()));
        let swept = arena.clone();
        arena.spawn(async move {
            loop {
                tokio::time::sleep(SWEEP_EVERY).await;
                swept.sessions.lock().sweep();
                swept.throttle.lock().sweep();
            }
        });
        arena
    }

    /// Lets a contest's entrants in. Only the first gate counts.
    pub fn set_entrant_auth(&self, gate: Arc<dyn EntrantAuth>) {
        _ = self.gate.set(gate);
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Talks to one client until it leaves, is refused, or the arena closes.
    pub fn serve<I, O>(
        self: &Arc<Self>,
        input: I,
        output: O,
        from: IpAddr,
    ) -> impl Future<Output = ()> + Send + use<I, O>
    where
        I: AsyncRead + Send,
        O: AsyncWrite + Send + 'static,
    {
        // The place is taken now, in the order of arrival. A token of its own spares each
        // connection a lock that all the others take.
        let (visit, stopping) = (Visit::new(self.clone(), from), self.stopping.child_token());
        let serving = async move {
            let outbox = Outbox::new(output);
            let turned_out = visit.turned_out().map(|refusal| outbox.refuse(refusal));
            let goodbye = async {
                stopping.cancelled().await;
                outbox.refuse(WireError::new(ErrorCode::Shutdown, "the server is stopping"));
                std::future::pending().await
            };
            tokio::select! {
                biased;
                () = goodbye => {}
                () = serve_connection(input, outbox.clone(), visit) => tracing::debug!("closed"),
                () = turned_out => {}
            }
        };
        self.tasks.track_future(serving).instrument(tracing::info_span!("connection", %from))
    }

    /// Lists a contest's game under the name `pit`, which spectators can follow.
    pub fn stage(&self, pit: &str, setup: Setup) -> Result<Staged, RulesError> {
        let span = tracing::info_span!("pit", name = pit, game = setup.id.0);
        let runner = Runner::new(setup)?.timed(self.settings.clock, self.meter.clone());
        Ok(Staged { listed: self.listings.add(pit, runner.live()), runner, span })
    }

    /// The running games, newest first, at most `limit` of them.
    pub fn games(&self, limit: usize) -> Vec<Listing> {
        self.listings.newest(limit)
    }

    /// A running game.
    pub fn game(&self, id: GameId) -> Option<Listing> {
        self.listings.get(id)
    }

    /// How many connections are open.
    pub fn connections(&self) -> usize {
        self.turnstile.open()
    }

    /// Who is connected, at most `limit` of them: entrants, then those who play, each by name.
    pub fn clients(&self, limit: usize) -> Vec<Client> {
        let sessions = self.sessions.lock().sessions();
        let mut clients = Vec::from_iter(sessions.iter().filter_map(|session| session.client()));
        clients.sort_by_cached_key(|client| {
            (!client.entrant, client.playing.is_none(), client.name.clone())
        });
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
        self.live_tasks
            .set(runtime.map_or(0, |runtime| runtime.metrics().num_alive_tasks() as i64));
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }

    /// Runs a task until it ends or the arena closes.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.stopping.child_token().run_until_cancelled_owned(task));
    }

    /// Resolves once the arena is closing.
    pub async fn closing(&self) {
        self.stopping.child_token().cancelled().await;
    }

    /// Stops every casual game, tells every client, and flushes the store.
    pub async fn close(&self) {
        self.stopping.cancel();
        self.tasks.close();
        _ = tokio::time::timeout(CLOSING_TIME, self.tasks.wait()).await;
        self.store.close().await;
    }
}

impl Staged {
    pub fn live(&self) -> Arc<LiveGame> {
        self.runner.live()
    }

    /// Plays the game. One that never yields gets a thread of its own, so that no live pit is kept
    /// waiting. Dropping the future calls the game off.
    pub async fn play(self) -> Result<Played, Abandoned> {
        let Self { runner, listed: _listed, span } = self;
        let inline = runner.is_inline();
        let playing = async {
            tracing::debug!("started");
            let played = runner.play().await;
            match &played {
                Ok(played) => tracing::info!(ticks = played.finished.outcome.ticks, "ended"),
                Err(Abandoned::Panicked) => tracing::error!("a panic ended this game"),
                Err(Abandoned::CalledOff) => {}
            }
            played
        };
        let playing = playing.instrument(span);
        if !inline {
            return playing.await;
        }
        let runtime = tokio::runtime::Handle::current();
        tokio::task::spawn_blocking(move || runtime.block_on(playing))
            .await
            .unwrap_or(Err(Abandoned::Panicked))
    }
}
