//! A bot that is a Battlesnake's URL. The translation is in [`snake_bot::battlesnake`].

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use snake_bot::battlesnake::{Endpoint, Remote, Report, Url};
use snake_shared::{Outcome, Pit};
use tokio::{sync::oneshot, task::spawn_blocking, time::timeout};

use super::{
    BotLog, InProcessSeat,
    launcher::{Launcher, Prepared},
};
use crate::game::{Fault, Punctuality, Seat, SeatStart, SharedSnapshot, Silence, TimedAnswer};

/// How long the last game's `/end` may hold up the next game, or the exit.
const END_WAIT: Duration = Duration::from_secs(1);

/// Keeps a Battlesnake's HTTP connection open from game to game.
pub(super) struct BattlesnakeLauncher {
    endpoint: Endpoint,
    log: BotLog,
    /// Closes once the last game's requests are over.
    last_game_done: Option<oneshot::Receiver<()>>,
}

/// The moves of one game that were wrong or dropped.
struct MissedMoves {
    count: u32,
    first_tick: u32,
    first_reason: String,
}

struct BattlesnakeSeat {
    seat: InProcessSeat,
    missed: Arc<Mutex<Option<MissedMoves>>>,
    log: BotLog,
}

impl BattlesnakeLauncher {
    pub fn new(url: Url, log: BotLog) -> Self {
        Self { endpoint: Endpoint::new(url), log, last_game_done: None }
    }
}

impl Launcher for BattlesnakeLauncher {
    /// Checks that it is there, which also opens the connection before any clock is running.
    fn prepare(&mut self) -> BoxFuture<'_, Result<Prepared, String>> {
        Box::pin(async {
            self.stop().await;
            let endpoint = self.endpoint.clone();
            let probed = spawn_blocking(move || endpoint.probe()).await;
            let probed = probed.unwrap_or_else(|error| Err(error.to_string()));
            probed
                .map(|()| Prepared::Ready)
                .map_err(|reason| format!("cannot be reached: {reason}"))
        })
    }

    /// Each seat makes its requests on a thread of its own, so those of one tick go out together.
    fn seat(&mut self) -> Box<dyn Seat> {
        let (done, last_game_done) = oneshot::channel();
        self.last_game_done = Some(last_game_done);
        let missed = Arc::<Mutex<Option<MissedMoves>>>::default();
        let report = {
            let (missed, log) = (missed.clone(), self.log.clone());
            move |game, tick, report| {
                let _dropped_with_the_player = &done;
                log.mark(game, tick);
                match report {
                    Report::Remark(remark) => log.write(&remark),
                    Report::Fault(reason) => {
                        log.write(&format!("/move: {reason}"));
                        let first =
                            MissedMoves { count: 0, first_tick: tick, first_reason: reason };
                        missed.lock().get_or_insert(first).count += 1;
                    }
                }
            }
        };
        let seat = InProcessSeat::new(Box::new(Remote::new(self.endpoint.clone(), report)), false);
        Box::new(BattlesnakeSeat { seat, missed, log: self.log.clone() })
    }

    /// Waits until it has been told that its last game is over.
    fn stop(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(async {
            if let Some(done) = self.last_game_done.take() {
                _ = timeout(END_WAIT, done).await;
            }
        })
    }
}

impl Seat for BattlesnakeSeat {
    /// As in the official engine, `/start` takes nothing from the first move's time.
    fn needs_greeting(&self) -> bool {
        true
    }

    fn greet(&mut self, start: SeatStart, pit: &Pit) -> BoxFuture<'static, ()> {
        self.seat.greet(start, pit)
    }

    fn start(&mut self, start: SeatStart) {
        self.seat.start(start);
    }

    fn show(&mut self, snapshot: &SharedSnapshot<'_>, count: Punctuality) -> Option<TimedAnswer> {
        self.seat.show(snapshot, count)
    }

    fn fault(&mut self, silence: Option<Silence>) -> Option<Fault> {
        let Some(MissedMoves { count, first_tick, first_reason }) = self.missed.lock().take()
        else {
            return self.seat.fault(silence);
        };
        let when = if count == 1 { "a move at".into() } else { format!("{count} moves from") };
        let reason = format!("missed {when} tick {first_tick}: {first_reason}");
        Some(Fault { reason, log: self.log.excerpt() })
    }

    fn end(&mut self, pit: &Pit, outcome: &Outcome) {
        self.seat.end(pit, outcome);
    }
}
