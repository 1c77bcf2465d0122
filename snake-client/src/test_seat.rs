//! The supported way to unit-test a [`Player`].

use crate::{Direction, Drawing, GameId, Outcome, Pit, Player, Seed, in_process::InProcessPlayer};

/// Seats a [`Player`] in one game that has no server and no time limit, for a unit test.
///
/// ```
/// use snake_client::{Direction, Pit, Player, Rules, SnakeInterface, TestSeat};
///
/// struct Dizzy;
///
/// impl Player for Dizzy {
///     fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
///         snake.turn_left();
///     }
/// }
///
/// let pit = Pit::from_text(
///     Rules::default(),
///     ". . . . .
///      . . > > A
///      . . . . .
///      . . . . .
///      . . . . .",
/// )?;
/// let mut seat = TestSeat::new(Dizzy, &pit, 1);
/// assert_eq!(seat.ask(&pit), Direction::North);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TestSeat<P> {
    player: InProcessPlayer<P>,
    drawing: Drawing,
}

impl<P: Player> TestSeat<P> {
    /// Seats `player` as snake `id` of the game in `pit`. Its `bot_seed` is 0.
    ///
    /// # Panics
    /// If there is no such snake.
    #[track_caller]
    pub fn new(player: P, pit: &Pit, id: usize) -> Self {
        let player = InProcessPlayer::in_pit(player, pit, pit.snake(id).id(), 0).keeping_drawings();
        Self { player, drawing: Drawing::default() }
    }

    /// Calls `update_state` with `pit`, and returns the direction in which the snake would move. The
    /// first call is preceded by `game_started`.
    ///
    /// # Panics
    /// If `pit` lacks the seat's snake.
    pub fn ask(&mut self, pit: &Pit) -> Direction {
        let direction = self.player.direction(pit, None);
        self.drawing = self.player.take_drawing();
        direction
    }

    /// What the player drew during the last [`ask`](Self::ask).
    pub fn drawing(&self) -> &Drawing {
        &self.drawing
    }

    /// The player, to see what it has remembered.
    pub fn player(&self) -> &P {
        self.player.player()
    }

    /// Calls `game_over` with the results as `pit` stands, and hands the player back.
    pub fn finish(self, pit: &Pit) -> P {
        let names = pit.snakes().map(|snake| format!("snake {}", snake.id())).collect();
        self.player.finish(pit, &Outcome::of(GameId(0), Seed(0), pit, names))
    }
}
