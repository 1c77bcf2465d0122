//! Takes a game from its setup to its result, live or headless.

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures_util::FutureExt;
use snake_shared::{
    Game, GameId, Outcome, Pit, Rules, RulesError, Seed, names,
    wire::{Pace, Start},
};
use tracing::Instrument;

use super::{
    Clock, FinishedGame, LiveGame, NamedSeat, Referee, TickMetrics, Timing, inbox::Desk, now,
    tick_loop::Table,
};

/// With four of these and the longest names, a replay's header still fits in 1 KiB.
const MAX_FAULT_BYTES: usize = 100;

/// Everything that makes a game.
pub struct Setup {
    pub id: GameId,
    pub seed: Seed,
    pub rules: Rules,
    pub timing: Timing,
    /// In the order of their snakes. Names must pass [`names::check`]; repeats get a suffix.
    pub contenders: Vec<NamedSeat>,
}

/// A game that stopped with no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Abandoned {
    #[error("the game was called off")]
    CalledOff,
    #[error("the game hit a bug in the server")]
    Panicked,
}

/// A game that is set up and not yet started.
pub struct Runner {
    game: Game,
    seed: Seed,
    timing: Timing,
    table: Table,
    clock: Clock,
    meter: Option<TickMetrics>,
}

/// A finished game whose players and spectators have not been told yet.
#[must_use = "store it, then announce it"]
pub struct Played {
    pub finished: FinishedGame,
    pit: Pit,
    table: Table,
}

impl Runner {
    pub fn new(Setup { id, seed, rules, timing, contenders }: Setup) -> Result<Self, RulesError> {
        let game = Game::new(rules, contenders.len(), seed)?;
        let wanted: Vec<_> = contenders.iter().map(|contender| &contender.name).collect();
        let mut given: Vec<String> = Vec::new();
        for name in &wanted {
            // A suffix must not take a name that a later seat has asked for.
            let taken = |other: &str| {
                given.iter().any(|n| n == other)
                    || (other != *name && wanted.iter().any(|n| *n == other))
            };
            given.push(names::unique(name, taken));
        }
        let start = Start::new(id, timing.pace, timing.tick_ms, rules, &given);
        let seats = contenders.into_iter().map(|contender| contender.seat).collect();
        let table = Table { seats, live: LiveGame::new(start, Desk::new(timing.pace)) };
        Ok(Self { game, seed, timing, table, clock: Clock::Precise, meter: None })
    }

    /// Keeps time by `clock`, and reports how well to `meter`.
    pub fn timed(self, clock: Clock, meter: TickMetrics) -> Self {
        Self { clock, meter: Some(meter), ..self }
    }

    pub fn live(&self) -> Arc<LiveGame> {
        self.table.live.clone()
    }

    /// Whether [`play`](Self::play) will compute the whole game without ever yielding its thread.
    pub fn is_inline(&self) -> bool {
        self.timing.is_headless() && self.table.seats.iter().all(|seat| seat.can_think_inline())
    }

    /// Plays the game to its end. A panic ends this game only, and its players are told.
    pub async fn play(mut self) -> Result<Played, Abandoned> {
        if self.timing.pace != Pace::Fixed {
            self.clock = Clock::Runtime;
            return self.play_here().await;
        }
        let clock = self.clock;
        let playing = AssertUnwindSafe(self.play_here().in_current_span()).catch_unwind();
        Box::pin(clock.run(playing)).await.unwrap_or(Err(Abandoned::Panicked))
    }

    async fn play_here(self) -> Result<Played, Abandoned> {
        let inline = self.is_inline();
        let Self { game, seed, timing, mut table, clock, meter } = self;
        let (began, humans) = (now(), table.seats.iter().map(|seat| seat.is_human()));
        let mut referee = Referee::new(game, timing, humans, began);
        let ticking = async {
            table.sit(seed, inline);
            table
                .tick_to_the_end(&mut referee, began, clock, meter.filter(|_| !inline), inline)
                .await
        };
        let ended =
            AssertUnwindSafe(ticking).catch_unwind().await.unwrap_or(Err(Abandoned::Panicked));

        let (pit, recorder, reports) = referee.finish();
        let start = table.live.start();
        let names = start.snakes.iter().map(|snake| snake.name.clone()).collect();
        let mut outcome = Outcome::of(start.game, seed, &pit, names);
        if let Err(reason) = ended {
            let fault = format!("{reason}, and does not count");
            outcome.results.iter_mut().for_each(|placing| placing.fault = Some(fault.clone()));
            if reason == Abandoned::Panicked {
                table.end(&pit, &outcome);
            }
            return Err(reason);
        }
        let seats = table.seats.iter_mut().zip(&mut outcome.results).zip(reports);
        let seats = seats.map(|((seat, placing), (late, mut report))| {
            placing.late = late;
            if let Some(trouble) = seat.trouble() {
                (placing.fault, report.log) = (Some(shorten(&trouble.fault)), trouble.log);
            }
            report
        });
        let seats = seats.collect();
        let replay = recorder.finish(timing.pace, timing.tick_ms, &outcome);
        Ok(Played { finished: FinishedGame { outcome, replay, seats }, pit, table })
    }
}

impl Played {
    /// Sends `end` to everyone.
    pub fn announce(mut self) -> FinishedGame {
        self.table.end(&self.pit, &self.finished.outcome);
        self.finished
    }
}

fn shorten(fault: &str) -> String {
    let mut fault = names::printable(fault);
    while fault.len() > MAX_FAULT_BYTES {
        fault.pop();
    }
    fault
}
