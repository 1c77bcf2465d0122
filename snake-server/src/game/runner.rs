//! Takes a game from its setup, through the tick loop, to its result.

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures_util::{FutureExt, future::join_all};
use snake_shared::{
    Game, GameId, Outcome, Pit, Rules, RulesError, Seed, names,
    replay::{Playback, Recorder},
    wire::{Pace, Start},
};
use tracing::Instrument;

use super::{
    Aborted, Clock, FinishedGame, GameControl, GameDrawings, LiveGame, NamedSeat, Referee, Seat,
    SeatStart, Silence, TickMetrics, Timing, now,
    tick_loop::{PANIC_REASON, TickLoop},
};

/// With four faults this long and the longest names, a replay's header still fits in 1 KiB.
const MAX_FAULT_BYTES: usize = 100;

/// Everything that defines a game, apart from its players.
#[derive(Clone, Copy, Debug)]
pub struct GameSetup {
    pub id: GameId,
    pub seed: Seed,
    pub rules: Rules,
    pub timing: Timing,
}

/// A game that is set up and not yet started.
pub struct Runner {
    game: Game,
    /// The ticks so far, if the game plays on from a replay.
    earlier_ticks: Option<Recorder>,
    seed: Seed,
    timing: Timing,
    seats: Vec<Box<dyn Seat>>,
    live: Arc<LiveGame>,
    clock: Clock,
    metrics: Option<TickMetrics>,
}

/// A finished game whose players and spectators have not been told yet.
#[must_use = "store it, then announce it"]
pub struct UnannouncedGame {
    pub finished: FinishedGame,
    pit: Pit,
    seats: Vec<Box<dyn Seat>>,
    live: Arc<LiveGame>,
}

impl Runner {
    /// `seats` are in the order of their snakes.
    pub fn new(
        GameSetup { id, seed, rules, timing }: GameSetup,
        seats: Vec<NamedSeat>,
        control: GameControl,
    ) -> Result<Self, RulesError> {
        let game = Game::new(rules, seats.len(), seed)?;
        let (names, seats): (_, Vec<Box<dyn Seat>>) =
            seats.into_iter().map(|named| (named.name, named.seat)).unzip();
        let start = Start::new(id, timing.pace, timing.tick_ms, rules, &made_unique(names));
        let humans = (1..).zip(&seats).filter(|(_, seat)| seat.is_human()).map(|(id, _)| id);
        let live = LiveGame::new(start, humans.collect(), timing.is_solo, control);
        Ok(Self {
            game,
            earlier_ticks: None,
            seed,
            timing,
            seats,
            live,
            clock: Clock::Precise,
            metrics: None,
        })
    }

    /// Plays on from a stored game, in place of a new one.
    pub fn continuing(self, from: &Playback) -> Self {
        let game = Game::from_pit(from.pit().clone(), self.seed);
        Self { game, earlier_ticks: Some(Recorder::continuing(from)), ..self }
    }

    /// Keeps time by `clock`, and reports how well to `metrics`.
    pub fn timed(self, clock: Clock, metrics: TickMetrics) -> Self {
        Self { clock, metrics: Some(metrics), ..self }
    }

    pub fn live(&self) -> Arc<LiveGame> {
        self.live.clone()
    }

    /// Whether [`play`](Self::play) will compute the whole game without ever yielding its thread.
    pub fn is_inline(&self) -> bool {
        self.timing.is_headless() && self.seats.iter().all(|seat| seat.can_think_inline())
    }

    /// Plays the game to its end. A panic ends this game only, and its players are told.
    pub async fn play(mut self) -> Result<UnannouncedGame, Aborted> {
        if self.seats.iter().any(|seat| seat.needs_greeting()) {
            self.greet().await;
        }
        if self.timing.pace != Pace::Fixed {
            self.clock = Clock::Runtime;
            return self.play_on_this_thread().await;
        }
        let clock = self.clock;
        let playing = AssertUnwindSafe(self.play_on_this_thread().in_current_span()).catch_unwind();
        Box::pin(clock.run(playing)).await.unwrap_or(Err(Aborted::Panicked))
    }

    async fn greet(&mut self) {
        let inbox = &self.live.control().inbox;
        let seats = self.seats.iter_mut().enumerate().filter(|(_, seat)| seat.needs_greeting());
        let greetings = join_all(seats.map(|(index, seat)| {
            let start = SeatStart::new(index, self.live.start(), self.seed, inbox.clone());
            seat.greet(start, self.game.pit())
        }));
        tokio::select! {
            _ = greetings => {}
            () = inbox.stop_requested() => {}
        }
    }

    async fn play_on_this_thread(self) -> Result<UnannouncedGame, Aborted> {
        let inline = self.is_inline();
        let Self { game, earlier_ticks, seed, timing, mut seats, live, clock, metrics } = self;
        let began = now();
        let humans = seats.iter().map(|seat| seat.is_human());
        let first_tick = game.pit().tick();
        let mut referee = Referee::new(game, timing, humans, began);
        if let Some(recorder) = earlier_ticks {
            referee.set_recorder(recorder);
        }
        let ticking = async {
            for (index, seat) in seats.iter_mut().enumerate() {
                let start = SeatStart::new(index, live.start(), seed, live.control().inbox.clone());
                seat.start(SeatStart { inline, ..start });
            }
            let tick_loop = TickLoop {
                inline_answers: Vec::with_capacity(seats.len()),
                referee: &mut referee,
                seats: &mut seats,
                live: &live,
                clock,
                metrics: metrics.filter(|_| !inline),
                inline,
            };
            tick_loop.run(began).await
        };
        let result = AssertUnwindSafe(ticking).catch_unwind().await;

        let (pit, recorder, records) = referee.finish();
        let names = live.start().snakes.iter().map(|snake| snake.name.clone()).collect();
        let mut outcome = Outcome::of(live.start().game, seed, &pit, names);
        if let Err(reason) = result.unwrap_or(Err(Aborted::Panicked)) {
            if reason == Aborted::Panicked {
                for placing in &mut outcome.results {
                    placing.fault = Some(format!("{reason}, and does not count"));
                }
                seats.iter_mut().for_each(|seat| seat.void(PANIC_REASON));
                live.void(PANIC_REASON);
                announce(&mut seats, &live, &pit, &outcome);
            }
            return Err(reason);
        }
        let mut reports = Vec::with_capacity(seats.len());
        for (index, (answers, mut report)) in records.enumerate() {
            let placing = &mut outcome.results[index];
            placing.late = answers.punctuality.late;
            let overload = answers.overload_fault();
            let is_explained =
                |it: &Silence| overload.is_some() && matches!(it, Silence::FellBehind { .. });
            let was_asked = placing.death.is_none_or(|death| death.tick > first_tick);
            let silence = answers.silence().filter(|silence| was_asked && !is_explained(silence));
            placing.fault = overload;
            if let Some(fault) = seats[index].fault(silence) {
                placing.fault = Some(shortened(&fault.reason));
                report.log = fault.log;
            }
            reports.push(report);
        }
        let replay = recorder.finish(timing.pace, timing.tick_ms, &outcome);
        let drawings = GameDrawings { game: outcome.game, seed, snakes: Vec::new() };
        let finished = FinishedGame { outcome, replay, seats: reports, drawings };
        Ok(UnannouncedGame { finished, pit, seats, live })
    }
}

impl UnannouncedGame {
    /// Sends `end` to everyone.
    pub fn announce(mut self) -> FinishedGame {
        announce(&mut self.seats, &self.live, &self.pit, &self.finished.outcome);
        self.finished
    }
}

fn announce(seats: &mut [Box<dyn Seat>], live: &LiveGame, pit: &Pit, outcome: &Outcome) {
    seats.iter_mut().for_each(|seat| seat.end(pit, outcome));
    live.end(outcome);
}

/// Gives each repeat of a name a suffix. A suffix never takes a name that a later seat has.
fn made_unique(mut names: Vec<String>) -> Vec<String> {
    for index in 1..names.len() {
        if names[..index].contains(&names[index]) {
            names[index] = names::unique(&names[index], |name| names.iter().any(|it| it == name));
        }
    }
    names
}

fn shortened(reason: &str) -> String {
    let mut reason = names::printable(reason);
    while reason.len() > MAX_FAULT_BYTES {
        reason.pop();
    }
    reason
}
