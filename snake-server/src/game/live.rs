//! A running game, as other tasks see it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use snake_shared::{Outcome, wire::Start};
use tokio::sync::watch;

use super::{GameControl, SharedSnapshot};

#[derive(Debug)]
pub struct LiveGame {
    start: Start,
    humans: Vec<usize>,
    is_solo: bool,
    tick: AtomicU32,
    /// The microseconds that each seat took over its latest answer, or 0.
    thinking_micros: Vec<AtomicU32>,
    view: watch::Sender<SpectatorView>,
    control: GameControl,
}

/// The newest snapshot of a game, what has happened to the game, and its outcome once there is one.
#[derive(Clone, Debug, Default)]
pub struct SpectatorView {
    pub snapshot: Option<Arc<SharedSnapshot<'static>>>,
    pub is_paused: bool,
    /// Why the game does not count.
    pub void: Option<&'static str>,
    pub end: Option<Arc<Outcome>>,
}

impl LiveGame {
    pub(super) fn new(
        start: Start,
        humans: Vec<usize>,
        is_solo: bool,
        control: GameControl,
    ) -> Arc<Self> {
        let thinking_micros = start.snakes.iter().map(|_| 0.into()).collect();
        let view = watch::Sender::default();
        Arc::new(Self { start, humans, is_solo, tick: 0.into(), thinking_micros, view, control })
    }

    /// The `start` message for a spectator.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// The ids of the snakes that people steer.
    pub fn humans(&self) -> &[usize] {
        &self.humans
    }

    pub fn is_solo(&self) -> bool {
        self.is_solo
    }

    pub fn is_paused(&self) -> bool {
        self.view.borrow().is_paused
    }

    pub fn tick(&self) -> u32 {
        self.tick.load(Ordering::Relaxed)
    }

    pub fn control(&self) -> &GameControl {
        &self.control
    }

    /// How long each seat took over its latest answer, unless it has given none or thinks inline.
    pub fn thinking_times(&self) -> impl Iterator<Item = Option<Duration>> {
        let micros = self.thinking_micros.iter().map(|micros| micros.load(Ordering::Relaxed));
        micros.map(|micros| (micros > 0).then(|| Duration::from_micros(micros.into())))
    }

    pub(super) fn set_thinking_time(&self, seat: usize, thinking: Duration) {
        let micros = thinking.as_micros().clamp(1, u32::MAX.into()) as u32;
        self.thinking_micros[seat].store(micros, Ordering::Relaxed);
    }

    pub fn spectators(&self) -> usize {
        self.view.receiver_count()
    }

    /// Follows the game from its newest tick. The channel closes once the game has been dropped.
    pub fn spectate(&self) -> watch::Receiver<SpectatorView> {
        let view = self.view.subscribe();
        self.control.inbox.request(|requests| requests.new_spectator = true);
        view
    }

    /// Copies the snapshot only if there are spectators, or if it is the last: one who comes after
    /// that cannot ask the tick loop for it.
    pub(super) fn show(&self, snapshot: &SharedSnapshot<'_>) {
        self.tick.store(snapshot.pit().tick(), Ordering::Relaxed);
        if snapshot.is_last() || self.spectators() > 0 {
            let snapshot = snapshot.to_shared();
            self.view.send_modify(|view| view.snapshot = Some(snapshot));
        }
    }

    pub(super) fn show_unless_shown(&self, snapshot: &SharedSnapshot<'_>) {
        let shown = self.view.borrow().snapshot.as_ref().map(|shown| shown.pit().tick());
        if shown != Some(snapshot.pit().tick()) {
            self.show(snapshot);
        }
    }

    pub(super) fn set_paused(&self, paused: bool) {
        self.view.send_modify(|view| view.is_paused = paused);
    }

    pub(super) fn void(&self, reason: &'static str) {
        self.view.send_modify(|view| view.void = Some(reason));
    }

    pub(super) fn end(&self, outcome: &Outcome) {
        self.view.send_modify(|view| view.end = Some(Arc::new(outcome.clone())));
    }
}
