//! Runs a [`Player`] with no connection, on a pit that the caller owns.
//!
//! For the workspace alone: nothing here is promised.

use std::time::Instant;

use snake_shared::wire::{Pace, Start, Steer};

use crate::{
    Direction, Drawing, GameId, Outcome, Pit, Player, SnakeInterface,
    canvas::PendingDrawing,
    interface::{Host, View},
};

/// A player in one game.
pub struct InProcessPlayer<P> {
    player: P,
    start: Start,
    started: bool,
    /// `None` unless `start` says that drawings are kept.
    drawing: Option<PendingDrawing>,
}

impl<P: Player> InProcessPlayer<P> {
    /// Seats `player` as `start` says.
    pub fn new(player: P, start: Start) -> Self {
        let drawing = start.drawings.then(PendingDrawing::default);
        Self { player, start, started: false, drawing }
    }

    /// Keeps what the player draws, whatever its `start` said.
    #[must_use]
    pub fn keeping_drawings(self) -> Self {
        Self { drawing: Some(PendingDrawing::default()), ..self }
    }

    /// What the player has drawn since this was last called.
    pub fn take_drawing(&mut self) -> Drawing {
        self.drawing.as_mut().map(PendingDrawing::take).unwrap_or_default()
    }

    /// Seats `player` as snake `id` of a game that needs no names, as in a test.
    pub fn in_pit(player: P, pit: &Pit, id: usize, bot_seed: u32) -> Self {
        let names: Vec<_> = pit.snakes().map(|snake| format!("snake {}", snake.id())).collect();
        let start = Start::new(GameId(0), Pace::Lockstep, 0, *pit.rules(), &names);
        Self::new(player, Start { you: Some(id), bot_seed, ..start })
    }

    /// Tells the player that its game has started. Otherwise its first answer does.
    pub fn begin(&mut self, pit: &Pit) {
        if !std::mem::replace(&mut self.started, true) {
            let view = View { pit, start: Some(&self.start), due: None, live: true };
            self.player.game_started(&mut Seat::new(view, self.drawing.as_ref()));
        }
    }

    /// Shows the player `pit` and returns its answer.
    #[inline]
    pub fn answer(&mut self, pit: &Pit, due: Option<Instant>) -> Steer {
        let view = View { pit, start: Some(&self.start), due, live: true };
        let mut seat = Seat::new(view, self.drawing.as_ref());
        if !std::mem::replace(&mut self.started, true) {
            self.player.game_started(&mut seat);
        }
        self.player.update_state(&mut seat);
        seat.answer
    }

    /// Like [`answer`](Self::answer), but returns the direction in which the snake will move.
    pub fn direction(&mut self, pit: &Pit, due: Option<Instant>) -> Direction {
        let heading = self.start.you.map_or(Direction::North, |id| pit.snake(id).heading());
        self.answer(pit, due).applied_to(heading)
    }

    pub(crate) fn player(&self) -> &P {
        &self.player
    }

    /// Tells the player how the game ended, and hands it back for another.
    pub fn finish(mut self, pit: &Pit, outcome: &Outcome) -> P {
        let view = View { pit, start: Some(&self.start), due: None, live: false };
        self.player.game_over(&mut Seat::new(view, None), outcome);
        self.player
    }
}

struct Seat<'a> {
    view: View<'a>,
    answer: Steer,
    drawing: Option<&'a PendingDrawing>,
}

impl<'a> Seat<'a> {
    #[inline]
    fn new(view: View<'a>, drawing: Option<&'a PendingDrawing>) -> Self {
        Self { view, answer: Steer::STRAIGHT, drawing }
    }
}

impl Host for Seat<'_> {
    #[inline]
    fn view(&self) -> View<'_> {
        self.view
    }

    #[inline]
    fn steer(&mut self, to: Steer) {
        self.answer = to;
    }

    #[inline]
    fn pending_drawing(&self) -> Option<&PendingDrawing> {
        self.drawing
    }
}

impl SnakeInterface for Seat<'_> {}
