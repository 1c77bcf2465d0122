//! When each tick of each pit was due.

use std::{
    collections::HashMap,
    time::{Duration, Instant, UNIX_EPOCH},
};

use anyhow::{Context, Result};
use snake_shared::GameId;

pub struct Timetable {
    pub period: Duration,
    /// For each pit, a tick and its deadline: the first, and each one after a skip.
    pub grids: Vec<Vec<(u32, Instant)>>,
}

impl Timetable {
    /// Reads the server's `deadlines` log. `games` has the game in each pit.
    pub fn from_log(log: &[String], games: &[Option<GameId>], period: Duration) -> Result<Self> {
        let mut grids = HashMap::<_, Vec<_>>::new();
        for line in log.iter().filter_map(|line| Some(line.split_once("deadlines: ")?.1)) {
            let mut fields =
                line.split(' ').filter_map(|field| field.split_once('=')?.1.parse().ok());
            let mut next = || fields.next().with_context(|| format!("cannot read {line:?}"));
            grids.entry(GameId(next()?)).or_default().push((next()? as u32, instant(next()?)));
        }
        let grid = |game: &Option<GameId>| grids.remove(&(*game)?);
        let grids = games.iter().map(grid).collect::<Option<_>>();
        Ok(Self { period, grids: grids.context("a pit never started")? })
    }

    /// `None` for a tick that had none, as tick 0 has not.
    pub fn deadline(&self, pit: usize, tick: u32) -> Option<Instant> {
        let &(first, deadline) = self.grids[pit].iter().rfind(|(first, _)| *first <= tick)?;
        Some(deadline + self.period * (tick - first))
    }

    /// The deadlines that were given up, in all pits.
    pub fn skipped(&self) -> u64 {
        let gap = |grid: &Vec<(u32, Instant)>| {
            let (first, last) = (grid[0], grid[grid.len() - 1]);
            (last.1 - first.1).div_duration_f64(self.period).round() as u64
                - u64::from(last.0 - first.0)
        };
        self.grids.iter().map(gap).sum()
    }
}

/// The inverse of [`snake_server::game::unix_micros`].
pub fn instant(unix_micros: u64) -> Instant {
    let (now, wall) = (Instant::now(), UNIX_EPOCH.elapsed().unwrap_or_default());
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
        let timetable =
            Timetable::from_log(&log, &[Some(GameId(7))], Duration::from_secs(10)).unwrap();
        let seconds = |tick| {
            let after = timetable.deadline(0, tick)? - timetable.deadline(0, 1)?;
            Some(after.as_secs_f64().round())
        };
        assert_eq!([0, 4, 5, 6].map(seconds), [None, Some(30.0), Some(70.0), Some(80.0)]);
        assert_eq!(timetable.skipped(), 3);
    }
}
