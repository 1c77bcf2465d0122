//! When each tick of each pit was due.

use std::{
    collections::HashMap,
    time::{Duration, Instant, UNIX_EPOCH},
};

use anyhow::{Context, Result};
use snake_shared::GameId;

pub struct Deadlines {
    pub period: Duration,
    /// For each pit, a tick and its deadline: the first, and each one after a skip.
    pub anchors: Vec<Vec<(u32, Instant)>>,
}

impl Deadlines {
    /// Reads the server's `deadlines` log. `games` has the game in each pit.
    pub fn from_log(log: &[String], games: &[Option<GameId>], period: Duration) -> Result<Self> {
        let mut anchors = HashMap::<_, Vec<_>>::new();
        for line in log.iter().filter_map(|line| Some(line.split_once("deadlines: ")?.1)) {
            let mut fields =
                line.split(' ').filter_map(|field| field.split_once('=')?.1.parse().ok());
            let mut next = || fields.next().with_context(|| format!("cannot read {line:?}"));
            anchors.entry(GameId(next()?)).or_default().push((next()? as u32, instant(next()?)));
        }
        let pit_anchors = |game: &Option<GameId>| anchors.remove(&(*game)?);
        let anchors = games.iter().map(pit_anchors).collect::<Option<_>>();
        Ok(Self { period, anchors: anchors.context("a pit never started")? })
    }

    /// `None` for a tick that had no deadline, such as tick 0.
    pub fn deadline(&self, pit: usize, tick: u32) -> Option<Instant> {
        let &(first, deadline) = self.anchors[pit].iter().rfind(|(first, _)| *first <= tick)?;
        Some(deadline + self.period * (tick - first))
    }

    /// The number of deadlines that the server skipped, in all pits.
    pub fn skipped(&self) -> u64 {
        let gap = |pit_anchors: &Vec<(u32, Instant)>| {
            let first = pit_anchors[0];
            let last = pit_anchors[pit_anchors.len() - 1];
            (last.1 - first.1).div_duration_f64(self.period).round() as u64
                - u64::from(last.0 - first.0)
        };
        self.anchors.iter().map(gap).sum()
    }
}

/// The inverse of [`snake_server::game::unix_micros`].
pub fn instant(unix_micros: u64) -> Instant {
    let now = Instant::now();
    let wall = UNIX_EPOCH.elapsed().unwrap_or_default();
    let at = Duration::from_micros(unix_micros);
    now + at.saturating_sub(wall) - wall.saturating_sub(at)
}

#[cfg(test)]
mod tests {
    use snake_server::game::unix_micros;

    use super::*;

    #[test]
    fn a_skip_moves_later_deadlines_and_is_counted() {
        let start = unix_micros(Instant::now());
        let line = |tick, ms: u64| {
            format!("TRACE deadlines: game=7 tick={tick} unix_us={}", start + 1000 * ms)
        };
        let log = [line(1, 0), "WARN something else".into(), line(5, 70_000)];
        let deadlines =
            Deadlines::from_log(&log, &[Some(GameId(7))], Duration::from_secs(10)).unwrap();
        let seconds = |tick| {
            let after = deadlines.deadline(0, tick)? - deadlines.deadline(0, 1)?;
            Some(after.as_secs_f64().round())
        };
        assert_eq!([0, 4, 5, 6].map(seconds), [None, Some(30.0), Some(70.0), Some(80.0)]);
        assert_eq!(deadlines.skipped(), 3);
    }
}
