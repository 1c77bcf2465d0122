//! The settings of one run.

use std::time::Duration;

use snake_shared::wire::Encoding;

/// How long clients run before measuring starts.
pub const WARM_UP: Duration = Duration::from_secs(1);

/// Which clients connect, and for how long they are measured.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Load {
    pub players: usize,
    pub seats: usize,
    pub hz: u32,
    pub seconds: u32,
    pub json: bool,
    /// Snakes grow to 500 cells on 256×256. Otherwise they are 7 cells long.
    pub long: bool,
    pub spectators: usize,
    /// Clients that never read, flood, or trickle bytes, a third each.
    pub pests: usize,
    /// `Some` if the server runs a ladder: true if that is busy on every core, false if it is idle.
    pub ladder_busy: Option<bool>,
}

impl Default for Load {
    fn default() -> Self {
        Self {
            players: 1000,
            seats: 8,
            hz: 20,
            seconds: 20,
            json: false,
            long: false,
            spectators: 0,
            pests: 0,
            ladder_busy: None,
        }
    }
}

impl Load {
    /// The same players, with nothing else going on.
    pub fn undisturbed(&self) -> Self {
        Self { spectators: 0, pests: 0, ladder_busy: self.ladder_busy.map(|_| false), ..*self }
    }

    pub(super) fn encoding(&self) -> Encoding {
        if self.json { Encoding::Json } else { Encoding::Binary }
    }

    pub(super) fn pits(&self) -> usize {
        self.players / self.seats
    }

    /// Whole milliseconds, as the server takes them.
    pub(super) fn period(&self) -> Duration {
        Duration::from_millis((1000 / self.hz).into())
    }

    pub(super) fn length(&self) -> Duration {
        Duration::from_secs(self.seconds.into())
    }
}
