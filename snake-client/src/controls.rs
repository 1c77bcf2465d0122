use std::sync::Arc;

use snake_shared::wire::{ClientMessage, Steer};

use crate::{Direction, Error, Turn, link::Link};

/// A handle on a [`Client`](crate::Client) for another thread, such as the one that reads keys.
///
/// Its turns are key presses, sent at once. The server queues two and applies one each tick, so a
/// quick U-turn works, and it ignores a press that would reverse the snake.
#[derive(Clone, Debug)]
pub struct Controls(pub(crate) Arc<Link>);

impl Controls {
    /// Turns to the snake's own left.
    pub fn turn_left(&self) {
        self.press(Steer::Relative(Turn::Left));
    }

    /// Turns to the snake's own right.
    pub fn turn_right(&self) {
        self.press(Steer::Relative(Turn::Right));
    }

    /// Heads in a compass direction.
    pub fn face(&self, direction: Direction) {
        self.press(Steer::Compass(direction));
    }

    /// Asks for a game, as [`SnakeInterface::start_game`](crate::SnakeInterface::start_game) does.
    pub fn start_game(&self) {
        self.0.send(self.0.ready());
    }

    /// Starts the friends' pit in which this client waits. For the workspace alone.
    #[doc(hidden)]
    pub fn start_pit(&self) {
        self.0.send(ClientMessage::Start);
    }

    /// Closes the connection. [`Client::play`](crate::Client::play) returns [`Error::Closed`].
    pub fn quit(&self) {
        self.0.close(Error::Closed);
    }

    pub(crate) fn press(&self, to: Steer) {
        self.0.send(ClientMessage::Turn { to, answering: None });
    }
}
