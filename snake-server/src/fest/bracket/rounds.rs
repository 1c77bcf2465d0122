//! How one round leads to the next.

use std::cmp::Reverse;

use super::draw::{self, Draw, RoundRobin};
use super::heat::{Facts, Heat, Line, Log};
use super::mix::{Meetings, heat_sizes};
use super::standings::PODIUM;
use super::{Bracket, HeatId, Round, RoundKind, Who};
use crate::contest::Format;

/// Keeps the lots that settle ties apart from those that make draws.
const TIE_OCCASION: u64 = 1 << 32;

/// A round still to come, if nobody else enters or leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub sizes: Vec<usize>,
    pub byes: usize,
    /// Known only in a round-robin, where it does not depend on results.
    pub draw: Option<Draw>,
}

impl Heat {
    /// In a knockout, whether `line` goes through once the heat is over.
    pub fn advances(&self, line: &Line) -> bool {
        self.is_over() && !line.absent && line.place <= self.entrants.len().div_ceil(2)
    }
}

impl Bracket {
    /// Throws away the draws from `round` on, and makes them again.
    pub(super) fn redraw_from(&mut self, round: usize) {
        self.meetings.grow_to(self.entries.len());
        self.forget_from(round);
        self.draw_rounds();
    }

    /// Scores one heat of `round` again, or all, and draws whatever follows from that.
    pub(super) fn rescore(&mut self, round: usize, only: Option<usize>) {
        self.forget_from(round + 1);
        self.score(round, only);
        self.draw_rounds();
    }

    fn forget_from(&mut self, round: usize) {
        for round in self.rounds.drain(round.min(self.rounds.len())..) {
            count_meetings(&mut self.meetings, &round, -1);
        }
    }

    fn draw_rounds(&mut self) {
        while self.is_over() {
            let Some(round) = self.next_round() else { return };
            count_meetings(&mut self.meetings, &round, 1);
            self.rounds.push(round);
            self.score(self.rounds.len() - 1, None);
        }
    }

    fn score(&mut self, round: usize, only: Option<usize>) {
        let Some(Round { heats, .. }) = self.rounds.get_mut(round) else { return };
        let unplayed = Log::default();
        let wanted = heats
            .iter_mut()
            .enumerate()
            .skip(only.unwrap_or(0))
            .take(only.map_or(usize::MAX, |_| 1));
        for (index, heat) in wanted {
            heat.score(&Facts {
                log: self.logs.get(&HeatId { round, heat: index }).unwrap_or(&unplayed),
                seats: self.shape.seats,
                absent: &|who| self.absences.contains(&(round, who)),
                lot: &|who| self.lots.of(who, TIE_OCCASION + round as u64),
            });
        }
    }

    fn next_round(&self) -> Option<Round> {
        if self.rounds.last().is_some_and(|round| round.kind != RoundKind::Ordinary) {
            return None;
        }
        let round = self.rounds.len();
        if self.shape.format == Format::Knockout {
            return self.knockout_round(round);
        }
        let field = self.field(round);
        let draw = match self.shape.format {
            _ if field.len() < 2 || self.last_round().is_some_and(|last| round >= last) => None,
            Format::Swiss => Some(draw::swiss(
                self.swiss_order(&field),
                self.shape.seats,
                &self.bye_counts(),
                &self.meetings,
            )),
            _ => self.round_robin(round, &field, &self.meetings),
        };
        let ordinary = |draw| self.round_of(RoundKind::Ordinary, draw, |_| Vec::new());
        draw.map(ordinary).or_else(|| self.play_off_round(&field))
    }

    fn round_of(&self, kind: RoundKind, draw: Draw, cuts: impl Fn(usize) -> Vec<usize>) -> Round {
        let heat = |entrants: Vec<Who>| {
            let cuts = cuts(entrants.len());
            Heat::new(entrants, self.shape.games, cuts)
        };
        Round { kind, heats: draw.heats.into_iter().map(heat).collect(), byes: draw.byes }
    }

    pub(super) fn field(&self, round: usize) -> Vec<Who> {
        self.everyone().filter(|&who| self.entered(who, round).is_some()).collect()
    }

    /// The number of ordinary rounds, where that is fixed.
    pub(super) fn last_round(&self) -> Option<usize> {
        let enough_for_one_unbeaten =
            || self.field(0).len().next_power_of_two().ilog2().max(1) as usize;
        match self.shape.format {
            Format::Knockout => None,
            Format::Swiss => Some(self.shape.rounds.unwrap_or_else(enough_for_one_unbeaten)),
            Format::RoundRobin => self.shape.rounds,
        }
    }

    fn bye_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.entries.len()];
        self.rounds.iter().flat_map(|round| &round.byes).for_each(|&who| counts[who] += 1);
        counts
    }

    fn swiss_order(&self, field: &[Who]) -> Vec<Who> {
        let totals = self.totals();
        let mut order = self.lots.shuffled(field, self.rounds.len() as u64);
        order.sort_by_key(|&who| Reverse(totals[who].merit));
        order
    }

    fn round_robin(&self, round: usize, field: &[Who], meetings: &Meetings) -> Option<Draw> {
        let (founders, repeats) = (&self.field(0), self.shape.rounds.is_some());
        RoundRobin { round, founders, field, meetings, lots: &self.lots, repeats }
            .draw(self.shape.seats)
    }

    fn knockout_round(&self, round: usize) -> Option<Round> {
        // Heat winners are seeded first. A bye counts as a win, and a latecomer is seeded last.
        let mut seeds = vec![None; self.entries.len()];
        if let Some(last) = self.rounds.last() {
            last.byes.iter().for_each(|&who| seeds[who] = Some((1, Reverse(Default::default()))));
            for heat in &last.heats {
                for line in heat.table.iter().filter(|line| heat.advances(line)) {
                    seeds[line.who] = Some((line.place, Reverse(line.tally.merit)));
                }
            }
        }
        let mut order = self.lots.shuffled(&self.field(round), round as u64);
        order.retain(|&who| seeds[who].is_some() || self.entered(who, round) == Some(round));
        order.sort_by_key(|&who| (seeds[who].is_none(), seeds[who]));
        let is_final = order.len() <= self.shape.seats;
        let draw = (order.len() >= 2)
            .then(|| draw::knockout(order, self.shape.seats, &self.bye_counts()))?;
        Some(match is_final {
            true => self.round_of(RoundKind::Final, draw, |_| (1..=PODIUM).collect()),
            false => self.round_of(RoundKind::Ordinary, draw, |size| vec![size.div_ceil(2)]),
        })
    }

    /// A heat for each tie that touches the podium.
    fn play_off_round(&self, field: &[Who]) -> Option<Round> {
        let totals = self.totals();
        let key = |&who: &Who| Reverse(self.table_merit(&totals[who]));
        let mut order = self.lots.shuffled(field, self.rounds.len() as u64);
        order.retain(|&who| !totals[who].never_came());
        order.sort_by_key(key);
        let (mut heats, mut above) = (Vec::new(), 0);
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
        let Some(last) =
            self.rounds.last().filter(|last| last.kind == RoundKind::Ordinary && !self.is_over())
        else {
            return Vec::new();
        };
        let first = self.rounds.len();
        let field = self.field(first);
        let sized = |count: usize| {
            let sizes = heat_sizes(count, self.shape.seats);
            (count >= 2).then(|| Forecast {
                byes: count - sizes.iter().sum::<usize>(),
                sizes,
                draw: None,
            })
        };
        let rounds = first..self.last_round().unwrap_or(usize::MAX);
        match self.shape.format {
            Format::Swiss => rounds.map_while(|_| sized(field.len())).collect(),
            Format::Knockout => {
                let latecomers =
                    field.iter().filter(|&&who| self.entered(who, first) == Some(first)).count();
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
                    let draw = (field.len() >= 2)
                        .then(|| self.round_robin(round, &field, &meetings))??;
                    draw.heats.iter().for_each(|heat| meetings.count(heat, 1));
                    Some(Forecast {
                        sizes: draw.heats.iter().map(Vec::len).collect(),
                        byes: draw.byes.len(),
                        draw: Some(draw),
                    })
                };
                rounds.map_while(draw).collect()
            }
        }
    }
}

fn count_meetings(meetings: &mut Meetings, round: &Round, change: i16) {
    if round.kind == RoundKind::Ordinary {
        round.heats.iter().for_each(|heat| meetings.count(&heat.entrants, change));
    }
}
