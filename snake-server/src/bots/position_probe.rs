//! Shows one bot chosen positions, and collects its answers. No game is played or stored.

use std::{sync::Arc, time::Duration};

use snake_shared::{
    Outcome, Pit, Seed,
    draw::TickDrawing,
    wire::{Start, Steer},
};

use tokio::time::timeout;

use crate::game::{
    AnswerLog, CoreWait, DrawingRecorder, Fault, Inbox, Input, MAX_STRETCH, Pending, Punctuality,
    Seat, SeatStart, SharedSnapshot, Silence, TimedAnswer, Timing, UNMEASURED_FRACTION, now,
};

pub struct PositionProbe {
    seat: Box<dyn Seat>,
    index: usize,
    inbox: Arc<Inbox>,
    start: Start,
    seed: Seed,
    answers: AnswerLog,
    has_left: bool,
    recorder: Arc<DrawingRecorder>,
}

impl PositionProbe {
    /// Seats the bot as snake `id` of the game that `start` describes to a spectator.
    /// `first` is the first position that it will be shown.
    pub async fn start(
        mut seat: Box<dyn Seat>,
        start: Start,
        id: usize,
        seed: Seed,
        first: &Pit,
    ) -> Self {
        let index = id - 1;
        let inbox = Arc::<Inbox>::default();
        if seat.needs_greeting() {
            seat.greet(SeatStart::new(index, &start, seed, inbox.clone()), first).await;
        }
        seat.start(SeatStart::new(index, &start, seed, inbox.clone()));
        Self {
            seat,
            index,
            inbox,
            start,
            seed,
            answers: AnswerLog::default(),
            has_left: false,
            recorder: Arc::default(),
        }
    }

    /// Like [`start`](Self::start), and keeps what the bot draws and prints.
    pub async fn start_with_drawings(
        mut seat: Box<dyn Seat>,
        start: Start,
        id: usize,
        seed: Seed,
        first: &Pit,
    ) -> Self {
        let recorder = Arc::<DrawingRecorder>::default();
        seat.keep_drawings(recorder.clone());
        Self { recorder, ..Self::start(seat, start, id, seed, first).await }
    }

    /// What the bot drew and printed with its answer to `tick`, if drawings are kept.
    pub fn take_drawing(&self, tick: u32) -> TickDrawing {
        self.recorder.take_tick(tick)
    }

    /// Whether the bot will never answer again.
    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// Whether the bot has answered any snapshot, in time or not.
    pub fn has_answered(&self) -> bool {
        self.answers.silence() != Some(Silence::NeverAnswered)
    }

    /// Sends a snapshot, whose answer is due in the time that `start` gave.
    pub fn show(&mut self, pit: &Pit) {
        if pit.snake(self.index + 1).is_alive() && !pit.is_over() {
            self.answers.asked = pit.tick();
        }
        let now = now();
        let due = Timing::headless(self.start.tick_ms).limit().map(|limit| now + limit);
        let snapshot = SharedSnapshot::new(self.start.game, pit, now, due);
        self.seat.show(&snapshot, Punctuality::default());
    }

    /// Sends a snapshot and waits for its answer, for at most `limit` if that is given.
    /// As in a game, time that it spends waiting for a core is not counted.
    pub async fn ask(&mut self, pit: &Pit, limit: Option<Duration>) -> Option<TimedAnswer> {
        let asked = now();
        self.show(pit);
        let Some(limit) = limit else {
            return Some(TimedAnswer { to: self.answer_to(pit).await?, thinking: now() - asked });
        };
        let unmeasured = limit / UNMEASURED_FRACTION;
        if let Ok(answer) = timeout(unmeasured, self.answer_to(pit)).await {
            return Some(TimedAnswer { to: answer?, thinking: now() - asked });
        }
        self.seat.start_measuring_core_wait();
        // The measured time starts now, so a host that was itself held up costs the bot nothing.
        let measured_from = now();
        let mut wait = limit - unmeasured;
        while !wait.is_zero() {
            let answer = timeout(wait, self.answer_to(pit)).await;
            let waited = match self.seat.core_wait(limit - unmeasured) {
                CoreWait::Measured(waited) => waited.min(limit * (MAX_STRETCH - 1)),
                CoreWait::Likely => Duration::ZERO,
            };
            let thinking = unmeasured + (now() - measured_from).saturating_sub(waited);
            if let Ok(answer) = answer {
                return Some(TimedAnswer { to: answer?, thinking });
            }
            wait = limit.saturating_sub(thinking);
        }
        None
    }

    /// Ends the game as any other ends, with a last snapshot and `end`: from `pit`, every snake
    /// goes straight on. Says what went wrong with the bot, if anything.
    pub fn end(mut self, pit: &Pit) -> Option<Fault> {
        let mut pit = pit.clone();
        let directions: Vec<_> = pit.snakes().map(|snake| snake.heading()).collect();
        while !pit.is_over() {
            pit.step(&directions);
        }
        self.show(&pit);
        let fault = self.seat.fault(self.answers.silence());
        let names = self.start.snakes.into_iter().map(|snake| snake.name).collect();
        self.seat.end(&pit, &Outcome::of(self.start.game, self.seed, &pit, names));
        fault
    }

    async fn answer_to(&mut self, pit: &Pit) -> Option<Steer> {
        let mut pending = Pending::default();
        let mut answer = None;
        while answer.is_none() && !self.has_left {
            self.inbox.wait(Some(1 << self.index)).await;
            self.inbox.take(&mut pending);
            for (_, input, _) in pending.inputs.drain(..) {
                match input {
                    Input::Answer { tick, to } => {
                        self.answers.note_answer(tick, pit.tick());
                        answer = answer.or((tick == pit.tick()).then_some(to));
                    }
                    Input::Resumed => self.show(pit),
                    Input::Left => self.has_left = true,
                    Input::Press(_) | Input::Dropped => {}
                }
            }
        }
        answer
    }
}
