//! A match's results so far. Its size is bounded, however many games there have been.

use std::{
    cmp::{Ordering, Reverse},
    collections::BTreeMap,
    fmt,
};

use hdrhistogram::Histogram;
use snake_shared::{Cause, GameId, Outcome, Placing};

use super::schedule::Schedule;
use crate::{
    contest::{ConductTally, Tally},
    game::{FinishedGame, SeatReport, is_players_fault},
    tools::stats::Pairs,
};

/// Outcomes are kept until they hold this many snakes in all.
const MAX_PLACINGS_KEPT: usize = 40_000;

#[derive(Clone, Debug)]
pub struct MatchResults {
    schedule: Schedule,
    pub games: u64,
    pub ticks: u64,
    /// How many of the games, from the first, have had their replays saved.
    pub replays: u64,
    /// Those of the first games.
    pub outcomes: Vec<Outcome>,
    /// In the order in which the bots were given.
    pub bots: Vec<BotResults>,
    /// Stays empty unless there are two bots, and they swap seats.
    pub pairs: Pairs,
    /// The first game of a pair whose second is still to come.
    unpaired: Option<Ordering>,
}

/// How one bot has done.
#[derive(Clone, Debug)]
pub struct BotResults {
    pub name: String,
    pub tally: Tally,
    pub conduct: ConductTally,
    pub rank_sum: u64,
    /// In microseconds.
    pub thinking: Histogram<u64>,
    /// The games in which it was not ranked first.
    pub losses: BTreeMap<LossCause, Losses>,
    pub first_fault: Option<FirstFault>,
    /// How often its process had to be started again. A bot that crashes once its snake is dead is
    /// at fault in no game, and its author still wants to know.
    pub restarts: u64,
    pub first_restart_log: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LossCause {
    /// It crashed or stopped answering, whatever then happened to its snake.
    Fault,
    Death(Cause),
    /// Its snake was alive at the end.
    Outscored,
}

#[derive(Clone, Copy, Debug)]
pub struct Losses {
    pub games: u64,
    pub first: GameId,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct FirstFault {
    pub game: GameId,
    pub fault: String,
    pub log: Vec<String>,
}

impl MatchResults {
    pub fn new(schedule: Schedule, names: impl IntoIterator<Item = String>) -> Self {
        let bots = names.into_iter().map(BotResults::new).collect();
        Self {
            schedule,
            games: 0,
            ticks: 0,
            replays: 0,
            outcomes: Vec::new(),
            bots,
            pairs: Pairs::default(),
            unpaired: None,
        }
    }

    /// Adds the schedule's next game. Returns whether it completed a pair.
    pub fn add(&mut self, finished: &FinishedGame) -> bool {
        let outcome = &finished.outcome;
        let winner = outcome.winner().map(|placing| placing.id);
        let seating = self.schedule.seating(self.games);
        let mut first_bot = Ordering::Equal;
        for ((bot, placing), seat) in seating.zip(&outcome.results).zip(&finished.seats) {
            self.bots[bot].add(placing, seat, outcome);
            if winner == Some(placing.id) {
                first_bot = if bot == 0 { Ordering::Greater } else { Ordering::Less };
            }
        }
        if (self.outcomes.len() + 1) * self.bots.len() <= MAX_PLACINGS_KEPT {
            self.outcomes.push(outcome.clone());
        }
        self.games += 1;
        self.ticks += u64::from(outcome.ticks);
        self.bots.len() == 2 && self.schedule.rotates && self.pair(first_bot)
    }

    /// The bots with their ranks, best first: by mean rank, then wins, then mean score.
    pub fn standings(&self) -> Vec<(usize, &BotResults)> {
        let sort_key = |bot: &BotResults| (Reverse(bot.rank_sum), bot.tally.wins, bot.tally.score);
        let rank =
            |bot| 1 + self.bots.iter().filter(|rival| sort_key(rival) > sort_key(bot)).count();
        let mut standings: Vec<_> = self.bots.iter().map(|bot| (rank(bot), bot)).collect();
        standings.sort_by_key(|&(rank, _)| rank);
        standings
    }

    fn pair(&mut self, result: Ordering) -> bool {
        match self.unpaired.take() {
            Some(first) => self.pairs.add([first, result]),
            None => self.unpaired = Some(result),
        }
        self.unpaired.is_none()
    }
}

impl BotResults {
    fn new(name: String) -> Self {
        Self {
            name,
            tally: Tally::default(),
            conduct: ConductTally::default(),
            rank_sum: 0,
            thinking: Histogram::new(2).expect("two significant figures are in range"),
            losses: BTreeMap::new(),
            first_fault: None,
            restarts: 0,
            first_restart_log: Vec::new(),
        }
    }

    fn add(&mut self, placing: &Placing, seat: &SeatReport, outcome: &Outcome) {
        let game = outcome.game;
        self.tally += Tally::of_placing(placing, outcome);
        self.conduct.add(placing, outcome);
        self.rank_sum += placing.rank as u64;
        if placing.rank > 1 {
            let cause = match (&placing.fault, placing.death) {
                (Some(fault), _) if is_players_fault(fault) => LossCause::Fault,
                (_, Some(death)) => LossCause::Death(death.cause),
                (_, None) => LossCause::Outscored,
            };
            self.losses.entry(cause).or_insert(Losses { games: 0, first: game }).games += 1;
        }
        for times in seat.thinking.iter_recorded() {
            _ = self.thinking.record_n(times.value_iterated_to(), times.count_at_value().into());
        }
        if let (Some(fault), None) = (&placing.fault, &self.first_fault) {
            self.first_fault =
                Some(FirstFault { game, fault: fault.clone(), log: seat.log.clone() });
        }
        if let Some(log) = &seat.restart_log {
            self.restarts += 1;
            if self.restarts == 1 {
                self.first_restart_log = log.clone();
            }
        }
    }

    pub fn first_loss(&self) -> Option<GameId> {
        self.losses.values().map(|losses| losses.first).min()
    }

    pub fn mean_rank(&self) -> f64 {
        self.rank_sum as f64 / self.tally.games.max(1) as f64
    }

    /// The microseconds within which this share of its answers came, if any did.
    pub fn thinking_at(&self, quantile: f64) -> Option<u64> {
        (!self.thinking.is_empty()).then(|| self.thinking.value_at_quantile(quantile))
    }
}

/// As it is in JSON.
impl fmt::Display for LossCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault => f.pad("fault"),
            Self::Death(cause) => cause.fmt(f),
            Self::Outscored => f.pad("outscored"),
        }
    }
}
