//! Stores results, and waits out a store that is failing for now, as it does on a full disk.

use std::{future::pending, time::Duration};

use tokio::{
    sync::watch,
    time::{Instant, sleep, sleep_until},
};

use crate::{
    game::FinishedGame,
    store::{GameMeta, Saved, Store, StoreError},
};

const RETRY_AFTER: Duration = Duration::from_secs(1);

/// Clones share one status, so a driver sees what its games' tasks have stored or are stuck on.
#[derive(Clone)]
pub struct ResultWriter {
    store: Store,
    sender: watch::Sender<Status>,
    receiver: watch::Receiver<Status>,
    displacement: watch::Receiver<Option<StoreError>>,
}

#[derive(Default)]
struct Status {
    games_stored: u64,
    /// The games that are waiting for the store to recover.
    games_waiting: usize,
    last_error: Option<StoreError>,
    /// When to try again what failed in [`ResultWriter::tolerate`].
    retry_at: Option<Instant>,
}

impl Status {
    /// The public notice leaves out the cause of this one error, which may name the host's files.
    fn set_error(&mut self, error: StoreError) {
        if matches!(error, StoreError::Unavailable(_)) && self.last_error.as_ref() != Some(&error) {
            tracing::error!("{error}");
        }
        self.last_error = Some(error);
    }
}

impl ResultWriter {
    pub fn new(store: Store) -> Self {
        let (sender, receiver) = watch::channel(Status::default());
        Self { displacement: store.watch_displacement(), store, sender, receiver }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Stores a game, unless it is already stored. A contest's game waits for as long as the store
    /// may recover. A casual game waits only for a file that was moved. Any other failure to
    /// store it is logged.
    pub async fn save(&self, game: &FinishedGame, meta: GameMeta) -> Result<(), StoreError> {
        let id = game.outcome.game;
        let mut waiting = None;
        loop {
            match self.store.save(game, meta.clone()).await {
                Ok(Saved::New(_)) => self.sender.send_modify(|status| status.games_stored += 1),
                Ok(Saved::Already(other)) if other == id => {}
                Ok(Saved::Already(other)) => {
                    let reason = format!("game {other} already fills the place of game {id}");
                    return Err(StoreError::Damaged(reason));
                }
                Err(error) if meta.is_casual() && !matches!(error, StoreError::Moved { .. }) => {
                    tracing::warn!("game {id} is not stored: {error}");
                }
                Err(error) if error.is_temporary() => {
                    self.sender.send_modify(|status| {
                        status.set_error(error);
                        status.games_waiting += usize::from(waiting.is_none());
                    });
                    waiting.get_or_insert_with(|| WaitingGame(&self.sender));
                    sleep(RETRY_AFTER).await;
                    continue;
                }
                Err(error) => return Err(error),
            }
            return Ok(());
        }
    }

    /// For a driver's own use of the store, which must not wait. An error that may pass becomes
    /// `None` and a [`stall`](Self::stall), at the end of which the driver should try again.
    pub fn tolerate<T>(&self, result: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
        match result {
            Err(error) if error.is_temporary() => {
                self.sender.send_modify(|status| {
                    status.set_error(error);
                    status.retry_at = Some(Instant::now() + RETRY_AFTER);
                });
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Why the store cannot be written for now. A contest starts nothing while this lasts.
    pub fn stall(&self) -> Option<StoreError> {
        let status = self.receiver.borrow();
        let is_stalled = status.games_waiting > 0 || status.retry_at.is_some();
        self.store.check_in_place().err().or(status.last_error.clone().filter(|_| is_stalled))
    }

    /// How many new games this writer and its clones have stored.
    pub fn games_stored(&self) -> u64 {
        self.receiver.borrow().games_stored
    }

    /// Resolves once a game has been stored, or a stall has begun or ended, since the last call.
    /// A stall from [`tolerate`](Self::tolerate) ends only here. It is safe to use in `select!`.
    pub async fn changed(&mut self) {
        let retry_at = self.receiver.borrow().retry_at;
        let retry = async {
            match retry_at {
                Some(at) => sleep_until(at).await,
                None => pending().await,
            }
        };
        tokio::select! {
            biased;
            () = retry => self.sender.send_modify(|status| status.retry_at = None),
            _ = self.receiver.changed() => {}
            _ = self.displacement.changed() => {}
        }
        self.receiver.mark_unchanged();
    }
}

/// Stops counting a game as waiting, however its wait ends.
struct WaitingGame<'a>(&'a watch::Sender<Status>);

impl Drop for WaitingGame<'_> {
    fn drop(&mut self) {
        self.0.send_modify(|status| status.games_waiting -= 1);
    }
}

#[cfg(test)]
mod tests;
