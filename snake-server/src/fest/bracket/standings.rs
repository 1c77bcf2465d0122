//! A division's table, at any point.

use std::cmp::Reverse;

use serde::Serialize;

use super::heat::TieBreak;
use super::points::{Merit, Tally};
use super::{Bracket, RoundKind, Who};
use crate::contest::Format;

/// The places that are never shared by those who could play them off.
pub(super) const PODIUM: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    In,
    KnockedOut,
    /// Forfeited a knockout's heat, or every heat of a table.
    Forfeited,
    Withdrawn,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    pub who: Who,
    /// Equals share a rank.
    pub rank: usize,
    pub status: Status,
    /// What it is ranked by: a Swiss's total, a round-robin's mean game, or its last heat of a knockout.
    pub merit: Merit,
    /// Every game that counts, play-offs too.
    pub tally: Tally,
    pub tie_break: Option<TieBreak>,
    /// How far it got in a knockout.
    stage: usize,
    /// Its place in a final or a play-off.
    place: usize,
}

impl Standing {
    /// The lesser is the better. Merit counts only as `merit` reads it.
    fn key(&self, merit: fn(Merit) -> Merit) -> impl Ord + use<> {
        (
            self.status == Status::Withdrawn,
            Reverse(self.stage),
            self.status == Status::Forfeited,
            Reverse(merit(self.merit)),
        )
    }

    pub fn is_on_podium(&self) -> bool {
        self.rank <= PODIUM && matches!(self.status, Status::In | Status::KnockedOut)
    }
}

impl Bracket {
    /// What everyone has earned outside play-offs.
    pub(super) fn totals(&self) -> Vec<Tally> {
        let mut totals = vec![Tally::default(); self.entries.len()];
        for (index, round) in self.rounds.iter().enumerate() {
            round
                .heats
                .iter()
                .flat_map(|heat| &heat.table)
                .for_each(|line| totals[line.who] += line.tally);
            if self.shape.format == Format::Swiss && index < self.begun {
                round
                    .byes
                    .iter()
                    .for_each(|&who| totals[who] += Tally::walkovers(self.shape.games));
            }
        }
        totals
    }

    /// Byes, latecomers and withdrawals give a round-robin's entrants different numbers of games, so it takes the mean.
    pub(super) fn table_merit(&self, total: &Tally) -> Merit {
        if self.shape.format == Format::RoundRobin { total.mean() } else { total.merit }
    }

    /// Everyone who ever entered, best first.
    pub fn standings(&self) -> Vec<Standing> {
        let is_knockout = self.shape.format == Format::Knockout;
        let standing = |(who, tally): (Who, Tally)| Standing {
            who,
            rank: 0,
            status: if !is_knockout && tally.never_came() { Status::Forfeited } else { Status::In },
            merit: if is_knockout { Merit::default() } else { self.table_merit(&tally) },
            tally,
            tie_break: None,
            stage: 0,
            place: 0,
        };
        let mut table: Vec<Standing> =
            self.totals().into_iter().enumerate().map(standing).collect();
        self.add_rounds(&mut table);
        for standing in &mut table {
            match self.entered(standing.who, usize::MAX) {
                None => standing.status = Status::Withdrawn,
                Some(round) if is_knockout && round >= self.rounds.len() => {
                    (standing.status, standing.stage, standing.merit) =
                        (Status::In, round, Merit::default());
                }
                Some(_) => {}
            }
        }

        let order = |standing: &Standing| (standing.key(|merit| merit), standing.place);
        table.sort_by_cached_key(|standing| {
            (order(standing), self.name(standing.who).to_lowercase())
        });
        let mut above = 0;
        for equals in table.chunk_by_mut(|a, b| order(a) == order(b)) {
            equals.iter_mut().for_each(|standing| standing.rank = above + 1);
            above += equals.len();
        }
        for level in
            table.chunk_by_mut(|a, b| a.key(Merit::without_margin) == b.key(Merit::without_margin))
        {
            if level[0].merit != level[level.len() - 1].merit {
                level.iter_mut().for_each(|standing| {
                    standing.tie_break = standing.tie_break.or(Some(TieBreak::Margin))
                });
            }
        }
        table
    }

    /// Adds what the totals leave out: play-offs, and the course of a knockout.
    fn add_rounds(&self, table: &mut [Standing]) {
        let is_knockout = self.shape.format == Format::Knockout;
        for (index, round) in self.rounds.iter().enumerate() {
            for &who in round.byes.iter().filter(|_| is_knockout) {
                (table[who].stage, table[who].status, table[who].merit) =
                    (index + 1, Status::In, Merit::default());
            }
            for (heat, line) in
                round.heats.iter().flat_map(|heat| heat.table.iter().map(move |line| (heat, line)))
            {
                let standing = &mut table[line.who];
                standing.tally += line.play_offs;
                if round.kind != RoundKind::Ordinary {
                    (standing.place, standing.tie_break) = (line.place, line.tie_break);
                }
                if is_knockout {
                    let is_ordinary = round.kind == RoundKind::Ordinary;
                    let advances = is_ordinary && heat.advances(line);
                    standing.stage = index + usize::from(advances);
                    standing.merit = line.tally.merit;
                    standing.status = match line.absent {
                        true => Status::Forfeited,
                        false if is_ordinary && heat.is_over() && !advances => Status::KnockedOut,
                        false => Status::In,
                    };
                }
            }
        }
    }
}
