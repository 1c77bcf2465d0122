//! What the server needs of a game: a state machine with no socket or clock in it.

use crate::protocol::{MAX_LINE, Response};

/// One session. The server never reuses a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlayerId(pub u64);

/// The responses to send, each with its player, in order. A game forgets a player once it has
/// closed their session.
pub type Responses = Vec<(PlayerId, Response)>;

pub trait Game: Send + 'static {
    const NAME: &str;

    /// Whether `line` asks to leave, in a word other than the protocol's `EXIT`.
    fn is_request_to_leave(_line: &str) -> bool {
        false
    }

    fn join(&mut self, player: PlayerId) -> Response;

    /// Takes the line that `player` was asked for.
    fn answer(&mut self, player: PlayerId, line: &str) -> Responses;

    /// Ends the session of `player`, and with it anything that they shared.
    fn leave(&mut self, player: PlayerId, reason: LeaveReason) -> Responses;
}

/// Why a session ends before its game does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeaveReason {
    /// They sent `EXIT`, or their end of the connection closed.
    Left,
    /// The idle limit has passed since their last response, whether or not it asked for a line.
    Idle,
    LineTooLong,
    TooManyEarlyLines,
}

impl LeaveReason {
    pub fn goodbye(self) -> Response {
        Response::close(match self {
            Self::Left => "Goodbye!".into(),
            Self::Idle => "You have been idle for too long - goodbye!".into(),
            Self::LineTooLong => {
                format!("That line is too long: the limit is {MAX_LINE} bytes - goodbye!")
            }
            Self::TooManyEarlyLines => "You sent too many lines out of turn - goodbye!".into(),
        })
    }
}
