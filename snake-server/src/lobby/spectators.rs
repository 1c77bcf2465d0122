//! Spectating. Each spectator's own task does its sending, so a crowd costs a tick nothing.

use std::{sync::Arc, time::Duration};

use snake_shared::wire::ServerMessage;
use tokio::time::{sleep, timeout};

use super::{Arena, EXHIBITION};
use crate::{
    game::{LiveGame, Showing},
    session::{Outbox, Session},
};

/// How long an exhibition's result stays up, and how often one is tried for on a full server.
const INTERVAL: Duration = Duration::from_secs(3);

pub(super) struct Spectator {
    pub session: Arc<Session>,
    pub outbox: Arc<Outbox>,
}

impl Spectator {
    /// Shows one game. Returns false if the session was given a seat of its own meanwhile.
    pub async fn watch(&self, game: Arc<LiveGame>) -> bool {
        // An older scene may be left from when someone last watched.
        let (mut oldest, mut showing) = (game.tick(), game.spectate());
        let start = ServerMessage::Start(game.start().clone());
        drop(game);
        let mut watching = self.session.unless_seated(|| self.outbox.send(&start));
        while watching {
            let Showing { scene, end } = showing.borrow_and_update().clone();
            watching = self.session.unless_seated(|| {
                if let Some(scene) = scene.filter(|scene| scene.pit().tick() >= oldest) {
                    // A tick is shown again after a pause, but the last one never is.
                    oldest = scene.pit().tick() + u32::from(scene.pit().is_over());
                    self.outbox.show(&scene);
                }
                if let Some(outcome) = &end {
                    self.outbox.send(&ServerMessage::End((**outcome).clone()));
                }
            });
            if end.is_some() || showing.changed().await.is_err() {
                break;
            }
        }
        watching
    }

    /// Shows a pit's games, one after another.
    pub async fn follow(&self, arena: Arc<Arena>, pit: Arc<str>) {
        let exhibition = *pit == *EXHIBITION;
        loop {
            if exhibition {
                arena.exhibit();
            }
            let Ok(game) = timeout(INTERVAL, arena.listings.newest_in(pit.clone())).await else {
                continue;
            };
            if !self.watch(game).await {
                return;
            }
            if exhibition {
                sleep(INTERVAL).await;
            }
        }
    }
}
