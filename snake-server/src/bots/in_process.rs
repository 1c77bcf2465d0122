//! A seat steered by a [`Player`] that runs inside the server.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, MutexGuard};
use snake_client::{Player, in_process::InProcessPlayer};
use snake_shared::{Outcome, Pit, wire::Steer};

use crate::game::{Fault, Hand, Input, Presence, Reply, Seat, SeatStart, SharedSnapshot};

type Bot = Box<dyn Player + Send>;

/// In a headless game of nothing but built-in bots, the player thinks inline. Otherwise it thinks
/// on a blocking thread, off the tick's path, and is next handed the newest tick.
pub struct InProcessSeat {
    /// Until the game starts.
    player: Option<Bot>,
    only_computes: bool,
    id: usize,
    mind: Mind,
}

enum Mind {
    Unseated,
    Inline { brain: Box<Brain>, limit: Option<Duration> },
    Threaded(Arc<Mutex<Study>>),
}

struct Brain {
    /// `None` once it has panicked or finished.
    player: Option<InProcessPlayer<Bot>>,
    hand: Hand,
    panicked_at: Option<u32>,
    /// Whether it waits on something, and does not only compute.
    waits: bool,
}

/// What is waiting for a player on a blocking thread.
struct Study {
    /// `None` while a thread has it.
    brain: Option<Brain>,
    newest: Option<Arc<SharedSnapshot<'static>>>,
    end: Option<(Pit, Outcome)>,
}

impl InProcessSeat {
    /// `only_computes` is false for a player that waits on anything, such as the network.
    pub fn new(player: Bot, only_computes: bool) -> Self {
        Self { player: Some(player), only_computes, id: 0, mind: Mind::Unseated }
    }
}

impl Seat for InProcessSeat {
    fn can_think_inline(&self) -> bool {
        self.only_computes
    }

    fn sit(&mut self, SeatStart { start, hand, inline }: SeatStart) {
        self.id = start.you.unwrap_or_default();
        let limit = (start.tick_ms > 0).then(|| Duration::from_millis(start.tick_ms.into()));
        let brain = Brain {
            player: self.player.take().map(|player| InProcessPlayer::new(player, start)),
            hand,
            panicked_at: None,
            waits: !self.only_computes,
        };
        self.mind = if inline {
            Mind::Inline { brain: Box::new(brain), limit }
        } else {
            Mind::Threaded(Arc::new(Mutex::new(Study {
                brain: Some(brain),
                newest: None,
                end: None,
            })))
        };
    }

    fn show(&mut self, scene: &SharedSnapshot<'_>) -> Option<Reply> {
        let pit = scene.pit();
        if !pit.snake(self.id).is_alive() || pit.is_over() {
            return None;
        }
        match &mut self.mind {
            Mind::Unseated => None,
            // Inline players take turns, so each has a clock of its own.
            Mind::Inline { brain, limit } => {
                let began = Instant::now();
                let to = brain.think(pit, limit.map(|limit| began + limit))?;
                let thought = began.elapsed();
                limit.is_none_or(|limit| thought <= limit).then_some(Reply { to, thought })
            }
            Mind::Threaded(study) => {
                hand_in(study, |study| study.newest = Some(scene.keep()));
                None
            }
        }
    }

    fn trouble(&mut self) -> Option<Fault> {
        let tick = match &self.mind {
            Mind::Unseated => None,
            Mind::Inline { brain, .. } => brain.panicked_at,
            Mind::Threaded(study) => study.lock().brain.as_ref()?.panicked_at,
        }?;
        Some(Fault { fault: format!("panicked at tick {tick}"), log: Vec::new() })
    }

    fn end(&mut self, pit: &Pit, outcome: &Outcome) {
        match &mut self.mind {
            Mind::Unseated => {}
            Mind::Inline { brain, .. } => brain.finish(pit, outcome),
            Mind::Threaded(study) => {
                hand_in(study, |study| {
                    (study.newest, study.end) = (None, Some((pit.clone(), outcome.clone())))
                });
            }
        }
    }
}

/// Leaves work in the study, and starts a thread on it unless one is there already.
fn hand_in(shared: &Arc<Mutex<Study>>, leave: impl FnOnce(&mut Study)) {
    let mut study = shared.lock();
    leave(&mut study);
    let Some(mut brain) = study.brain.take() else { return };
    drop(study);
    let shared = shared.clone();
    tokio::task::spawn_blocking(move || {
        let mut study = shared.lock();
        while let Some(scene) = study.newest.take() {
            let answer = MutexGuard::unlocked(&mut study, || brain.think(scene.pit(), scene.due()));
            let overdue = scene.due().is_some_and(|due| due < Instant::now());
            match answer {
                // It gave up waiting. Its snake goes straight on anyway, and the turn counts as late.
                Some(Steer::STRAIGHT) if brain.waits && overdue => {}
                Some(to) => brain.hand.send(Input::Answer { tick: scene.pit().tick(), to }),
                None => brain.hand.send(Input::Presence(Presence::Gone)),
            }
        }
        if let Some((pit, outcome)) = study.end.take() {
            MutexGuard::unlocked(&mut study, || brain.finish(&pit, &outcome));
        }
        study.brain = Some(brain);
    });
}

impl Brain {
    #[inline]
    fn think(&mut self, pit: &Pit, due: Option<Instant>) -> Option<Steer> {
        let player = self.player.as_mut()?;
        let answer = catch_unwind(AssertUnwindSafe(|| player.answer(pit, due))).ok();
        if answer.is_none() {
            (self.player, self.panicked_at) = (None, Some(pit.tick()));
            self.hand.send(Input::Presence(Presence::Gone));
        }
        answer
    }

    fn finish(&mut self, pit: &Pit, outcome: &Outcome) {
        if let Some(player) = self.player.take() {
            _ = catch_unwind(AssertUnwindSafe(|| player.finish(pit, outcome)));
        }
    }
}
