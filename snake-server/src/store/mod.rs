//! The database: finished games with their replays, and contests with their hosts' decisions.
//!
//! Games and decisions are only appended, in one order. Standings, brackets and ratings are
//! computed from them. docs/reference/store.md describes the file.

mod copy;
mod drafts;
mod drawings;
mod error;
mod faults;
mod file;
mod pending_drawings;
mod read_only;
mod reader;
mod reader_pool;
mod record;
mod submissions;
mod updates;
mod watched;
mod writer;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::Connection;
use serde::Serialize;
use snake_shared::GameId;
use tokio::sync::{Semaphore, watch};

pub use self::drafts::{Draft, DraftOwner};
pub use self::drawings::{MAX_DRAWINGS_BYTES, Viewer};
use self::error::Result;
pub use self::error::StoreError;
pub use self::faults::{FAULTS_KEPT, StoredFault};
pub use self::file::with_suffix;
use self::pending_drawings::PendingDrawings;
pub use self::read_only::ReadOnlyStore;
pub use self::reader::{MAX_PAGE, Reader};
use self::reader_pool::ReaderPool;
use self::record::json;
pub use self::record::{
    Contest, ContestId, ContestKind, DamagedRow, Decision, GameMeta, Saved, Scope, Seq, StoredGame,
    ThinkingTime,
};
pub use self::submissions::StoredSubmission;
use self::updates::NewGame;
pub use self::updates::now_ms;
pub use self::watched::RESCUED_SUFFIX;
use self::watched::WatchedDatabase;
use self::writer::Writer;
use crate::game::{FinishedGame, GameDrawings};

/// The database, unless a flag gives another.
pub const DEFAULT_FILE: &str = "snakefest.db";
/// The space that casual games may take. Beyond it, the oldest are deleted.
pub const MAX_CASUAL_BYTES: u64 = 256 << 20;
/// How many game ids are reserved at a time. After a crash the unused ones are skipped.
const ID_BLOCK: u64 = 100;
/// Reads that run at once. Others wait.
const MAX_READERS: usize = 4;

/// A handle on the database. Clones are cheap.
#[derive(Clone)]
pub struct Store {
    shared: Arc<Shared>,
    casual_bytes: u64,
    drawings_bytes: u64,
}

struct Shared {
    backend: Backend,
    ids: tokio::sync::Mutex<Range<u64>>,
    displacement: watch::Sender<Option<StoreError>>,
    pending_drawings: PendingDrawings,
}

enum Backend {
    Disk {
        writer: Writer,
        readers: Arc<ReaderPool>,
        permits: Arc<Semaphore>,
    },
    /// Used on the caller's thread, so that it works with tokio's paused clock.
    Memory(Mutex<Connection>),
}

impl Store {
    /// Opens or creates a database, which no other server may have open.
    pub fn open(path: &Path) -> Result<Self> {
        let database = file::open_locked(path)?;
        let readers = Arc::new(ReaderPool::new(&database.path));
        let permits = Arc::new(Semaphore::new(MAX_READERS));
        let displacement = watch::Sender::default();
        let watched = WatchedDatabase::new(database, readers.clone(), displacement.clone());
        let writer = Writer::start(watched)?;
        Ok(Self::with_backend(Backend::Disk { writer, readers, permits }, displacement))
    }

    /// A database in memory, which is dropped with its last handle.
    pub fn in_memory() -> Result<Self> {
        Ok(Self::with_backend(
            Backend::Memory(Mutex::new(file::in_memory()?)),
            watch::Sender::default(),
        ))
    }

    fn with_backend(backend: Backend, displacement: watch::Sender<Option<StoreError>>) -> Self {
        let shared = Arc::new(Shared {
            backend,
            ids: tokio::sync::Mutex::new(0..0),
            displacement,
            pending_drawings: PendingDrawings::default(),
        });
        Self { shared, casual_bytes: MAX_CASUAL_BYTES, drawings_bytes: MAX_DRAWINGS_BYTES }
    }

    /// Fails while the file is not where it was opened, and after [`close`](Self::close) if it was
    /// not put back.
    pub fn check_in_place(&self) -> Result<()> {
        self.shared.displacement.borrow().clone().map_or(Ok(()), Err)
    }

    /// Changes whenever the answer of [`check_in_place`](Self::check_in_place) does.
    pub fn watch_displacement(&self) -> watch::Receiver<Option<StoreError>> {
        self.shared.displacement.subscribe()
    }

    /// An id that this database has never given out, even before a crash.
    pub async fn next_game_id(&self) -> Result<GameId> {
        self.check_in_place()?;
        let mut ids = self.shared.ids.lock().await;
        loop {
            if let Some(id) = ids.next() {
                return Ok(GameId(id));
            }
            let end =
                self.write(|db| updates::add_to_counter(db, "game_id", ID_BLOCK as i64)).await?;
            *ids = end - ID_BLOCK..end;
        }
    }

    /// Returns once the game and its replay are on the disk. Trying again is always safe.
    pub async fn save(&self, finished: &FinishedGame, meta: GameMeta) -> Result<Saved> {
        let (game, casual_bytes) = (NewGame::new(finished, meta), self.casual_bytes);
        self.write(move |db| game.insert(db, casual_bytes)).await
    }

    /// Stores a saved game's drawings in the background, so that its result never waits for them.
    /// If that fails, they are not kept.
    pub fn save_drawings(
        &self,
        game: GameId,
        meta: GameMeta,
        drawings: impl Future<Output = GameDrawings> + Send + 'static,
    ) {
        let Some(pending) = self.shared.pending_drawings.add(game) else {
            return tracing::debug!("the drawings of game {game} are not kept: the store is busy");
        };
        let store = self.clone();
        tokio::spawn(async move {
            let (drawings, max_bytes) = (drawings.await, store.drawings_bytes);
            let work = move |db: &Connection| drawings::insert(db, &drawings, &meta, max_bytes);
            let written = match &store.shared.backend {
                Backend::Disk { writer, .. } => writer.write_optional(work).await,
                Backend::Memory(_) => store.write(work).await,
            };
            if let Err(error) = written {
                tracing::warn!("the drawings of game {game} are not stored: {error}");
            }
            drop((store, pending));
        });
    }

    /// Waits until one game's drawings, or with `None` all, are stored or given up.
    pub async fn wait_for_drawings(&self, game: Option<GameId>) {
        self.shared.pending_drawings.wait_for(game).await;
    }

    /// Returns the stored contest called `name`, creating it with `settings` if there is none.
    pub async fn ensure_contest(
        &self,
        name: &str,
        kind: ContestKind,
        settings: &impl Serialize,
    ) -> Result<Contest> {
        let (name, settings) = (name.to_owned(), json(settings));
        self.write(move |db| updates::ensure_contest(db, &name, kind, &settings)).await
    }

    pub async fn set_settings(&self, contest: ContestId, settings: &impl Serialize) -> Result<()> {
        let settings = json(settings);
        self.write(move |db| updates::set_settings(db, contest, &settings)).await
    }

    /// Stores whether the host has paused a contest. The pause itself does not depend on this, so
    /// a failure is returned as a sentence to add to the reply.
    pub async fn remember_pause(&self, contest: ContestId, paused: bool) -> String {
        match self.write(move |db| updates::set_paused(db, contest, paused)).await {
            Ok(()) => String::new(),
            Err(error) => format!(" A restart will undo this, because {error}."),
        }
    }

    /// Notes the token key that a contest runs with, and returns whether it last ran with another.
    /// `is_new` says that the key has just been made.
    pub async fn set_token_key(
        &self,
        contest: &str,
        fingerprint: String,
        is_new: bool,
    ) -> Result<bool> {
        let contest = contest.to_owned();
        self.write(move |db| updates::set_token_key(db, &contest, &fingerprint, is_new)).await
    }

    /// Appends a decision and runs `queries` in one transaction. So if they fail, it is not stored.
    pub async fn decide_and_read<T: Send + 'static>(
        &self,
        contest: ContestId,
        decision: &impl Serialize,
        queries: impl Fn(Reader<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let body = json(decision);
        self.write(move |db| {
            updates::add_decision(db, contest, &body, &[])?;
            queries(Reader::new(db))
        })
        .await
    }

    /// Appends a decision, and with it marks the games in `voids`, stored yet or not, as void.
    pub async fn decide(
        &self,
        contest: ContestId,
        decision: &impl Serialize,
        voids: &[GameId],
    ) -> Result<Seq> {
        let (body, voids) = (json(decision), voids.to_vec());
        self.write(move |db| updates::add_decision(db, contest, &body, &voids)).await
    }

    /// Stores `state` as a cache: the contest must be able to compute it again.
    pub async fn set_checkpoint(
        &self,
        contest: ContestId,
        name: &str,
        state: &impl Serialize,
    ) -> Result<()> {
        let (name, state) = (name.to_owned(), json(state));
        self.write(move |db| updates::set_checkpoint(db, contest, &name, &state)).await
    }

    /// Drops the replays of all but a contest's newest `keep` games. Their results stay.
    pub async fn prune_replays(&self, contest: ContestId, keep: u64) -> Result<()> {
        while self.write(move |db| updates::prune_replays(db, contest, keep)).await? {}
        Ok(())
    }

    /// Runs queries on everything stored so far, without blocking the writer.
    pub async fn read<T: Send + 'static>(
        &self,
        queries: impl FnOnce(Reader<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (readers, permits) = match &self.shared.backend {
            Backend::Memory(connection) => return queries(Reader::new(&connection.lock())),
            Backend::Disk { readers, permits, .. } => (readers.clone(), permits.clone()),
        };
        let permit = permits.acquire_owned().await.map_err(|_| StoreError::Closed)?;
        let task = tokio::task::spawn_blocking(move || {
            let _held = permit;
            readers.read(queries)
        });
        task.await.map_err(|error| StoreError::Failed(error.to_string()))?
    }

    /// Stores all that is waiting and unlocks the file. Later calls fail with `Closed`.
    pub async fn close(&self) {
        let Backend::Disk { writer, permits, .. } = &self.shared.backend else {
            return;
        };
        self.wait_for_drawings(None).await;
        let mut ids = self.shared.ids.lock().await;
        let unused = std::mem::take(&mut *ids).count() as i64;
        // If these cannot be given back, the next run merely skips them.
        let _ = writer.write(move |db| updates::add_to_counter(db, "game_id", -unused)).await;
        let _reads_done = permits.acquire_many(MAX_READERS as u32).await;
        permits.close();
        writer.close().await;
    }

    /// For tests: lets the file grow no further, as on a full disk, or lets it grow again.
    pub async fn simulate_full_disk(&self, full: bool) -> Result<()> {
        let pages = if full { 1 } else { u32::MAX - 1 };
        self.write(move |db| Ok(db.pragma_update(None, "max_page_count", pages)?)).await
    }

    /// Returns the hand-in's id, once it is on the disk.
    pub async fn add_submission<V: Send + 'static>(
        &self,
        course: &str,
        new: StoredSubmission<V>,
        content: Arc<[u8]>,
    ) -> Result<u64> {
        let course = course.to_owned();
        self.write(move |db| submissions::insert(db, &course, &new, &content)).await
    }

    pub async fn set_verdict(
        &self,
        id: u64,
        verdict: impl Serialize + Send + 'static,
        output: &str,
        report: &str,
    ) -> Result<()> {
        let (output, report) = (output.to_owned(), report.to_owned());
        self.write(move |db| submissions::set_verdict(db, id, &verdict, &output, &report)).await
    }

    pub async fn set_extension(&self, course: &str, entrant: &str, until_ms: u64) -> Result<()> {
        let (course, entrant) = (course.to_owned(), entrant.to_owned());
        self.write(move |db| submissions::set_extension(db, &course, &entrant, until_ms)).await
    }

    /// Returns the draft as it is afterwards. Its code is another's if that was saved after the
    /// revision `based_on`.
    pub async fn save_draft(
        &self,
        owner: DraftOwner,
        language: &'static str,
        code: String,
        based_on: u64,
    ) -> Result<Draft> {
        self.write(move |db| drafts::save(db, &owner, language, &code, based_on)).await
    }

    async fn write<T: Send + 'static>(
        &self,
        work: impl Fn(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        match &self.shared.backend {
            Backend::Disk { writer, .. } => writer.write(work).await,
            Backend::Memory(connection) => writer::in_transaction(&mut connection.lock(), work),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests;
