//! The database: finished games with their replays, and contests with their hosts' decisions.
//!
//! Games and decisions are only appended, in one order. Standings, brackets and ratings are
//! computed from them. docs/reference/store.md describes the file.

mod backup;
mod change;
mod error;
mod file;
mod reader;
mod record;
mod writer;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::Connection;
use serde::Serialize;
use snake_shared::GameId;
use tokio::sync::Semaphore;

use self::change::NewGame;
pub use self::error::StoreError;
pub use self::file::with_ending;
pub use self::reader::{Archive, MAX_PAGE, Reader};
use self::record::json;
pub use self::record::{
    Contest, ContestId, ContestKind, Decision, Filing, Saved, Scope, Seq, StoredGame, Thinking,
};
use self::writer::Writer;
use crate::game::FinishedGame;

/// The database, unless a flag gives another.
pub const DEFAULT_FILE: &str = "snakefest.db";
/// The room that casual games have. Past it, the oldest make way.
pub const CASUAL_BYTES: u64 = 256 << 20;
/// Game ids reserved at a time. A crash skips what is left of them.
const ID_BLOCK: u64 = 100;
/// Reads that run at once. Others wait.
const READERS: usize = 4;

/// A handle on the database. Clones are cheap.
#[derive(Clone)]
pub struct Store {
    shared: Arc<Shared>,
    casual_bytes: u64,
}

struct Shared {
    backend: Backend,
    ids: tokio::sync::Mutex<Range<u64>>,
}

enum Backend {
    Disk {
        writer: Writer,
        path: PathBuf,
        idle_readers: Arc<Mutex<Vec<Connection>>>,
        turns: Arc<Semaphore>,
    },
    /// Used in place and with no thread, so that it works on a paused clock.
    Memory(Mutex<Connection>),
}

impl Store {
    /// Opens or creates a database, which no other server may have open.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let owned = file::own(path)?;
        let (path, turns) = (owned.path.clone(), Arc::new(Semaphore::new(READERS)));
        let writer = Writer::start(owned)?;
        Ok(Self::on(Backend::Disk { writer, path, idle_readers: Arc::default(), turns }))
    }

    /// A database that goes when its last handle does.
    pub fn in_memory() -> Result<Self, StoreError> {
        Ok(Self::on(Backend::Memory(Mutex::new(file::in_memory()?))))
    }

    fn on(backend: Backend) -> Self {
        let shared = Arc::new(Shared { backend, ids: tokio::sync::Mutex::new(0..0) });
        Self { shared, casual_bytes: CASUAL_BYTES }
    }

    /// An id that this database has never given out, even before a crash.
    pub async fn next_game_id(&self) -> Result<GameId, StoreError> {
        let mut ids = self.shared.ids.lock().await;
        loop {
            if let Some(id) = ids.next() {
                return Ok(GameId(id));
            }
            let end = self.write(|db| change::count(db, "game_id", ID_BLOCK as i64)).await?;
            *ids = end - ID_BLOCK..end;
        }
    }

    /// Returns once the game and its replay are on the disk. Trying again is always safe.
    pub async fn save(&self, finished: &FinishedGame, filing: Filing) -> Result<Saved, StoreError> {
        let (game, casual_bytes) = (NewGame::new(finished, filing), self.casual_bytes);
        self.write(move |db| game.insert(db, casual_bytes)).await
    }

    /// The contest called `name`, as it is stored. A new one is given `settings`.
    pub async fn contest(
        &self,
        name: &str,
        kind: ContestKind,
        settings: &impl Serialize,
    ) -> Result<Contest, StoreError> {
        let (name, settings) = (name.to_owned(), json(settings));
        self.write(move |db| change::contest(db, &name, kind, &settings)).await
    }

    pub async fn set_settings(
        &self,
        contest: ContestId,
        settings: &impl Serialize,
    ) -> Result<(), StoreError> {
        let settings = json(settings);
        self.write(move |db| change::settings(db, contest, &settings)).await
    }

    /// Appends a decision, and with it marks the games in `voids`, stored yet or not, as void.
    pub async fn decide(
        &self,
        contest: ContestId,
        decision: &impl Serialize,
        voids: &[GameId],
    ) -> Result<Seq, StoreError> {
        let (body, voids) = (json(decision), voids.to_vec());
        self.write(move |db| change::decision(db, contest, &body, &voids)).await
    }

    /// Keeps `state`, which must be something that the contest could compute again.
    pub async fn set_checkpoint(
        &self,
        contest: ContestId,
        name: &str,
        state: &impl Serialize,
    ) -> Result<(), StoreError> {
        let (name, state) = (name.to_owned(), json(state));
        self.write(move |db| change::checkpoint(db, contest, &name, &state)).await
    }

    /// Drops the replays of all but a contest's newest `keep` games. Their results stay.
    pub async fn prune_replays(&self, contest: ContestId, keep: u64) -> Result<(), StoreError> {
        while self.write(move |db| change::prune_replays(db, contest, keep)).await? {}
        Ok(())
    }

    /// Runs queries on all that is stored by now, without holding up the writer.
    pub async fn read<T: Send + 'static>(
        &self,
        queries: impl FnOnce(Reader<'_>) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (path, idle, turns) = match &self.shared.backend {
            Backend::Memory(connection) => return queries(Reader::new(&connection.lock())),
            Backend::Disk { path, idle_readers, turns, .. } => {
                (path.clone(), idle_readers.clone(), turns.clone())
            }
        };
        let turn = turns.acquire_owned().await.map_err(|_| StoreError::Closed)?;
        let task = tokio::task::spawn_blocking(move || {
            let spare = idle.lock().pop();
            let mut connection = spare.map_or_else(|| file::read_only(&path), Ok)?;
            let result = queries(Reader::new(&*connection.transaction()?));
            idle.lock().push(connection);
            drop(turn);
            result
        });
        task.await.map_err(|error| StoreError::Failed(error.to_string()))?
    }

    /// Stores all that is waiting and unlocks the file. Later calls fail with `Closed`.
    pub async fn close(&self) {
        let Backend::Disk { writer, idle_readers, turns, .. } = &self.shared.backend else {
            return;
        };
        let mut ids = self.shared.ids.lock().await;
        let unused = std::mem::take(&mut *ids).count() as i64;
        // If these cannot be given back, the next run merely skips them.
        let _ = writer.write(move |db| change::count(db, "game_id", -unused)).await;
        // Only the last connection to close folds the log into the file, and it must be the writer.
        let _reads_done = turns.acquire_many(READERS as u32).await;
        turns.close();
        idle_readers.lock().clear();
        writer.close().await;
    }

    /// For tests: lets the file grow no further, as on a full disk, or lets it grow again.
    pub async fn pretend_full(&self, full: bool) -> Result<(), StoreError> {
        let pages = if full { 1 } else { u32::MAX - 1 };
        self.write(move |db| Ok(db.pragma_update(None, "max_page_count", pages)?)).await
    }

    async fn write<T: Send + 'static>(
        &self,
        work: impl Fn(&Connection) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        match &self.shared.backend {
            Backend::Disk { writer, .. } => writer.write(work).await,
            Backend::Memory(connection) => writer::atomically(&mut connection.lock(), work),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests;
