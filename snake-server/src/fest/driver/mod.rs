//! Runs a fest on an arena: one task that owns the [`Book`], and the jobs that it sends out.
//!
//! Whatever counts is stored first, then entered in the book, and only then told to anyone. So a
//! fest that is killed at any moment is worked out again exactly as it was last seen.

mod controls;
mod entries;
mod field;
mod heats;
mod ledger;
mod opening;
mod qualifying;
mod showing;

use std::collections::{BTreeMap, VecDeque};
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

pub use self::opening::{Mode, OpenError, Programme};
use self::{
    field::Field,
    heats::{Call, HeatKey},
    ledger::Unsaved,
    qualifying::Exams,
    showing::Forecasts,
};
use super::book::Book;
use super::bracket::Who;
use super::handle::Request;
use super::view::View;
use crate::bots::Bot;
use crate::game::{Aborted, NamedSeat, UnannouncedGame};
use crate::lobby::Arena;
use crate::store::{ContestId, Store, StoreError};

/// How often a write that failed is tried again.
const RETRY_EVERY: Duration = Duration::from_secs(2);
/// The view is worked out at most this often, unless the host has just changed something.
const SHOW_EVERY: Duration = Duration::from_millis(100);

/// Why a fest cannot go on. All that it has reported is stored.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the fest hit a bug in the server ({0}): the same command goes on from here")]
    Bug(String),
}

/// What a job comes back with.
enum Event {
    Seated(HeatKey, Vec<(Who, Bot)>, Vec<NamedSeat>),
    Ended(HeatKey, Box<Result<UnannouncedGame, Aborted>>),
    /// What the entrant failed.
    Examined(Who, Vec<String>),
}

pub struct Driver {
    programme: Programme,
    store: Store,
    contest: ContestId,
    book: Book,
    field: Field,
    exams: Exams,
    /// The heats that have been started and are not over.
    calls: BTreeMap<HeatKey, Call>,
    unsaved: VecDeque<Unsaved>,
    /// Why the fest was paused.
    paused: Option<String>,
    /// What the store failed with, and when to try again.
    stalled: Option<(StoreError, Instant)>,
    cores: usize,
    jobs: JoinSet<Event>,
    retiring: JoinSet<()>,
    forecasts: Forecasts,
    inbox: mpsc::Receiver<Request>,
    publisher: watch::Sender<Arc<View>>,
}

impl Driver {
    /// Runs the fest until the arena closes. It goes on answering its handle once the fest is over.
    pub async fn run(mut self, arena: Arc<Arena>) -> Result<(), Halt> {
        let outcome = tokio::select! {
            biased;
            () = arena.closing() => Ok(()),
            halt = self.drive(&arena) => Err(halt),
        };
        self.jobs.shutdown().await;
        self.retiring.join_all().await;
        outcome
    }

    async fn drive(&mut self, arena: &Arena) -> Halt {
        let (mut show_at, mut shown_at) = (Some(Instant::now()), Instant::now());
        loop {
            if let Err(halt) = self.advance().await {
                return halt;
            }
            if show_at.is_some_and(|at| at <= Instant::now()) || self.is_over() {
                self.publish();
                (show_at, shown_at) = (None, Instant::now());
            }
            let (began, held) = (Instant::now(), self.is_held());
            let alarm = [show_at, self.next_alarm()].into_iter().flatten().min();
            let (mut request, mut event, mut changed) = (None, None, true);
            tokio::select! {
                biased;
                Some(asked) = self.inbox.recv() => request = Some(asked),
                Some(done) = self.jobs.join_next() => event = Some(done),
                Some(_) = self.retiring.join_next() => changed = false,
                () = self.field.registry.status_changed() => {}
                () = ring(alarm) => {}
            }
            if !held {
                self.run_down_graces(began.elapsed());
            }
            let handled = match (request, event) {
                (Some(request), _) => {
                    changed = false;
                    self.answer(request).await
                }
                (_, Some(Ok(event))) => self.hear(event, arena),
                (_, Some(Err(panic))) => Err(Halt::Bug(panic.to_string())),
                (None, None) => Ok(()),
            };
            if let Err(halt) = handled {
                return halt;
            }
            if changed {
                show_at.get_or_insert(shown_at + SHOW_EVERY);
            }
        }
    }

    /// Does all that can be done now. A store that may recover only holds things up.
    async fn advance(&mut self) -> Result<(), Halt> {
        if self.stalled.as_ref().is_some_and(|(_, retry)| Instant::now() < *retry) {
            return Ok(());
        }
        self.stalled = None;
        match self.step().await {
            Err(error) if error.is_temporary() => {
                self.stalled = Some((error, Instant::now() + RETRY_EVERY));
                Ok(())
            }
            done => Ok(done?),
        }
    }

    async fn step(&mut self) -> Result<(), StoreError> {
        self.flush().await?;
        loop {
            self.close_finished_heats();
            if self.paused.is_some() {
                return Ok(());
            }
            self.start_exams().await?;
            if self.programme.mode != Mode::Hosted {
                self.drop_unqualified().await?;
                self.call_every_heat();
            }
            if !self.start_games().await? {
                return Ok(());
            }
        }
    }

    async fn answer(&mut self, request: Request) -> Result<(), Halt> {
        match request {
            Request::Command(command, reply) => {
                let done = self.obey(command).await;
                self.advance().await?;
                self.publish();
                _ = reply.send(done);
            }
            Request::Host(reply) => _ = reply.send(self.host_view()),
            Request::Entrant(token, reply) => _ = reply.send(self.entrant_view(token)),
        }
        Ok(())
    }

    fn hear(&mut self, event: Event, arena: &Arena) -> Result<(), Halt> {
        match event {
            Event::Seated(key, bots, contenders) => self.stage(key, bots, contenders, arena)?,
            Event::Ended(key, played) => match *played {
                Ok(played) => self.unsaved.push_back(Unsaved::Game(key, Box::new(played))),
                Err(why) => self.abandon(key, why)?,
            },
            Event::Examined(who, failures) => self.unsaved.push_back(Unsaved::Exam(who, failures)),
        }
        Ok(())
    }

    fn is_held(&self) -> bool {
        self.paused.is_some() || self.stalled.is_some()
    }

    fn is_over(&self) -> bool {
        self.calls.is_empty() && self.book.is_over()
    }

    /// When to look again although nothing is heard: to retry, or to count a grace period down.
    fn next_alarm(&self) -> Option<Instant> {
        if self.is_held() {
            return self.stalled.as_ref().map(|(_, retry)| *retry);
        }
        let graces = self.calls.values().filter_map(|call| call.grace).chain(self.exams.grace);
        let left = graces.map(|grace| grace.left).filter(|left| !left.is_zero()).min()?;
        Some(Instant::now() + left.min(Duration::from_secs(1)))
    }

    fn run_down_graces(&mut self, passed: Duration) {
        let calls = self.calls.values_mut().map(|call| &mut call.grace);
        for grace in calls.chain([&mut self.exams.grace]).flatten() {
            grace.left = grace.left.saturating_sub(passed);
            grace.waited += passed;
        }
    }
}

/// A wait for missing entrants. Its clock stops while the fest is paused.
#[derive(Clone, Copy, Debug)]
struct Grace {
    left: Duration,
    waited: Duration,
}

impl Grace {
    fn of(seconds: u32) -> Self {
        Self { left: Duration::from_secs(seconds.into()), waited: Duration::ZERO }
    }
}

async fn ring(alarm: Option<Instant>) {
    match alarm {
        Some(at) => sleep_until(at).await,
        None => pending().await,
    }
}
