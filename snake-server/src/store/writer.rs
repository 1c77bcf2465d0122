//! The writer's thread. It commits all waiting changes together, so that they share one disk sync.

use std::thread;
use std::time::Duration;

use rusqlite::{Connection, Transaction, TransactionBehavior};
use tokio::sync::{Semaphore, mpsc, oneshot, watch};

use super::error::{Result, StoreError};
use super::watched::WatchedDatabase;

/// Changes that may wait at once. Further callers wait for room.
const MAX_QUEUED: usize = 1024;
/// The most changes in one commit.
const MAX_BATCH: usize = 256;
/// The most optional changes in the queue, and so the most that any other change waits behind.
const MAX_OPTIONAL: usize = 4;
/// How often an idle writer checks that its file is still in place.
const CHECK_EVERY: Duration = Duration::from_secs(1);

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

enum Message {
    Change(Box<dyn Change>),
    /// Committed after the others and apart from them, so that it cannot fail them on a full disk.
    Optional(Box<dyn Change>),
    CheckFile,
    Stop,
}

pub(super) struct Writer {
    queue: mpsc::Sender<Message>,
    /// The sender is dropped once the file is closed and unlocked.
    running: watch::Receiver<()>,
    optional_permits: Semaphore,
}

impl Writer {
    pub fn start(mut database: WatchedDatabase) -> Result<Self> {
        let (queue, inbox) = mpsc::channel(MAX_QUEUED);
        let (alive, running) = watch::channel(());
        spawn("store", move || {
            write_batches(&mut database, inbox);
            database.close();
            drop(alive);
        })?;
        let checks = queue.downgrade();
        spawn("store timer", move || {
            while checks.upgrade().is_some_and(|it| it.blocking_send(Message::CheckFile).is_ok()) {
                thread::sleep(CHECK_EVERY);
            }
        })?;
        Ok(Self { queue, running, optional_permits: Semaphore::new(MAX_OPTIONAL) })
    }

    pub async fn write<T: Send + 'static>(
        &self,
        work: impl Fn(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.submit(work, Message::Change).await
    }

    /// For a change that may be large, and matters less than any other.
    pub async fn write_optional(
        &self,
        work: impl Fn(&Connection) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let _permit = self.optional_permits.acquire().await;
        self.submit(work, Message::Optional).await
    }

    async fn submit<T: Send + 'static>(
        &self,
        work: impl Fn(&Connection) -> Result<T> + Send + 'static,
        message: fn(Box<dyn Change>) -> Message,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let change = Box::new(PendingChange { work, result: None, reply });
        self.queue.send(message(change)).await.map_err(|_| StoreError::Closed)?;
        answer.await.map_err(|_| StoreError::Closed)?
    }

    /// Returns once everything that was queued is stored and the lock is free.
    pub async fn close(&self) {
        let _ = self.queue.send(Message::Stop).await;
        let _ = self.running.clone().changed().await;
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let thread = thread::Builder::new().name(name.into()).spawn(work);
    thread.map(drop).map_err(|error| StoreError::Failed(format!("cannot start a thread: {error}")))
}

fn write_batches(database: &mut WatchedDatabase, mut inbox: mpsc::Receiver<Message>) {
    let mut messages = Vec::new();
    while inbox.blocking_recv_many(&mut messages, MAX_BATCH) > 0 {
        let mut batch = Vec::new();
        let mut optional = Vec::new();
        for message in messages.drain(..) {
            match message {
                Message::Change(change) => batch.push(change),
                Message::Optional(change) => optional.push(change),
                Message::CheckFile => _ = database.connection(),
                Message::Stop => inbox.close(),
            }
        }
        for batch in [batch, optional].into_iter().filter(|batch| !batch.is_empty()) {
            commit(database, batch);
        }
    }
}

fn commit(database: &mut WatchedDatabase, mut batch: Vec<Box<dyn Change>>) {
    let apply = |db: &Connection| batch.iter_mut().try_for_each(|change| change.apply(db));
    let committed = database.connection().and_then(|connection| in_transaction(connection, apply));
    // The file may have been moved during the commit.
    let committed = committed.and_then(|()| database.confirm_kept());
    match committed {
        // Retry one at a time, so that a failing change does not fail the others.
        Err(error)
            if batch.len() > 1
                && !matches!(error, StoreError::Unavailable(_) | StoreError::Moved { .. }) =>
        {
            batch.into_iter().for_each(|change| commit(database, vec![change]));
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
