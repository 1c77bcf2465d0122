//! A bot that is a Battlesnake's URL. The translation is in [`snake_bot::battlesnake`].

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use snake_bot::battlesnake::{Endpoint, Remote, Report, Url};
use snake_shared::{Outcome, Pit};
use tokio::{sync::oneshot, task::spawn_blocking, time::timeout};

use super::{BotLog, InProcessSeat};
use crate::game::{Fault, Reply, Seat, SeatStart, SharedSnapshot};

/// How long the last game's `/end` may hold up the next game, or the exit.
const PARTING: Duration = Duration::from_secs(1);

/// A Battlesnake from game to game, with its kept-alive connection.
pub(super) struct Battlesnake {
    endpoint: Endpoint,
    /// Closes once the last game's requests are over.
    parted: Option<oneshot::Receiver<()>>,
}

/// The moves of one game that were wrong or dropped.
struct Faults {
    count: u32,
    first_tick: u32,
    first_reason: String,
}

struct BattlesnakeSeat {
    seat: InProcessSeat,
    faults: Arc<Mutex<Option<Faults>>>,
    log: BotLog,
}

impl Battlesnake {
    pub fn new(url: Url) -> Self {
        Self { endpoint: Endpoint::new(url), parted: None }
    }

    pub fn url(&self) -> &Url {
        self.endpoint.url()
    }

    /// Checks that it is there, which also opens the connection before any clock is running.
    pub async fn ready(&mut self) -> Result<(), String> {
        self.part().await;
        let endpoint = self.endpoint.clone();
        let probed = spawn_blocking(move || endpoint.probe()).await;
        let probed = probed.unwrap_or_else(|error| Err(error.to_string()));
        probed.map_err(|reason| format!("cannot be reached: {reason}"))
    }

    /// Each seat makes its requests on a thread of its own, so those of one tick go out together.
    pub fn seat(&mut self, log: BotLog) -> Box<dyn Seat> {
        let (in_game, parted) = oneshot::channel();
        self.parted = Some(parted);
        let faults = Arc::<Mutex<Option<Faults>>>::default();
        let report = {
            let (faults, log) = (faults.clone(), log.clone());
            move |game, tick, report| {
                let _dropped_with_the_player = &in_game;
                log.mark(game, tick);
                match report {
                    Report::Remark(remark) => log.write(&remark),
                    Report::Fault(reason) => {
                        log.write(&format!("/move: {reason}"));
                        let first = Faults { count: 0, first_tick: tick, first_reason: reason };
                        faults.lock().get_or_insert(first).count += 1;
                    }
                }
            }
        };
        let seat = InProcessSeat::new(Box::new(Remote::new(self.endpoint.clone(), report)), false);
        Box::new(BattlesnakeSeat { seat, faults, log })
    }

    /// Waits until it has been told that its last game is over.
    pub async fn part(&mut self) {
        if let Some(parted) = self.parted.take() {
            _ = timeout(PARTING, parted).await;
        }
    }
}

impl Seat for BattlesnakeSeat {
    fn sit(&mut self, sitting: SeatStart) {
        self.seat.sit(sitting);
    }

    fn show(&mut self, scene: &SharedSnapshot<'_>) -> Option<Reply> {
        self.seat.show(scene)
    }

    fn trouble(&mut self) -> Option<Fault> {
        let Some(Faults { count, first_tick, first_reason }) = self.faults.lock().take() else {
            return self.seat.trouble();
        };
        let when = if count == 1 { "a move at".into() } else { format!("{count} moves from") };
        let fault = format!("missed {when} tick {first_tick}: {first_reason}");
        Some(Fault { fault, log: self.log.excerpt() })
    }

    fn end(&mut self, pit: &Pit, outcome: &Outcome) {
        self.seat.end(pit, outcome);
    }
}
