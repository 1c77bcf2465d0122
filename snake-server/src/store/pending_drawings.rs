//! The games whose drawings are on their way to the database, so that a reader can wait for them.

use std::collections::HashSet;
use std::time::Duration;

use snake_shared::GameId;
use tokio::sync::watch;

/// With this many games waiting, the next one's drawings are not kept.
const MAX_PENDING: usize = 256;
/// The longest that a reader, or a server that is stopping, waits for them.
const MAX_WAIT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct PendingDrawings(watch::Sender<HashSet<GameId>>);

/// Its game is pending until it is dropped.
pub(super) struct PendingGame(watch::Sender<HashSet<GameId>>, GameId);

impl PendingDrawings {
    /// `None` if there is no room, or if the game is pending already.
    pub fn add(&self, game: GameId) -> Option<PendingGame> {
        let is_added = self.0.send_if_modified(|it| it.len() < MAX_PENDING && it.insert(game));
        is_added.then(|| PendingGame(self.0.clone(), game))
    }

    /// Waits for one game, or with `None` for all.
    pub async fn wait_for(&self, game: Option<GameId>) {
        let is_done = |pending: &HashSet<GameId>| match game {
            Some(game) => !pending.contains(&game),
            None => pending.is_empty(),
        };
        _ = tokio::time::timeout(MAX_WAIT, self.0.subscribe().wait_for(is_done)).await;
    }
}

impl Drop for PendingGame {
    fn drop(&mut self) {
        self.0.send_modify(|pending| _ = pending.remove(&self.1));
    }
}
