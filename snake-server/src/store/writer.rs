//! The writer's thread. It commits all waiting changes together, so that they share one disk sync.

use rusqlite::{Connection, Transaction, TransactionBehavior};
use tokio::sync::{mpsc, oneshot, watch};

use super::error::{Result, StoreError};
use super::file::LockedDatabase;

/// Changes that may wait at once. Further callers wait for room.
const MAX_QUEUED: usize = 1024;
/// The most changes in one commit.
const MAX_BATCH: usize = 256;

/// A queued write. It may be applied again after a rollback.
trait Change: Send {
    fn apply(&mut self, connection: &Connection) -> Result<()>;
    fn answer(self: Box<Self>, committed: Result<()>);
}

struct PendingChange<T, F> {
    work: F,
    result: Option<T>,
    reply: oneshot::Sender<Result<T>>,
}

impl<T: Send, F: Fn(&Connection) -> Result<T> + Send> Change for PendingChange<T, F> {
    fn apply(&mut self, connection: &Connection) -> Result<()> {
        self.result = Some((self.work)(connection)?);
        Ok(())
    }

    fn answer(self: Box<Self>, committed: Result<()>) {
        let result = committed.and(self.result.ok_or(StoreError::Closed));
        // A caller that has stopped waiting still has its change stored.
        let _ = self.reply.send(result);
    }
}

/// `None` asks the thread to stop.
type Message = Option<Box<dyn Change>>;

pub(super) struct Writer {
    queue: mpsc::Sender<Message>,
    /// The sender is dropped once the file is closed and unlocked.
    running: watch::Receiver<()>,
}

impl Writer {
    pub fn start(database: LockedDatabase) -> Result<Self> {
        let (queue, inbox) = mpsc::channel(MAX_QUEUED);
        let (alive, running) = watch::channel(());
        let thread = std::thread::Builder::new().name("store".into()).spawn(move || {
            let LockedDatabase { connection, lock, .. } = database;
            write_batches(connection, inbox);
            // A starting child process may have inherited the file, so closing is not enough.
            let _ = lock.unlock();
            drop(alive);
        });
        thread.map_err(|error| StoreError::Failed(format!("cannot start a thread: {error}")))?;
        Ok(Self { queue, running })
    }

    pub async fn write<T: Send + 'static>(
        &self,
        work: impl Fn(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let change = Box::new(PendingChange { work, result: None, reply });
        self.queue.send(Some(change)).await.map_err(|_| StoreError::Closed)?;
        answer.await.map_err(|_| StoreError::Closed)?
    }

    /// Returns once everything that was queued is stored and the lock is free.
    pub async fn close(&self) {
        let _ = self.queue.send(None).await;
        let _ = self.running.clone().changed().await;
    }
}

fn write_batches(mut connection: Connection, mut inbox: mpsc::Receiver<Message>) {
    let mut messages = Vec::new();
    while inbox.blocking_recv_many(&mut messages, MAX_BATCH) > 0 {
        if messages.iter().any(Option::is_none) {
            inbox.close();
        }
        commit(&mut connection, messages.drain(..).flatten().collect());
    }
}

fn commit(connection: &mut Connection, mut batch: Vec<Box<dyn Change>>) {
    let committed = in_transaction(connection, |connection| {
        batch.iter_mut().try_for_each(|change| change.apply(connection))
    });
    match committed {
        // Retry one at a time, so that a failing change does not fail the others.
        Err(error) if batch.len() > 1 && !matches!(error, StoreError::Unavailable(_)) => {
            batch.into_iter().for_each(|change| commit(connection, vec![change]));
        }
        _ => batch.into_iter().for_each(|change| change.answer(committed.clone())),
    }
}

pub(super) fn in_transaction<T>(
    connection: &mut Connection,
    work: impl FnOnce(&Connection) -> Result<T>,
) -> Result<T> {
    let transaction = Transaction::new(connection, TransactionBehavior::Immediate)?;
    let result = work(&transaction)?;
    transaction.commit()?;
    Ok(result)
}
