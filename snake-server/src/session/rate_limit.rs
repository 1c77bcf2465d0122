//! The limit on how fast a connection may send messages.

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::{Duration, Instant},
};

use snake_shared::wire::{Answering, ClientMessage, ErrorCode, MAX_CLIENT_MESSAGE, WireError};

const MESSAGES_PER_SECOND: u32 = 200;
/// How many snapshots a client may leave unanswered, and still answer later without their counting.
const MAX_FREE_MESSAGES: u32 = 1024;

/// The answers and `ready`s, or the `draw`s, that a session may send outside the limit. Each
/// snapshot earns one, and each game a `ready`, so a bot is never too fast for a fast game.
#[derive(Default)]
pub(super) struct FreeMessages(AtomicU32);

impl FreeMessages {
    pub fn grant(&self) {
        _ = self.0.fetch_update(Relaxed, Relaxed, |n| (n < MAX_FREE_MESSAGES).then_some(n + 1));
    }

    pub fn spend(&self) -> bool {
        self.0.fetch_update(Relaxed, Relaxed, |n| n.checked_sub(1)).is_ok()
    }
}

pub(super) struct RateLimit {
    second_began: Instant,
    messages_this_second: u32,
    last_answered: Option<Answering>,
}

impl RateLimit {
    pub fn new(now: Instant) -> Self {
        Self { second_began: now, messages_this_second: 0, last_answered: None }
    }

    /// Counts a message of `bytes`. Blank and malformed ones, which are `None`, count too, and a
    /// large `draw` counts as the number of other messages that would hold it.
    pub fn check(
        &mut self,
        message: Option<&ClientMessage>,
        bytes: usize,
        free: Option<&FreeMessages>,
        now: impl FnOnce() -> Instant,
    ) -> Result<(), WireError> {
        let may_be_free = match message {
            Some(&ClientMessage::Turn { answering: Some(answering), .. }) => {
                self.last_answered.replace(answering) != Some(answering)
            }
            Some(ClientMessage::Ready(_)) => true,
            _ => false,
        };
        if may_be_free && free.is_some_and(FreeMessages::spend) {
            return Ok(());
        }
        let now = now();
        if now - self.second_began >= Duration::from_secs(1) {
            self.second_began = now;
            self.messages_this_second = 0;
        }
        self.messages_this_second += bytes.div_ceil(MAX_CLIENT_MESSAGE).max(1) as u32;
        if self.messages_this_second > MESSAGES_PER_SECOND {
            let reason =
                format!("over {MESSAGES_PER_SECOND} messages a second: answer each snapshot once");
            return Err(WireError::new(ErrorCode::TooFast, reason));
        }
        Ok(())
    }
}
