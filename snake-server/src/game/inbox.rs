//! Where the outside world leaves word for a game's loop. Leaving word never waits.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::Instant,
};

use parking_lot::Mutex;
use snake_shared::wire::Pace;
use tokio::sync::Notify;

use super::{Input, now};

/// Turns from one seat that may wait for the loop. Those beyond it could not all be played anyway.
const TURNS_FROM_A_SEAT: usize = 16;

/// The host's and the spectators' wishes, each of which replaces its like.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wishes {
    pub paused: Option<bool>,
    pub cut_short: bool,
    pub abandon: bool,
    pub new_spectator: bool,
}

#[derive(Debug, Default)]
pub(super) struct Mail {
    /// The seat's index, what it said, and when.
    pub inputs: Vec<(usize, Input, Instant)>,
    pub wishes: Wishes,
}

#[derive(Debug)]
pub(super) struct Desk {
    mail: Mutex<Mail>,
    has_mail: AtomicBool,
    pub bell: Notify,
    /// At fixed pace an answer cannot bring a tick forward, so it need not wake the loop.
    ring_for_answers: bool,
    /// Nor in lockstep, until this many inputs are waiting. Used only with the mail locked.
    awaited: AtomicUsize,
}

impl Desk {
    pub fn new(pace: Pace) -> Arc<Self> {
        let ring_for_answers = pace == Pace::Lockstep;
        Arc::new(Self {
            mail: Mutex::default(),
            has_mail: false.into(),
            bell: Notify::new(),
            ring_for_answers,
            awaited: 0.into(),
        })
    }

    pub fn wish(&self, wish: impl FnOnce(&mut Wishes)) {
        self.leave(false, |mail| wish(&mut mail.wishes));
    }

    /// Lets the loop sleep through answers until `count` have come.
    pub fn await_answers(&self, count: usize) {
        let mail = self.mail.lock();
        self.awaited.store(count, Ordering::Relaxed);
        if self.ring_for_answers && mail.inputs.len() >= count.max(1) {
            self.bell.notify_one();
        }
    }

    /// Swaps the mail for `empty`, which keeps both buffers in use. Returns whether there was any.
    #[inline]
    pub fn collect(&self, empty: &mut Mail) -> bool {
        let any = self.has_mail.load(Ordering::Acquire);
        if any {
            let mut mail = self.mail.lock();
            self.has_mail.store(false, Ordering::Release);
            std::mem::swap(&mut *mail, empty);
        }
        any
    }

    fn leave(&self, is_answer: bool, write: impl FnOnce(&mut Mail)) {
        let mut mail = self.mail.lock();
        write(&mut mail);
        self.has_mail.store(true, Ordering::Release);
        let enough = mail.inputs.len() >= self.awaited.load(Ordering::Relaxed);
        drop(mail);
        if !is_answer || (self.ring_for_answers && enough) {
            self.bell.notify_one();
        }
    }
}

/// The means to steer one snake, and no other.
#[derive(Clone, Debug)]
pub struct Hand {
    pub(super) desk: Arc<Desk>,
    pub(super) seat: usize,
}

impl Hand {
    pub fn send(&self, input: Input) {
        let entry = (self.seat, input, now());
        self.desk.leave(matches!(input, Input::Answer { .. }), |Mail { inputs, .. }| {
            if let Input::Answer { tick: newest, .. } = input {
                // Answers to ticks that have passed must not crowd this one out.
                inputs.retain(|&(seat, input, _)| {
                    seat != self.seat
                        || !matches!(input, Input::Answer { tick, .. } if tick < newest)
                });
            }
            if let Input::Presence(_) = input {
                inputs.retain(|&(seat, input, _)| {
                    seat != self.seat || !matches!(input, Input::Presence(_))
                });
            } else if inputs.iter().filter(|waiting| waiting.0 == self.seat).count()
                >= TURNS_FROM_A_SEAT
            {
                return;
            }
            inputs.push(entry);
        });
    }
}

/// Hears one [`Hand`] where there is no game, as when a bot is asked about a position.
#[derive(Debug)]
pub struct Ear {
    desk: Arc<Desk>,
    mail: Mail,
}

impl Ear {
    pub fn new() -> (Hand, Self) {
        let desk = Desk::new(Pace::Lockstep);
        (Hand { desk: desk.clone(), seat: 0 }, Self { desk, mail: Mail::default() })
    }

    /// The oldest input not yet heard. It is safe to use in `select!`.
    pub async fn next(&mut self) -> Input {
        while self.mail.inputs.is_empty() {
            if !self.desk.collect(&mut self.mail) {
                self.desk.bell.notified().await;
            }
        }
        self.mail.inputs.remove(0).1
    }
}
