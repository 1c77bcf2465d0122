//! One turn's decision: ever deeper searches, until the time is up or the choice is plain.

use std::cmp::Reverse;

use snake_client::{Direction, Pit, Snake};

use super::{
    budget::Budget,
    half::Half,
    judge::{self, DECIDED, Value, WIN},
    line::{LONGEST, SEATS},
    net::Net,
    search::Search,
};
use crate::pathfinder::Lookout;

/// How many ticks a race for apples is searched, with no rival near, with one and with two. The
/// estimate sees far by itself, and a deeper search only grows more afraid of what rivals might do.
const RACE_ALONE: i32 = 3;
const RACE_WITH_ONE: i32 = 3;
const RACE_WITH_TWO: i32 = 2;

/// How far a value is expected to move from one depth to the next.
const ASPIRATION: Value = 150;

/// What a search found.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub way: Direction,
    /// `None` if there was nothing to choose between.
    pub value: Option<Value>,
    pub positions: u64,
}

pub struct Chooser<H: Half> {
    search: Search<H>,
    lookout: Lookout,
}

impl<H: Half> Chooser<H> {
    pub fn new(net: Net) -> Self {
        Self { search: Search::new(net), lookout: Lookout::default() }
    }

    /// The best way for `own`, or `None` if it is dead.
    pub fn choose(&mut self, pit: &Pit, own: Snake, budget: Budget) -> Option<Finding> {
        self.search.start(pit, own, budget)?;
        let (mut ways, count) = self.search.line.ways(0);
        let mut ways = &mut ways[..count.max(1)];
        let is_race = judge::is_race(&self.search.line);
        let is_alone = self.search.line.seats() == 1;
        if is_race && count > 1 {
            ways = self.longest_lasting(pit, own, ways);
        }
        let deepest = match self.search.line.seats() {
            _ if !is_race => LONGEST as i32,
            1 => RACE_ALONE,
            2 => RACE_WITH_ONE,
            _ => RACE_WITH_TWO,
        };
        let (mut value, mut depth) = (None, 0);
        while ways.len() > 1 && depth < deepest && value.is_none_or(|v: Value| v.abs() < DECIDED) {
            let Some(found) = self.order(ways, depth + 1, value) else { break };
            (value, depth) = (Some(found), depth + 1);
            self.search.budget.allow_stopping();
        }
        let is_lost = !is_alone && value.is_some_and(|value| value <= -DECIDED);
        let way = is_lost.then(|| self.gamble(ways, depth)).flatten().unwrap_or(ways[0]);
        Some(Finding { way, value, positions: self.search.budget.work() / H::COST })
    }

    /// Drops the ways into a pocket that is too deep for the search to see the end of.
    fn longest_lasting<'a>(
        &mut self,
        pit: &Pit,
        own: Snake,
        ways: &'a mut [Direction],
    ) -> &'a mut [Direction] {
        let lasts = self.lookout.ticks_left(pit, own);
        let lasts = |way: Direction| lasts[way as usize].min(self.search.line.ticks_left());
        ways.sort_by_key(|&way| Reverse(lasts(way)));
        let best = ways.partition_point(|&way| lasts(way) == lasts(ways[0]));
        &mut ways[..best]
    }

    /// Moves the best of `ways` to the front. If the budget runs out, it is the best so far.
    fn order(&mut self, ways: &mut [Direction], depth: i32, guess: Option<Value>) -> Option<Value> {
        let mut try_way = |way, low, high| self.search.reply([way; SEATS], 0, depth, low, high);
        let (low, high) =
            guess.map_or((-WIN, WIN), |guess| (guess - ASPIRATION, guess + ASPIRATION));
        let mut best = try_way(ways[0], low, high)?;
        if best <= low {
            best = try_way(ways[0], -WIN, best + 1)?;
        } else if best >= high {
            best = try_way(ways[0], best - 1, WIN)?;
        }
        for index in 1..ways.len() {
            if try_way(ways[index], best, best + 1)? > best {
                ways[..=index].rotate_right(1);
                best = try_way(ways[0], best, WIN)?;
            }
        }
        Some(best)
    }

    /// Every way loses to the right answer, but the nearest rival has to guess. This is the way
    /// that the fewest of its answers beat.
    fn gamble(&mut self, ways: &[Direction], depth: i32) -> Option<Direction> {
        let (answers, count) = self.search.line.ways(1);
        let mut best = (i64::MIN, ways[0]);
        for &way in ways {
            let mut total = 0;
            for &answer in &answers[..count.max(1)] {
                let mut chosen = [way; SEATS];
                chosen[1] = answer;
                let value = self.search.reply(chosen, 1, depth, -WIN, WIN)?;
                total += i64::from(value.min(0));
            }
            if total > best.0 {
                best = (total, way);
            }
        }
        Some(best.1)
    }
}
