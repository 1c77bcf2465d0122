//! A game that has been played to its end.

use hdrhistogram::Histogram;
use snake_shared::Outcome;

use super::GameDrawings;

#[derive(Clone, Debug)]
pub struct FinishedGame {
    pub outcome: Outcome,
    /// The bytes of its `.replay` file.
    pub replay: Vec<u8>,
    /// One for each snake, in the order of their ids.
    pub seats: Vec<SeatReport>,
    /// Empty unless its plan keeps drawings and has no store to keep them in.
    pub drawings: GameDrawings,
}

/// What was seen of one seat's player, beyond its result.
#[derive(Clone, Debug)]
pub struct SeatReport {
    /// Microseconds from each snapshot to its answer, for the answers that came in time.
    pub thinking: Histogram<u32>,
    /// The last lines that a host-run bot printed, oldest first, if it was at fault.
    pub log: Vec<String>,
    /// If a host-run bot's process had to be started again for this game, its last lines before that.
    pub restart_log: Option<Vec<String>>,
}

impl Default for SeatReport {
    fn default() -> Self {
        let thinking = Histogram::new(2).expect("two significant figures are in range");
        Self { thinking, log: Vec::new(), restart_log: None }
    }
}
