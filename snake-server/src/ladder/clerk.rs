//! The one way that a ladder's game gets into the store, wherever it was played.

use std::time::Duration;

use tokio::sync::watch;

use super::records::Lineup;
use crate::{
    game::FinishedGame,
    store::{ContestId, Saved, Store, StoreError},
};

const RETRY_AFTER: Duration = Duration::from_secs(1);

/// Clones share their tally.
#[derive(Clone)]
pub struct Clerk {
    store: Store,
    contest: ContestId,
    tally: watch::Sender<Tally>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    /// Games stored since the server started.
    pub stored: u64,
    /// Why the latest attempt failed, if it did.
    pub trouble: Option<StoreError>,
}

impl Clerk {
    pub fn new(store: Store, contest: ContestId) -> Self {
        Self { store, contest, tally: watch::Sender::default() }
    }

    /// Stores a game unless it is stored already. It waits out a full disk, however long that takes.
    pub async fn file(&self, finished: &FinishedGame, lineup: &Lineup) -> Result<(), StoreError> {
        let filing = lineup.filing(self.contest, finished.outcome.game);
        loop {
            let saved = self.store.save(finished, filing.clone()).await;
            self.tally.send_modify(|tally| {
                tally.stored += u64::from(matches!(saved, Ok(Saved::New(_))));
                tally.trouble = saved.clone().err();
            });
            match saved {
                Err(error) if error.is_temporary() => tokio::time::sleep(RETRY_AFTER).await,
                saved => return saved.map(drop),
            }
        }
    }

    pub(super) fn tally(&self) -> watch::Receiver<Tally> {
        self.tally.subscribe()
    }
}
