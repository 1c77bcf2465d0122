//! A match's results so far. Its size does not depend on how many games there have been.

use std::{
    cmp::{Ordering, Reverse},
    collections::BTreeMap,
};

use hdrhistogram::Histogram;
use snake_shared::{Cause, GameId};

use super::Schedule;
use crate::{game::FinishedGame, tools::stats::Pairs};

#[derive(Clone, Debug)]
pub struct Tally {
    schedule: Schedule,
    pub games: u64,
    pub ticks: u64,
    /// In the order in which the bots were given.
    pub bots: Vec<Record>,
    /// Stays empty unless there are two bots.
    pub pairs: Pairs,
    /// The first game of a pair whose second is still to come.
    unpaired: Option<Ordering>,
}

/// How one bot has done.
#[derive(Clone, Debug)]
pub struct Record {
    pub name: String,
    pub wins: u64,
    pub rank_sum: u64,
    pub score_sum: u64,
    pub deaths: BTreeMap<Cause, u64>,
    pub late: u64,
    /// In microseconds.
    pub thinking: Histogram<u64>,
    pub first_loss: Option<GameId>,
    /// The games in which it was at fault.
    pub faults: u64,
    pub first_fault: Option<FirstFault>,
    /// How often its process had to be started again, and its last output the first time.
    pub restarts: (u64, Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct FirstFault {
    pub game: GameId,
    pub fault: String,
    pub log: Vec<String>,
}

impl Tally {
    pub fn new(schedule: Schedule, names: impl IntoIterator<Item = String>) -> Self {
        let bots = names.into_iter().map(Record::new).collect();
        Self { schedule, games: 0, ticks: 0, bots, pairs: Pairs::default(), unpaired: None }
    }

    /// Adds the schedule's next game. Returns whether it completed a pair.
    pub fn add(&mut self, finished: &FinishedGame) -> bool {
        let outcome = &finished.outcome;
        let winner = outcome.winner().map(|placing| placing.id);
        let seating = self.schedule.seating(self.games);
        let mut first_bot = Ordering::Equal;
        for ((bot, placing), seat) in seating.zip(&outcome.results).zip(&finished.seats) {
            let record = &mut self.bots[bot];
            if winner == Some(placing.id) {
                record.wins += 1;
                first_bot = if bot == 0 { Ordering::Greater } else { Ordering::Less };
            }
            if placing.rank > 1 {
                record.first_loss.get_or_insert(outcome.game);
            }
            record.rank_sum += placing.rank as u64;
            record.score_sum += u64::from(placing.score);
            record.late += u64::from(placing.late);
            if let Some(death) = placing.death {
                *record.deaths.entry(death.cause).or_default() += 1;
            }
            for times in seat.thinking.iter_recorded() {
                _ = record
                    .thinking
                    .record_n(times.value_iterated_to(), times.count_at_value().into());
            }
            if let Some(fault) = &placing.fault {
                record.faults += 1;
                record.first_fault.get_or_insert_with(|| FirstFault {
                    game: outcome.game,
                    fault: fault.clone(),
                    log: seat.log.clone(),
                });
            }
        }
        self.games += 1;
        self.ticks += u64::from(outcome.ticks);
        self.bots.len() == 2 && self.pair(first_bot)
    }

    /// The bots with their ranks, best first: by mean rank, then wins, then mean score.
    pub fn standings(&self) -> Vec<(usize, &Record)> {
        let merit = |bot: &Record| (Reverse(bot.rank_sum), bot.wins, bot.score_sum);
        let rank = |bot| 1 + self.bots.iter().filter(|rival| merit(rival) > merit(bot)).count();
        let mut standings: Vec<_> = self.bots.iter().map(|bot| (rank(bot), bot)).collect();
        standings.sort_by_key(|&(rank, _)| rank);
        standings
    }

    /// `sum` for each game played.
    pub fn mean(&self, sum: u64) -> f64 {
        sum as f64 / self.games.max(1) as f64
    }

    fn pair(&mut self, result: Ordering) -> bool {
        match self.unpaired.take() {
            Some(first) => self.pairs.add([first, result]),
            None => self.unpaired = Some(result),
        }
        self.unpaired.is_none()
    }
}

impl Record {
    fn new(name: String) -> Self {
        Self {
            name,
            wins: 0,
            rank_sum: 0,
            score_sum: 0,
            deaths: BTreeMap::new(),
            late: 0,
            thinking: Histogram::new(2).expect("two significant figures are in range"),
            first_loss: None,
            faults: 0,
            first_fault: None,
            restarts: (0, Vec::new()),
        }
    }

    /// The microseconds within which this share of its answers came, if any did.
    pub fn thinking_at(&self, quantile: f64) -> Option<u64> {
        (!self.thinking.is_empty()).then(|| self.thinking.value_at_quantile(quantile))
    }
}
