//! The thread that writes. Whatever is waiting goes into one commit, and so shares one sync.

use rusqlite::{Connection, Transaction, TransactionBehavior};
use tokio::sync::{mpsc, oneshot, watch};

use super::StoreError;
use super::file::Owned;

/// Changes that may wait at once. Further callers wait for room.
const QUEUE: usize = 1024;
/// The most changes in one commit.
const BATCH: usize = 256;

/// It may be applied again after a rollback.
trait Change: Send {
    fn apply(&mut self, connection: &Connection) -> Result<(), StoreError>;
    fn answer(self: Box<Self>, committed: Result<(), StoreError>);
}

struct Pending<T, F> {
    work: F,
    result: Option<T>,
    reply: oneshot::Sender<Result<T, StoreError>>,
}

impl<T: Send, F: Fn(&Connection) -> Result<T, StoreError> + Send> Change for Pending<T, F> {
    fn apply(&mut self, connection: &Connection) -> Result<(), StoreError> {
        self.result = Some((self.work)(connection)?);
        Ok(())
    }

    fn answer(self: Box<Self>, committed: Result<(), StoreError>) {
        let result = committed.and(self.result.ok_or(StoreError::Closed));
        // A caller that has stopped waiting still has its change stored.
        let _ = self.reply.send(result);
    }
}

/// `None` asks the thread to stop.
type Message = Option<Box<dyn Change>>;

pub(super) struct Writer {
    queue: mpsc::Sender<Message>,
    /// Its sender goes once the file is closed and unlocked.
    running: watch::Receiver<()>,
}

impl Writer {
    pub fn start(owned: Owned) -> Result<Self, StoreError> {
        let (queue, inbox) = mpsc::channel(QUEUE);
        let (alive, running) = watch::channel(());
        let thread = std::thread::Builder::new().name("store".into()).spawn(move || {
            let Owned { connection, lock, .. } = owned;
            serve(connection, inbox);
            // A child that is just starting may hold a copy, so closing the file is not enough.
            let _ = lock.unlock();
            drop(alive);
        });
        thread.map_err(|error| StoreError::Failed(format!("cannot start a thread: {error}")))?;
        Ok(Self { queue, running })
    }

    pub async fn write<T: Send + 'static>(
        &self,
        work: impl Fn(&Connection) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (reply, answer) = oneshot::channel();
        let change = Box::new(Pending { work, result: None, reply });
        self.queue.send(Some(change)).await.map_err(|_| StoreError::Closed)?;
        answer.await.map_err(|_| StoreError::Closed)?
    }

    /// Returns once everything that was queued is stored and the lock is free.
    pub async fn close(&self) {
        let _ = self.queue.send(None).await;
        let _ = self.running.clone().changed().await;
    }
}

fn serve(mut connection: Connection, mut inbox: mpsc::Receiver<Message>) {
    let mut messages = Vec::new();
    while inbox.blocking_recv_many(&mut messages, BATCH) > 0 {
        if messages.iter().any(Option::is_none) {
            inbox.close();
        }
        commit(&mut connection, messages.drain(..).flatten().collect());
    }
}

fn commit(connection: &mut Connection, mut batch: Vec<Box<dyn Change>>) {
    let committed = atomically(connection, |connection| {
        batch.iter_mut().try_for_each(|change| change.apply(connection))
    });
    match committed {
        // One change that cannot be made must not take the others with it.
        Err(error) if batch.len() > 1 && !matches!(error, StoreError::Unavailable(_)) => {
            batch.into_iter().for_each(|change| commit(connection, vec![change]));
        }
        _ => batch.into_iter().for_each(|change| change.answer(committed.clone())),
    }
}

pub(super) fn atomically<T>(
    connection: &mut Connection,
    work: impl FnOnce(&Connection) -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    let transaction = Transaction::new(connection, TransactionBehavior::Immediate)?;
    let result = work(&transaction)?;
    transaction.commit()?;
    Ok(result)
}
