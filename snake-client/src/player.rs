use std::fmt;

use crate::{Lobby, Outcome, SnakeInterface};

/// Whoever steers a snake, or watches a game. Only [`update_state`](Self::update_state) is needed.
///
/// The same player runs over TCP, over standard I/O and inside the server.
#[allow(unused_variables)]
pub trait Player {
    /// Called whenever the world changes, also after this snake has died and on the last tick.
    ///
    /// A bot's last turn in here is its answer, sent on return; none means straight on.
    /// A player that takes longer than a tick is next handed the newest one.
    #[doc(alias = "updateState")]
    fn update_state(&mut self, snake: &mut dyn SnakeInterface);

    /// Called once for each game, just before its first `update_state`.
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {}

    /// Called once a game has ended and its result is stored.
    fn game_over(&mut self, snake: &mut dyn SnakeInterface, outcome: &Outcome) {}

    /// Called while waiting for a game, whenever someone joins or leaves the queue.
    fn lobby_changed(&mut self, lobby: &Lobby) {}

    /// Called on news of the connection or the game, other than a tick or a result.
    fn notice(&mut self, notice: &Notice) {}
}

impl<P: Player + ?Sized> Player for Box<P> {
    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        (**self).update_state(snake);
    }

    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        (**self).game_started(snake);
    }

    fn game_over(&mut self, snake: &mut dyn SnakeInterface, outcome: &Outcome) {
        (**self).game_over(snake, outcome);
    }

    fn lobby_changed(&mut self, lobby: &Lobby) {
        (**self).lobby_changed(lobby);
    }

    fn notice(&mut self, notice: &Notice) {
        (**self).notice(notice);
    }
}

/// News of the connection or the game, after which the client carries on. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The connection is lost, and the library is trying to take the seat back.
    Reconnecting,
    /// The connection is back.
    Reconnected,
    /// The server refused one message, for this reason.
    Refused(String),
    /// The host has paused the game.
    Paused,
    /// The game goes on, after a fresh countdown.
    Resumed,
    /// The game does not count, for this reason. It still ends with an outcome, which means nothing.
    Void(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reconnecting => f.write_str("the connection is lost; reconnecting"),
            Self::Reconnected => f.write_str("reconnected"),
            Self::Refused(reason) => write!(f, "the server refused a message: {reason}"),
            Self::Paused => f.write_str("the game is paused"),
            Self::Resumed => f.write_str("the game goes on"),
            Self::Void(reason) => write!(f, "no result: {reason}"),
        }
    }
}
