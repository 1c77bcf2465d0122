//! The state that all request handlers share, and the lookups that pages and the API both make.

use std::{
    collections::HashMap,
    net::SocketAddr,
    sync::{Arc, OnceLock},
    time::Duration,
};

use axum::http::StatusCode;
use bytes::Bytes;
use parking_lot::Mutex;
use snake_shared::GameId;
use tokio::{
    sync::watch,
    time::{Instant, sleep, timeout},
};

use super::{
    HttpError, HttpResult, SeekableReplay,
    cached_json::CachedJson,
    replay_cache::{ReplayCache, ReplayId},
};
use crate::{
    contest::{EntrantRegistry, submissions::Submissions},
    editor::{Editor, FairQueue, RandomKey, TemporaryReplay},
    fest::Fest,
    ladder::{BotPage, Ladder},
    lobby::Arena,
    store::StoredGame,
};

/// A page that has not asked about the fest for this long is taken to be closed.
const PAGE_SILENCE: Duration = Duration::from_secs(10);
/// Long enough for every open page to poll once.
const POLL_ROUND: Duration = Duration::from_secs(3);
const UPLOADS_AT_ONCE: usize = 8;

/// The contest that a server is running.
#[derive(Clone)]
pub enum RunningContest {
    Fest(Fest),
    Ladder(Ladder),
}

impl RunningContest {
    /// Its name in the store.
    pub fn stored_name(&self) -> String {
        match self {
            Self::Fest(fest) => fest.view().stored_name.clone(),
            Self::Ladder(ladder) => ladder.view().name.clone(),
        }
    }

    pub(super) fn has_stopped(&self) -> bool {
        match self {
            Self::Fest(fest) => fest.has_stopped(),
            Self::Ladder(ladder) => ladder.has_stopped(),
        }
    }
}

/// The hand-ins of a contest that has them.
pub(super) struct RunningCourse {
    pub submissions: Arc<Submissions>,
    pub registry: Arc<EntrantRegistry>,
    /// By the key of an entrant's name, a lock that is held while it uploads.
    pub uploading: Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>,
}

/// Who may run code in the editor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum EditorAccess {
    #[default]
    Auto,
    Entrants,
    Everyone,
    Off,
}

#[derive(Clone, Debug)]
pub struct WebOptions {
    /// The web port's address, as bound.
    pub web: SocketAddr,
    pub game_port: u16,
    /// Host names to accept besides the computer's own, in lower case.
    pub names: Vec<String>,
    /// Whether the console answers other computers.
    pub remote_console: bool,
    pub editor: EditorAccess,
    /// The most HTTP connections. A WebSocket counts as a game connection instead.
    pub connections: usize,
}

pub struct AppState {
    pub(super) arena: Arc<Arena>,
    pub(super) options: WebOptions,
    pub(super) replay_cache: Arc<ReplayCache>,
    pub(crate) editor: Editor,
    /// For searches in replays.
    pub(super) analysis: FairQueue,
    /// For dropped files. Its slots bound the memory that they take.
    pub(super) uploads: FairQueue,
    pub(super) drawing_downloads: FairQueue,
    /// Whether the host has named a proxy, whose callers may look like this computer.
    pub(super) has_web_name: bool,
    pub(super) view_json: CachedJson,
    contest: OnceLock<RunningContest>,
    course: OnceLock<RunningCourse>,
    secret: String,
    /// When a page last asked about the fest.
    last_poll: watch::Sender<Option<Instant>>,
}

impl AppState {
    pub fn new(arena: Arc<Arena>, editor: Editor, mut options: WebOptions) -> Arc<Self> {
        let has_web_name = !options.names.is_empty();
        options.names.push("localhost".into());
        if let Some(own) = hostname::get().ok().and_then(|name| name.into_string().ok()) {
            let own = own.to_ascii_lowercase();
            let short = own.split('.').next().unwrap_or_default();
            options.names.extend([format!("{short}.local"), short.into(), own.clone()]);
        }
        Arc::new(Self {
            arena,
            options,
            replay_cache: Arc::default(),
            editor,
            analysis: FairQueue::new(crate::cores().max(2)),
            uploads: FairQueue::new(UPLOADS_AT_ONCE),
            drawing_downloads: FairQueue::new(crate::cores().max(2)),
            has_web_name,
            view_json: CachedJson::default(),
            contest: OnceLock::new(),
            course: OnceLock::new(),
            secret: format!("{:032x}", rand::random::<u128>()),
            last_poll: watch::Sender::default(),
        })
    }

    /// Enables a contest's pages and controls. Later calls have no effect.
    pub fn set_contest(&self, contest: RunningContest) {
        _ = self.contest.set(contest);
    }

    /// Enables the routes for hand-ins. Later calls have no effect.
    pub fn set_course(&self, submissions: Arc<Submissions>, registry: Arc<EntrantRegistry>) {
        _ = self.course.set(RunningCourse { submissions, registry, uploading: Mutex::default() });
    }

    pub(super) fn course(&self) -> HttpResult<&RunningCourse> {
        self.course.get().ok_or_else(|| HttpError::not_found("this server takes no hand-ins"))
    }

    /// The secret that opens the host's console. It is new at every start.
    pub fn secret(&self) -> &str {
        &self.secret
    }

    pub fn editor_access(&self) -> EditorAccess {
        self.options.editor
    }

    pub(super) fn note_poll(&self) {
        self.last_poll.send_replace(Some(Instant::now()));
    }

    /// Waits until the pages that follow the fest have seen it as it is now. It returns at once if
    /// none is open.
    pub async fn let_pages_catch_up(&self) {
        let mut polls = self.last_poll.subscribe();
        let is_followed = polls.borrow().is_some_and(|at| at.elapsed() < PAGE_SILENCE);
        if is_followed && timeout(PAGE_SILENCE, polls.changed()).await.is_ok() {
            sleep(POLL_ROUND).await;
        }
    }

    pub(super) fn contest(&self) -> Option<&RunningContest> {
        self.contest.get()
    }

    pub(super) fn is_secret(&self, guess: &str) -> bool {
        // Hashes compare in constant time.
        blake3::hash(guess.as_bytes()) == blake3::hash(self.secret.as_bytes())
    }

    pub(super) fn running_contest(&self) -> HttpResult<&RunningContest> {
        self.contest().ok_or_else(|| HttpError::not_found("this server runs no fest or ladder"))
    }

    pub(super) fn fest(&self) -> HttpResult<&Fest> {
        match self.contest() {
            Some(RunningContest::Fest(fest)) => Ok(fest),
            _ => Err(HttpError::not_found("this server is not running a fest")),
        }
    }

    pub(super) fn ladder(&self) -> HttpResult<&Ladder> {
        match self.contest() {
            Some(RunningContest::Ladder(ladder)) => Ok(ladder),
            _ => Err(HttpError::not_found("this server is not running a ladder")),
        }
    }

    pub(super) async fn bot_page(&self, player: &str, season: Option<u32>) -> HttpResult<BotPage> {
        let missing = || HttpError::not_found("that season of the ladder has no such bot");
        let ladder = self.ladder()?;
        let player = player.parse().map_err(|_| missing())?;
        ladder.bot_page(player, season).await?.ok_or_else(missing)
    }

    pub(super) async fn stored_game(&self, id: GameId) -> HttpResult<StoredGame> {
        self.arena.store().read(move |db| db.game(id)).await?.ok_or_else(|| {
            HttpError::not_found(match self.arena.running_games().get(id) {
                Some(_) => format!("game {id} is still being played"),
                None => format!("there is no game {id}"),
            })
        })
    }

    pub(super) fn temporary_replay(&self, key: RandomKey) -> HttpResult<Arc<TemporaryReplay>> {
        self.editor.replays().get(key).ok_or_else(|| {
            HttpError::not_found("this replay is no longer kept: play it or drop its file again")
        })
    }

    pub(super) async fn replay(&self, id: ReplayId) -> HttpResult<Arc<SeekableReplay>> {
        match id {
            ReplayId::Stored(game) => self.replay_cache.load(id, self.stored_replay(game)).await,
            ReplayId::Temporary(key) => {
                let file = self.temporary_replay(key)?.file.clone();
                self.replay_cache.load(id, async { Ok(file) }).await
            }
        }
    }

    async fn stored_replay(&self, id: GameId) -> HttpResult<Bytes> {
        if let Some(file) = self.arena.store().read(move |db| db.replay(id)).await? {
            return Ok(file.into());
        }
        self.stored_game(id).await?;
        Err(HttpError::new(StatusCode::GONE, format!("the replay of game {id} was not kept")))
    }
}
