use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use snake_shared::{Outcome, wire::Start};
use tokio::sync::watch;

use super::{SharedSnapshot, inbox::Desk};

/// A running game, as spectators and the host reach it.
#[derive(Debug)]
pub struct LiveGame {
    start: Start,
    tick: AtomicU32,
    /// The microseconds that each seat took over its latest answer, or 0.
    thoughts: Vec<AtomicU32>,
    showing: watch::Sender<Showing>,
    pub(super) desk: Arc<Desk>,
}

/// The newest that there is to see. The channel closes once the game is no longer held anywhere.
#[derive(Clone, Debug, Default)]
pub struct Showing {
    pub scene: Option<Arc<SharedSnapshot<'static>>>,
    pub end: Option<Arc<Outcome>>,
}

impl LiveGame {
    pub(super) fn new(start: Start, desk: Arc<Desk>) -> Arc<Self> {
        let thoughts = start.snakes.iter().map(|_| 0.into()).collect();
        Arc::new(Self { start, tick: 0.into(), thoughts, showing: watch::Sender::default(), desk })
    }

    /// The `start` message for a spectator.
    pub fn start(&self) -> &Start {
        &self.start
    }

    pub fn tick(&self) -> u32 {
        self.tick.load(Ordering::Relaxed)
    }

    /// How long each seat took over its latest answer, unless it has given none or thinks inline.
    pub fn thoughts(&self) -> impl Iterator<Item = Option<Duration>> {
        let micros = self.thoughts.iter().map(|micros| micros.load(Ordering::Relaxed));
        micros.map(|micros| (micros > 0).then(|| Duration::from_micros(micros.into())))
    }

    pub(super) fn note_thought(&self, seat: usize, thought: Duration) {
        let micros = thought.as_micros().clamp(1, u32::MAX.into()) as u32;
        self.thoughts[seat].store(micros, Ordering::Relaxed);
    }

    pub fn spectators(&self) -> usize {
        self.showing.receiver_count()
    }

    /// Follows the game from its newest tick.
    pub fn spectate(&self) -> watch::Receiver<Showing> {
        let showing = self.showing.subscribe();
        self.desk.wish(|wishes| wishes.new_spectator = true);
        showing
    }

    /// Stops the game's clock, or starts it again with a fresh countdown.
    pub fn set_paused(&self, paused: bool) {
        self.desk.wish(|wishes| wishes.paused = Some(paused));
    }

    /// Ends the game at once, with every snake going straight on, so that its replay is still a
    /// whole game.
    pub fn cut_short(&self) {
        self.desk.wish(|wishes| wishes.cut_short = true);
    }

    /// Makes the game's loop return with no result, even on a thread of its own.
    pub fn abandon(&self) {
        self.desk.wish(|wishes| wishes.abandon = true);
    }

    /// Copies the scene only if someone is looking, or may yet come for the last one.
    pub(super) fn show(&self, scene: &SharedSnapshot<'_>, last: bool) {
        self.tick.store(scene.pit().tick(), Ordering::Relaxed);
        if last || self.spectators() > 0 {
            let scene = scene.keep();
            self.showing.send_modify(|showing| showing.scene = Some(scene));
        }
    }

    /// Shows the scene to newcomers, unless it is the one that they already find.
    pub(super) fn catch_up(&self, scene: &SharedSnapshot<'_>) {
        let shown = self.showing.borrow().scene.as_ref().map(|shown| shown.pit().tick());
        if shown != Some(scene.pit().tick()) {
            self.show(scene, false);
        }
    }

    pub(super) fn end(&self, outcome: &Outcome) {
        self.showing.send_modify(|showing| showing.end = Some(Arc::new(outcome.clone())));
    }
}
