//! A seat steered by a [`Player`] that runs inside the server, as the built-in bots do.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::BoxFuture;
use parking_lot::{Mutex, MutexGuard};
use snake_bot::Strategy;
use snake_client::{Player, in_process::InProcessPlayer};
use snake_shared::{Outcome, Pit, wire::Steer};
use tokio::sync::oneshot;

use super::launcher::Launcher;
use crate::game::{
    Author, DrawingRecorder, Fault, Inbox, Input, Punctuality, Seat, SeatStart, SharedSnapshot,
    Silence, TimedAnswer,
};

type BoxedPlayer = Box<dyn Player + Send>;

impl Launcher for Strategy {
    fn seat(&mut self) -> Box<dyn Seat> {
        Box::new(InProcessSeat::built_in(*self, true))
    }
}

/// In a headless game of nothing but built-in bots, the player thinks inline. Otherwise it thinks
/// on a blocking thread, and skips to the newest tick if it falls behind.
pub struct InProcessSeat {
    can_think_inline: bool,
    is_built_in: bool,
    index: usize,
    recorder: Option<Arc<DrawingRecorder>>,
    mode: Mode,
}

enum Mode {
    NotStarted(Option<BoxedPlayer>),
    Inline { runner: Box<PlayerRunner>, limit: Option<Duration> },
    Threaded(Arc<Mutex<WorkSlot>>),
}

/// Calls the player, and contains its panics.
struct PlayerRunner {
    /// `None` once it has panicked or finished.
    player: Option<InProcessPlayer<BoxedPlayer>>,
    inbox: Arc<Inbox>,
    index: usize,
    recorder: Option<Arc<DrawingRecorder>>,
    panicked_at: Option<u32>,
    /// Whether the player gives up at the deadline, as one that waits for the network does.
    gives_up: bool,
}

/// The work that is waiting for a player on a blocking thread.
struct WorkSlot {
    /// `None` while a thread is using it.
    runner: Option<PlayerRunner>,
    /// The first position. The sender is dropped once the player has been shown it.
    greeting: Option<(Pit, oneshot::Sender<()>)>,
    snapshot: Option<Arc<SharedSnapshot<'static>>>,
    end: Option<(Pit, Outcome)>,
}

impl InProcessSeat {
    /// `can_think_inline` must be false for a player that waits for anything, such as the network.
    pub fn new(player: BoxedPlayer, can_think_inline: bool) -> Self {
        Self {
            can_think_inline,
            is_built_in: false,
            index: 0,
            recorder: None,
            mode: Mode::NotStarted(Some(player)),
        }
    }

    /// The seat of a built-in bot, whose drawings anyone may see.
    pub fn built_in(bot: Strategy, can_think_inline: bool) -> Self {
        Self { is_built_in: true, ..Self::new(bot.player(), can_think_inline) }
    }
}

impl Seat for InProcessSeat {
    fn can_think_inline(&self) -> bool {
        self.can_think_inline
    }

    fn author(&self) -> Option<Author> {
        self.is_built_in.then_some(Author::BuiltIn)
    }

    fn keep_drawings(&mut self, recorder: Arc<DrawingRecorder>) {
        self.recorder = Some(recorder);
    }

    fn greet(&mut self, start: SeatStart, pit: &Pit) -> BoxFuture<'static, ()> {
        self.start(start);
        let (sender, greeted) = oneshot::channel();
        if let Mode::Threaded(slot) = &self.mode {
            submit(slot, |slot| slot.greeting = Some((pit.clone(), sender)));
        }
        Box::pin(async { _ = greeted.await })
    }

    fn start(&mut self, SeatStart { index, mut message, inbox, inline }: SeatStart) {
        let Mode::NotStarted(player) = &mut self.mode else { return };
        let limit = (message.tick_ms > 0).then(|| Duration::from_millis(message.tick_ms.into()));
        let recorder = self.recorder.take();
        message.drawings = recorder.is_some();
        let player = player.take().map(|player| InProcessPlayer::new(player, message));
        let gives_up = !self.can_think_inline;
        let runner = PlayerRunner { player, inbox, index, recorder, panicked_at: None, gives_up };
        self.index = index;
        self.mode = if inline {
            Mode::Inline { runner: Box::new(runner), limit }
        } else {
            let slot = WorkSlot { runner: Some(runner), greeting: None, snapshot: None, end: None };
            Mode::Threaded(Arc::new(Mutex::new(slot)))
        };
    }

    fn show(&mut self, snapshot: &SharedSnapshot<'_>, _: Punctuality) -> Option<TimedAnswer> {
        let pit = snapshot.pit();
        if !pit.snake(self.index + 1).is_alive() || snapshot.is_last() {
            return None;
        }
        match &mut self.mode {
            Mode::NotStarted(_) => None,
            Mode::Inline { runner, limit } => {
                let began = Instant::now();
                let to = runner.think(pit, limit.map(|limit| began + limit))?;
                Some(TimedAnswer { to, thinking: began.elapsed() })
            }
            Mode::Threaded(slot) => {
                submit(slot, |slot| slot.snapshot = Some(snapshot.to_shared()));
                None
            }
        }
    }

    fn fault(&mut self, _: Option<Silence>) -> Option<Fault> {
        let tick = match &self.mode {
            Mode::NotStarted(_) => None,
            Mode::Inline { runner, .. } => runner.panicked_at,
            Mode::Threaded(slot) => slot.lock().runner.as_ref()?.panicked_at,
        }?;
        Some(Fault { reason: format!("panicked at tick {tick}"), log: Vec::new() })
    }

    fn end(&mut self, pit: &Pit, outcome: &Outcome) {
        match &mut self.mode {
            Mode::NotStarted(_) => {}
            Mode::Inline { runner, .. } => runner.finish(pit, outcome),
            Mode::Threaded(slot) => submit(slot, |slot| {
                slot.snapshot = None;
                slot.end = Some((pit.clone(), outcome.clone()));
            }),
        }
    }
}

/// Puts work in the slot, and starts a thread on it unless one is already running.
fn submit(shared: &Arc<Mutex<WorkSlot>>, add_work: impl FnOnce(&mut WorkSlot)) {
    let mut slot = shared.lock();
    add_work(&mut slot);
    let Some(mut runner) = slot.runner.take() else { return };
    drop(slot);
    let shared = shared.clone();
    tokio::task::spawn_blocking(move || {
        let mut slot = shared.lock();
        if let Some((pit, _sender)) = slot.greeting.take() {
            MutexGuard::unlocked(&mut slot, || runner.greet(&pit));
        }
        while let Some(snapshot) = slot.snapshot.take() {
            let (pit, due) = (snapshot.pit(), snapshot.due());
            let answer = MutexGuard::unlocked(&mut slot, || runner.think(pit, due));
            let is_overdue = due.is_some_and(|due| due < Instant::now());
            match answer {
                // It gave up waiting, so it has no answer. Its snake goes straight on anyway.
                Some(Steer::STRAIGHT) if runner.gives_up && is_overdue => {}
                Some(to) => runner.inbox.send(runner.index, Input::Answer { tick: pit.tick(), to }),
                None => runner.inbox.send(runner.index, Input::Left),
            }
        }
        if let Some((pit, outcome)) = slot.end.take() {
            MutexGuard::unlocked(&mut slot, || runner.finish(&pit, &outcome));
        }
        slot.runner = Some(runner);
    });
}

impl PlayerRunner {
    fn greet(&mut self, pit: &Pit) {
        self.call(pit, |player| player.begin(pit));
    }

    #[inline]
    fn think(&mut self, pit: &Pit, due: Option<Instant>) -> Option<Steer> {
        let answer = self.call(pit, |player| player.answer(pit, due));
        if let (Some(recorder), Some(player)) = (&self.recorder, &mut self.player) {
            recorder.draw(pit.tick(), &player.take_drawing());
        }
        answer
    }

    #[inline]
    fn call<T>(
        &mut self,
        pit: &Pit,
        call: impl FnOnce(&mut InProcessPlayer<BoxedPlayer>) -> T,
    ) -> Option<T> {
        let player = self.player.as_mut()?;
        let answer = catch_unwind(AssertUnwindSafe(|| call(player))).ok();
        if answer.is_none() {
            self.player = None;
            self.panicked_at = Some(pit.tick());
            self.inbox.send(self.index, Input::Left);
        }
        answer
    }

    fn finish(&mut self, pit: &Pit, outcome: &Outcome) {
        if let Some(player) = self.player.take() {
            _ = catch_unwind(AssertUnwindSafe(|| player.finish(pit, outcome)));
        }
    }
}
