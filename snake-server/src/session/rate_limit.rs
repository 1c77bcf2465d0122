//! The limit on how fast a connection may talk.

use std::time::{Duration, Instant};

use snake_shared::wire::{Answering, ClientMessage, ErrorCode, WireError};

use super::Session;
use crate::game::now;

const MESSAGES_A_SECOND: u32 = 200;

pub(crate) struct Allowance {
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
        session: Option<&Session>,
    ) -> Result<(), WireError> {
        let owed = match message {
            Some(&ClientMessage::Turn { answering: Some(answering), .. }) => {
                self.last_answered.replace(answering) != Some(answering)
            }
            Some(ClientMessage::Ready { .. }) => true,
            _ => false,
        };
        if owed && session.is_some_and(Session::spend_free_message) {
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
