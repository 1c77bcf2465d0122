//! What the tick loop needs of whatever steers a snake.

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use snake_shared::{
    Outcome, Pit, Seed,
    wire::{Start, Steer},
};

use super::{Author, CoreWait, DrawingRecorder, Inbox, Punctuality, SharedSnapshot, Silence};

/// Steers one snake for one game. The tick loop calls these methods, so none may wait.
pub trait Seat: Send {
    fn is_human(&self) -> bool {
        false
    }

    /// Whether its player only computes, and so can think inside [`show`](Self::show).
    fn can_think_inline(&self) -> bool {
        false
    }

    /// Whose drawings these are. `None` is the entrant that has the seat's name.
    fn author(&self) -> Option<Author> {
        None
    }

    /// Asks for what the player draws and prints. It is called before the game starts, or never.
    fn keep_drawings(&mut self, _recorder: Arc<DrawingRecorder>) {}

    /// Whether [`greet`](Self::greet) must be called, and awaited, before any clock runs.
    fn needs_greeting(&self) -> bool {
        false
    }

    /// Shows the first position to a player that gets time of its own for that. The future ends
    /// within that time. [`start`](Self::start) is still called afterwards.
    fn greet(&mut self, _start: SeatStart, _pit: &Pit) -> BoxFuture<'static, ()> {
        Box::pin(async {})
    }

    fn start(&mut self, start: SeatStart);

    /// Shows a tick, with the referee's count of this seat's answers so far. A seat that thinks
    /// inline returns its answer. Any other sends it to the inbox.
    fn show(&mut self, snapshot: &SharedSnapshot<'_>, _: Punctuality) -> Option<TimedAnswer>;

    /// In lockstep, the player is taking a while over this tick, so [`core_wait`](Self::core_wait)
    /// may soon be asked.
    fn start_measuring_core_wait(&mut self) {}

    /// How long the host has kept the player waiting for a core since then. It is asked when the
    /// player's time runs out. `limit` is the time that it had from the start of the measurement.
    fn core_wait(&mut self, _limit: Duration) -> CoreWait {
        CoreWait::Measured(Duration::ZERO)
    }

    /// The game's clock has stopped, or is about to start again.
    fn set_paused(&mut self, _paused: bool) {}

    /// The game does not count, though it will still be shown to its end.
    fn void(&mut self, _reason: &'static str) {}

    /// What went wrong with the player, if anything. It is asked once, after the last tick, and is
    /// told whether the referee had stopped getting the player's answers.
    fn fault(&mut self, silence: Option<Silence>) -> Option<Fault>;

    /// The game is over, and has been stored if it is going to be.
    fn end(&mut self, pit: &Pit, outcome: &Outcome);
}

/// What a seat is given when its game starts.
#[derive(Debug)]
pub struct SeatStart {
    /// The seat's index, which is one less than its snake's id.
    pub index: usize,
    pub message: Start,
    pub inbox: Arc<Inbox>,
    /// Whether to think inline, as every seat does in a headless game where all can.
    pub inline: bool,
}

impl SeatStart {
    /// `message` is the `start` that a spectator of the game gets.
    pub fn new(index: usize, message: &Start, seed: Seed, inbox: Arc<Inbox>) -> Self {
        let id = index + 1;
        let message = Start { you: Some(id), bot_seed: seed.bot_seed(id), ..message.clone() };
        Self { index, message, inbox, inline: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TimedAnswer {
    pub to: Steer,
    pub thinking: Duration,
}

/// How a player failed in a game.
#[derive(Clone, Debug, Default)]
pub struct Fault {
    /// A few words for the result, which everyone sees, such as "exited with status 1 at tick 12".
    pub reason: String,
    /// The player's last output, for its author.
    pub log: Vec<String>,
}

/// A seat, and the name of its snake.
pub struct NamedSeat {
    /// It must pass [`snake_shared::names::check`]. A name that repeats in a game gets a suffix.
    pub name: String,
    pub seat: Box<dyn Seat>,
}

impl NamedSeat {
    pub fn new(name: impl Into<String>, seat: impl Seat + 'static) -> Self {
        Self { name: name.into(), seat: Box::new(seat) }
    }
}
