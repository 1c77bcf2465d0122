use std::time::{Duration, Instant};

use snake_shared::{
    names,
    wire::{Start, Steer},
};

use crate::{
    Canvas, Coordinate, Direction, Error, GameId, Pit, Snake, Turn, canvas::PendingDrawing,
};

/// What each way of running a player provides. It cannot be named outside this crate, which seals
/// [`SnakeInterface`] and lets it grow.
pub trait Host {
    fn view(&self) -> View<'_>;
    fn steer(&mut self, to: Steer);
    /// `None` if a drawing would not be kept.
    fn pending_drawing(&self) -> Option<&PendingDrawing>;
    fn ask_for_game(&mut self) {}
    fn rename(&mut self, _name: &str) {}
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub pit: &'a Pit,
    /// `None` before the first game.
    pub start: Option<&'a Start>,
    pub due: Option<Instant>,
    /// False once the game is known to have ended or the connection has failed for good.
    pub live: bool,
}

impl<'a> View<'a> {
    #[inline]
    fn nth(self, id: usize) -> Option<Snake<'a>> {
        (1..=self.pit.snakes().len()).contains(&id).then(|| self.pit.snake(id))
    }

    #[inline]
    fn own(self) -> Option<Snake<'a>> {
        self.nth(self.start?.you?)
    }
}

/// Everything that a player can see and do. It mirrors the classic Java class of this name.
///
/// Only this library implements it. Until the first game, the board is empty.
pub trait SnakeInterface: Host {
    /// Asks for one game. Call it again once that is over, or as soon as this snake is dead, which
    /// gives up the rest of that game and its result. [`run`](crate::run) calls it for you.
    #[doc(alias = "startGame")]
    fn start_game(&mut self) {
        self.ask_for_game();
    }

    /// Sets the name for later games: 1 to 24 characters, with no control characters.
    #[doc(alias = "setSnakeName")]
    fn set_snake_name(&mut self, name: &str) -> Result<(), Error> {
        self.rename(names::check(name).map_err(Error::bad_name)?);
        Ok(())
    }

    /// Turns to the snake's own left.
    #[doc(alias = "turnLeft")]
    fn turn_left(&mut self) {
        self.turn(Turn::Left);
    }

    /// Turns to the snake's own right.
    #[doc(alias = "turnRight")]
    fn turn_right(&mut self) {
        self.turn(Turn::Right);
    }

    /// Turns left or right, or keeps straight on.
    fn turn(&mut self, turn: Turn) {
        self.steer(Steer::Relative(turn));
    }

    /// Heads in a compass direction. A bot that reverses runs into its own neck.
    fn face(&mut self, direction: Direction) {
        self.steer(Steer::Compass(direction));
    }

    /// Draws on this tick of the replay, as in `snake.draw().mark(apple, Color::Red)`.
    #[inline]
    fn draw(&self) -> Canvas<'_> {
        Canvas { pending: self.pending_drawing(), board_size: self.board_size() }
    }

    /// The apples that this snake has eaten.
    #[doc(alias = "getScore")]
    fn score(&self) -> u32 {
        self.view().own().map_or(0, Snake::score)
    }

    /// Whether this snake can be steered. False once it is out of the game for any reason: it has
    /// died, the game is over, or the connection has failed.
    #[doc(alias = "isPlaying")]
    fn is_playing(&self) -> bool {
        let view = self.view();
        view.live && view.own().is_some_and(Snake::is_alive) && !view.pit.is_over()
    }

    /// This snake's heading. A turn changes it on the next tick.
    #[doc(alias = "getDirection")]
    fn direction(&self) -> Direction {
        self.view().own().map_or(Direction::North, Snake::heading)
    }

    /// This snake's number, from 1. It is 0 for a spectator and before the first game.
    #[doc(alias = "getId")]
    fn id(&self) -> usize {
        self.view().own().map_or(0, Snake::id)
    }

    /// The width and height. The farthest cell is (x − 1, y − 1).
    #[doc(alias = "getBoardSize")]
    fn board_size(&self) -> Coordinate {
        self.pit().size()
    }

    /// This snake's cells, head first. Empty once it is dead.
    #[doc(alias = "getSnake")]
    fn snake(&self) -> Vec<Coordinate> {
        self.nth_snake(self.id())
    }

    /// This snake's first cell, or `None` once it is dead.
    fn head(&self) -> Option<Coordinate> {
        self.view().own()?.head()
    }

    /// Where the apples are.
    #[doc(alias = "getApples")]
    fn apples(&self) -> &[Coordinate] {
        self.pit().apples()
    }

    /// How many snakes the game has, counting this one and the dead.
    #[doc(alias = "getNumberOfSnakes")]
    fn number_of_snakes(&self) -> usize {
        self.pit().snakes().len()
    }

    /// The cells of snake `n`, counting from 1, head first. Empty if it is dead or does not exist.
    #[doc(alias = "getNthSnake")]
    fn nth_snake(&self, n: usize) -> Vec<Coordinate> {
        self.view().nth(n).map(|snake| snake.body().collect()).unwrap_or_default()
    }

    /// The name of snake `n`, counting from 1.
    fn nth_name(&self, n: usize) -> Option<&str> {
        Some(&self.view().start?.snakes.get(n.checked_sub(1)?)?.name)
    }

    /// The whole position, with its rules. Clone it and step it to look ahead.
    fn pit(&self) -> &Pit {
        self.view().pit
    }

    /// How many ticks have been played.
    fn tick(&self) -> u32 {
        self.pit().tick()
    }

    /// The time until this tick's answer is due, or `None` if there is no limit. At tick 0 it
    /// includes the countdown. It leaves out the network's delay, so keep some back.
    fn time_left(&self) -> Option<Duration> {
        self.view().due.map(|due| due.saturating_duration_since(Instant::now()))
    }

    /// The time allowed for each tick, or `None` if there is no limit.
    fn tick_time(&self) -> Option<Duration> {
        let milliseconds = self.view().start?.tick_ms;
        (milliseconds > 0).then(|| Duration::from_millis(milliseconds.into()))
    }

    /// A number for a random bot to seed itself from, so that the same game repeats exactly.
    fn bot_seed(&self) -> u32 {
        self.view().start.map_or(0, |start| start.bot_seed)
    }

    /// The game's id, or `None` before the first.
    fn game(&self) -> Option<GameId> {
        self.view().start.map(|start| start.game)
    }
}
