//! Pausing and stopping a game from outside its tick loop.

use std::sync::Arc;

use super::Inbox;

/// Controls one game. It may be used before the game starts. Clones control the same game.
#[derive(Clone, Debug, Default)]
pub struct GameControl {
    pub(super) inbox: Arc<Inbox>,
}

impl GameControl {
    /// Stops the game's clock, or starts it again with a fresh countdown.
    pub fn set_paused(&self, paused: bool) {
        self.inbox.request(|requests| requests.paused = Some(paused));
    }

    /// Tells everyone that the game does not count, and ends it at once. Every snake goes straight
    /// on, so the replay is still a whole game.
    pub fn void(&self, reason: &'static str) {
        self.inbox.request(|requests| requests.void = Some(reason));
    }

    /// Stops the game with no result, even if it is running on a thread of its own.
    pub fn cancel(&self) {
        self.inbox.request(|requests| requests.cancel = true);
    }
}
