//! Draws a division's next round from the results so far, and forecasts the rounds after it.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::draw::{self, Draw, RoundRobin};
use super::entrants::EntrantList;
use super::grouping::{MeetingCounts, heat_sizes};
use super::heat::Heat;
use super::ids::EntrantId;
use super::points::{SortKey, Totals};
use super::swiss_pairs;
use crate::contest::Format;

/// A tie for any of this many top places is played off.
pub(super) const PODIUM: usize = 3;

/// The settings that decide the rounds. They are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Structure {
    pub format: Format,
    pub seats: usize,
    pub games: usize,
    pub rounds: Option<usize>,
    /// The first round that [`swiss_pairs`] draws. Earlier rounds were begun under stored version 1,
    /// and keep its draw. `None` in a fest that is still stored in that version.
    #[serde(default)]
    pub matching_from: Option<usize>,
    /// Whether the entrants were entered best first, and the first round keeps the best apart.
    #[serde(default)]
    pub seeded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoundKind {
    Ordinary,
    /// A knockout's last heat.
    Final,
    /// Settles ties on the podium of a Swiss or a round-robin.
    PlayOff,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    pub kind: RoundKind,
    pub heats: Vec<Heat>,
    pub byes: Vec<EntrantId>,
}

impl RoundKind {
    /// What people call a round of this kind. `index` counts from 0.
    pub fn title(self, index: usize) -> String {
        match self {
            Self::Ordinary => format!("Round {}", index + 1),
            Self::Final => "Final".into(),
            Self::PlayOff => "Play-off".into(),
        }
    }
}

/// A round still to come, if nobody else enters or leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub sizes: Vec<usize>,
    pub byes: usize,
    /// Known only in a round-robin, where it does not depend on results.
    pub draw: Option<Draw>,
}

/// The parts of a bracket that its later rounds depend on.
pub struct RoundPlanner<'a> {
    pub(super) structure: Structure,
    pub(super) entrants: &'a EntrantList,
    pub(super) rounds: &'a [Round],
    pub(super) begun: usize,
    pub(super) meetings: &'a MeetingCounts,
}

impl RoundPlanner<'_> {
    pub(super) fn next_round(&self) -> Option<Round> {
        if self.rounds.last().is_some_and(|round| round.kind != RoundKind::Ordinary) {
            return None;
        }
        let round = self.rounds.len();
        if self.structure.format == Format::Knockout {
            return self.knockout_round(round);
        }
        let entered = self.entrants.in_round(round);
        let draw = match self.structure.format {
            _ if entered.len() < 2 || self.last_round().is_some_and(|last| round >= last) => None,
            Format::Swiss => Some(self.swiss(&entered)),
            _ => self.round_robin(round, self.meetings),
        };
        let ordinary = |draw| self.round_of(RoundKind::Ordinary, draw);
        draw.map(ordinary).or_else(|| self.play_off_round(&entered))
    }

    fn round_of(&self, kind: RoundKind, draw: Draw) -> Round {
        let heat = |entrants: Vec<EntrantId>| {
            let cutoffs = match kind {
                RoundKind::Final => (1..=PODIUM).collect(),
                _ if self.structure.format == Format::Knockout => vec![entrants.len().div_ceil(2)],
                _ => Vec::new(),
            };
            Heat::new(entrants, self.structure.games, cutoffs)
        };
        Round { kind, heats: draw.heats.into_iter().map(heat).collect(), byes: draw.byes }
    }

    /// What each entrant has earned outside play-offs.
    pub(super) fn totals(&self) -> Vec<Totals> {
        let mut totals = vec![Totals::default(); self.entrants.all().len()];
        for (index, round) in self.rounds.iter().enumerate() {
            for row in round.heats.iter().flat_map(|heat| &heat.table) {
                totals[row.entrant] += row.totals;
            }
            if self.structure.format == Format::Swiss && index < self.begun {
                let bye = Totals::walkovers(self.structure.games);
                round.byes.iter().for_each(|&id| totals[id] += bye);
            }
        }
        totals
    }

    /// A round-robin ranks by the mean game, because byes, latecomers and withdrawals give its
    /// entrants different numbers of games.
    pub(super) fn table_key(&self, total: &Totals) -> SortKey {
        if self.structure.format == Format::RoundRobin { total.mean() } else { total.sort_key }
    }

    /// The number of ordinary rounds, where that is fixed.
    pub(super) fn last_round(&self) -> Option<usize> {
        let enough_for_one_unbeaten =
            || self.entrants.in_round(0).len().next_power_of_two().ilog2().max(1) as usize;
        match self.structure.format {
            Format::Knockout => None,
            Format::Swiss => Some(self.structure.rounds.unwrap_or_else(enough_for_one_unbeaten)),
            Format::RoundRobin => self.structure.rounds,
        }
    }

    fn joins_in(&self, id: EntrantId, round: usize) -> bool {
        self.entrants.entered_since(id, round) == Some(round)
    }

    fn bye_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.entrants.all().len()];
        self.rounds.iter().flat_map(|round| &round.byes).for_each(|&id| counts[id] += 1);
        counts
    }

    fn swiss(&self, entered: &[EntrantId]) -> Draw {
        let totals = self.totals();
        let mut order = self.entrants.shuffled(entered, self.rounds.len() as u64);
        if self.structure.seeded && self.rounds.is_empty() {
            return draw::knockout(entered.to_vec(), self.structure.seats, &self.bye_counts());
        }
        order.sort_by_key(|&id| Reverse(totals[id].sort_key));
        let Structure { seats, matching_from, .. } = self.structure;
        if seats == 2 && matching_from.is_some_and(|first| self.rounds.len() >= first) {
            return swiss_pairs::draw(order, &self.bye_counts(), self.meetings);
        }
        draw::swiss(order, seats, &self.bye_counts(), self.meetings)
    }

    fn round_robin(&self, round: usize, meetings: &MeetingCounts) -> Option<Draw> {
        let entered = &self.entrants.in_round(round);
        let repeats = self.structure.rounds.is_some();
        let round = RoundRobin { round, entered, meetings, entrants: self.entrants, repeats };
        (entered.len() >= 2).then(|| round.draw(self.structure.seats))?
    }

    fn knockout_round(&self, round: usize) -> Option<Round> {
        // Heat winners are seeded first. A bye counts as a win, and a latecomer is seeded last.
        let mut seeds = vec![None; self.entrants.all().len()];
        if let Some(last) = self.rounds.last() {
            last.byes.iter().for_each(|&id| seeds[id] = Some((1, Reverse(Default::default()))));
            for heat in &last.heats {
                for row in heat.table.iter().filter(|row| heat.advances(row)) {
                    seeds[row.entrant] = Some((row.place, Reverse(row.totals.sort_key)));
                }
            }
        }
        let mut order = self.entrants.shuffled(&self.entrants.in_round(round), round as u64);
        order.retain(|&id| seeds[id].is_some() || self.joins_in(id, round));
        if self.structure.seeded && round == 0 {
            order.sort();
        }
        order.sort_by_key(|&id| (seeds[id].is_none(), seeds[id]));
        let seats = self.structure.seats;
        let kind = if order.len() <= seats { RoundKind::Final } else { RoundKind::Ordinary };
        let draw = (order.len() >= 2).then(|| draw::knockout(order, seats, &self.bye_counts()))?;
        Some(self.round_of(kind, draw))
    }

    /// A heat for each tie that includes a podium place.
    fn play_off_round(&self, entered: &[EntrantId]) -> Option<Round> {
        let totals = self.totals();
        let key = |&id: &EntrantId| Reverse(self.table_key(&totals[id]));
        let mut order = self.entrants.shuffled(entered, self.rounds.len() as u64);
        order.retain(|&id| !totals[id].only_forfeited());
        order.sort_by_key(key);
        let mut heats = Vec::new();
        let mut above = 0;
        for tie in order.chunk_by(|a, b| key(a) == key(b)) {
            if tie.len() > 1 && above < PODIUM {
                heats.push(Heat::new(tie.to_vec(), 0, (1..=PODIUM - above).collect()));
            }
            above += tie.len();
        }
        (!heats.is_empty()).then_some(Round { kind: RoundKind::PlayOff, heats, byes: Vec::new() })
    }

    /// The rounds after those drawn, play-offs aside. It takes a while for a round-robin of hundreds.
    pub fn forecast(&self) -> Vec<Forecast> {
        let is_open = |round: &&Round| {
            round.kind == RoundKind::Ordinary && !round.heats.iter().all(Heat::is_over)
        };
        let Some(last) = self.rounds.last().filter(is_open) else { return Vec::new() };
        let first = self.rounds.len();
        let entered = self.entrants.in_round(first);
        let sized = |count: usize| {
            let sizes = heat_sizes(count, self.structure.seats);
            let byes = count - sizes.iter().sum::<usize>();
            (count >= 2).then_some(Forecast { sizes, byes, draw: None })
        };
        let rounds = first..self.last_round().unwrap_or(usize::MAX);
        match self.structure.format {
            Format::Swiss => rounds.map_while(|_| sized(entered.len())).collect(),
            Format::Knockout => {
                let latecomers = entered.iter().filter(|&&id| self.joins_in(id, first)).count();
                let through: usize =
                    last.heats.iter().map(|heat| heat.entrants.len().div_ceil(2)).sum();
                let next = |round: &Forecast| {
                    let through: usize = round.sizes.iter().map(|size| size.div_ceil(2)).sum();
                    sized(through + round.byes).filter(|_| round.sizes.len() + round.byes > 1)
                };
                std::iter::successors(sized(through + last.byes.len() + latecomers), next).collect()
            }
            Format::RoundRobin => {
                let mut meetings = self.meetings.clone();
                let draw = |round| {
                    let draw = self.round_robin(round, &meetings)?;
                    draw.heats.iter().for_each(|heat| meetings.count(heat, 1));
                    let sizes = draw.heats.iter().map(Vec::len).collect();
                    Some(Forecast { sizes, byes: draw.byes.len(), draw: Some(draw) })
                };
                rounds.map_while(draw).collect()
            }
        }
    }
}
