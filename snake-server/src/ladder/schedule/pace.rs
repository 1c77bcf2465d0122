//! Spaces the starts of games to keep to `games_per_hour`.

use std::time::{Duration, Instant};

/// A start that is no later than this does not delay the ones after it.
const START_TOLERANCE: Duration = Duration::from_millis(500);
/// One in this many of an hour's games may be started early.
const EARLY_FRACTION: u32 = 5;

/// Games that place a provisional bot may start early. As many later turns are then skipped, every
/// second one, so that the mean rate stays the same.
#[derive(Default)]
pub(super) struct Pace {
    /// When the latest game that was not early was due to start.
    last_start: Option<Instant>,
    /// Early starts that have not been made up for.
    early_games: u32,
}

impl Pace {
    pub fn is_due(&self, games_per_hour: u32, now: Instant) -> bool {
        self.next_start(games_per_hour).is_none_or(|start| now >= start)
    }

    pub fn may_start_early(&self, games_per_hour: u32) -> bool {
        self.early_games < games_per_hour / EARLY_FRACTION
    }

    pub fn count_start(&mut self, games_per_hour: u32, now: Instant) {
        if !self.is_due(games_per_hour, now) {
            self.early_games += 1;
            return;
        }
        let earliest = now.checked_sub(START_TOLERANCE).unwrap_or(now);
        let due = self.next_start(games_per_hour);
        self.last_start = Some(due.map_or(now, |start| start.max(earliest)));
        self.early_games = self.early_games.saturating_sub(1);
    }

    fn next_start(&self, games_per_hour: u32) -> Option<Instant> {
        let interval = Duration::from_secs(3600).checked_div(games_per_hour)?;
        Some(self.last_start? + if self.early_games > 0 { 2 * interval } else { interval })
    }
}
