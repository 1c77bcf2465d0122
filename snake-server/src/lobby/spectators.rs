//! Sends games to a spectator. Its own task does the sending, so spectators cost a tick nothing.

use std::{sync::Arc, time::Duration};

use snake_shared::wire::ServerMessage;
use tokio::time::{sleep, timeout};

use super::{Arena, EXHIBITION};
use crate::{
    game::{LiveGame, SpectatorView},
    session::{Outbox, Session},
};

/// How long an exhibition's result stays up, and how often a full server is asked for another.
const EXHIBITION_INTERVAL: Duration = Duration::from_secs(3);

pub(super) struct Spectator {
    pub session: Arc<Session>,
    pub outbox: Arc<Outbox>,
}

impl Spectator {
    /// Shows one game. Returns false if the session was given a seat of its own meanwhile.
    pub async fn watch_game(&self, game: Arc<LiveGame>) -> bool {
        // The view may still hold an older snapshot, from when someone last watched.
        let mut first_wanted = game.tick();
        let mut view = game.spectate();
        let start = ServerMessage::Start(game.start().clone());
        let id = game.start().game;
        drop(game);
        let mut last_sent = None;
        let mut was_paused = false;
        let mut was_void = false;
        let mut is_watching = self.session.unless_seated(|| self.outbox.send(&start));
        while is_watching {
            let SpectatorView { snapshot, is_paused, void, end } = view.borrow_and_update().clone();
            is_watching = self.session.unless_seated(|| {
                if std::mem::replace(&mut was_paused, is_paused) != is_paused {
                    self.outbox.send(&ServerMessage::Pause { game: id, paused: is_paused });
                }
                if let Some(reason) = void.filter(|_| !was_void) {
                    was_void = true;
                    self.outbox.send(&ServerMessage::Void { game: id, reason: reason.into() });
                }
                if let Some(snapshot) = snapshot.filter(|it| it.pit().tick() >= first_wanted)
                    && last_sent.as_ref().is_none_or(|sent| !Arc::ptr_eq(sent, &snapshot))
                {
                    // A tick is shown again after a pause, but the last one never is.
                    first_wanted = snapshot.pit().tick() + u32::from(snapshot.is_last());
                    self.outbox.send_snapshot(&snapshot);
                    last_sent = Some(snapshot);
                }
                if let Some(outcome) = &end {
                    self.outbox.send(&ServerMessage::End((**outcome).clone()));
                }
            });
            if end.is_some() || view.changed().await.is_err() {
                break;
            }
        }
        is_watching
    }

    /// Shows a pit's games, one after another.
    pub async fn watch_pit(&self, arena: &Arena, pit: Arc<str>) {
        let is_exhibition = *pit == *EXHIBITION;
        loop {
            if is_exhibition {
                arena.casual_games.start_exhibition();
            }
            let next_game = arena.running_games().newest_in(pit.clone());
            let Ok(game) = timeout(EXHIBITION_INTERVAL, next_game).await else { continue };
            if !self.watch_game(game).await {
                return;
            }
            if is_exhibition {
                sleep(EXHIBITION_INTERVAL).await;
            }
        }
    }
}
