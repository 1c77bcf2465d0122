//! The limit on how fast a connection may talk.

use std::time::{Duration, Instant};

use snake_shared::wire::{Answering, ClientMessage, ErrorCode, WireError};

use super::Peer;
use crate::game::now;

const MESSAGES_A_SECOND: u32 = 200;

pub(super) struct Allowance {
    /// When the current second began, and the messages counted in it.
    since: Instant,
    counted: u32,
    last_answered: Option<Answering>,
}

impl Allowance {
    pub fn new() -> Self {
        Self { since: now(), counted: 0, last_answered: None }
    }

    /// Blank lines and nonsense, which are `None`, count too, or they would be a free flood.
    pub fn spend(
        &mut self,
        message: Option<&ClientMessage>,
        peer: Option<&Peer>,
    ) -> Result<(), WireError> {
        let owed = match message {
            Some(&ClientMessage::Turn { answering: Some(answering), .. }) => {
                self.last_answered.replace(answering) != Some(answering)
            }
            Some(ClientMessage::Ready { .. }) => true,
            _ => false,
        };
        if owed && peer.is_some_and(Peer::spend_free_message) {
            return Ok(());
        }
        if now() - self.since >= Duration::from_secs(1) {
            (self.since, self.counted) = (now(), 0);
        }
        self.counted += 1;
        if self.counted > MESSAGES_A_SECOND {
            let message =
                format!("over {MESSAGES_A_SECOND} messages a second: answer each snapshot once");
            return Err(WireError::new(ErrorCode::TooFast, message));
        }
        Ok(())
    }
}
