//! A division's table, at any point.

use std::cmp::Reverse;

use serde::Serialize;

use super::heat::TieBreak;
use super::ids::EntrantId;
use super::next_round::{PODIUM, RoundKind};
use super::points::{SortKey, Totals};
use super::progress::Bracket;
use crate::contest::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    In,
    KnockedOut,
    /// Forfeited a knockout's heat, or every heat of another format.
    Forfeited,
    Withdrawn,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    pub entrant: EntrantId,
    /// Equals share a rank.
    pub rank: usize,
    pub status: Status,
    /// What it is ranked by: a Swiss's total, a round-robin's mean game, or its last heat of a knockout.
    pub sort_key: SortKey,
    /// Every game that counts, play-offs too.
    pub totals: Totals,
    pub tie_break: Option<TieBreak>,
    /// How far it got in a knockout.
    stage: usize,
    /// Its place in a final or a play-off.
    place: usize,
}

impl Standing {
    /// A lesser value ranks higher. `adjust` can leave the margin out of the comparison.
    fn key(&self, adjust: fn(SortKey) -> SortKey) -> impl Ord + use<> {
        (
            self.status == Status::Withdrawn,
            Reverse(self.stage),
            self.status == Status::Forfeited,
            Reverse(adjust(self.sort_key)),
        )
    }

    /// Puts the entrant in a round of a knockout that it reached without playing.
    fn skip_to(&mut self, round: usize) {
        self.stage = round;
        self.status = Status::In;
        self.sort_key = SortKey::default();
    }

    pub fn is_on_podium(&self) -> bool {
        self.rank <= PODIUM && matches!(self.status, Status::In | Status::KnockedOut)
    }
}

/// Everyone who ever entered, best first.
pub fn standings(bracket: &Bracket) -> Vec<Standing> {
    let is_knockout = bracket.structure.format == Format::Knockout;
    let planner = bracket.planner();
    let standing = |(entrant, totals): (EntrantId, Totals)| Standing {
        entrant,
        rank: 0,
        status: if !is_knockout && totals.only_forfeited() {
            Status::Forfeited
        } else {
            Status::In
        },
        sort_key: if is_knockout { SortKey::default() } else { planner.table_key(&totals) },
        totals,
        tie_break: None,
        stage: 0,
        place: 0,
    };
    let mut table: Vec<Standing> = planner.totals().into_iter().enumerate().map(standing).collect();
    add_rounds(bracket, &mut table);
    for standing in &mut table {
        match bracket.entrants.entered_since(standing.entrant, usize::MAX) {
            None => standing.status = Status::Withdrawn,
            Some(round) if is_knockout && round >= bracket.rounds().len() => {
                standing.skip_to(round)
            }
            Some(_) => {}
        }
    }

    let order = |standing: &Standing| (standing.key(|sort_key| sort_key), standing.place);
    table.sort_by_cached_key(|it| (order(it), bracket.entrants.name(it.entrant).to_lowercase()));
    let mut above = 0;
    for equals in table.chunk_by_mut(|a, b| order(a) == order(b)) {
        equals.iter_mut().for_each(|standing| standing.rank = above + 1);
        above += equals.len();
    }
    let by_points = |standing: &Standing| standing.key(SortKey::without_margin);
    for level in table.chunk_by_mut(|a, b| by_points(a) == by_points(b)) {
        if level[0].sort_key != level[level.len() - 1].sort_key {
            level.iter_mut().for_each(|it| it.tie_break = it.tie_break.or(Some(TieBreak::Margin)));
        }
    }
    table
}

/// Adds what the totals leave out: play-offs, and how far each entrant got in a knockout.
fn add_rounds(bracket: &Bracket, table: &mut [Standing]) {
    let is_knockout = bracket.structure.format == Format::Knockout;
    for (index, round) in bracket.rounds().iter().enumerate() {
        let is_ordinary = round.kind == RoundKind::Ordinary;
        if is_knockout {
            round.byes.iter().for_each(|&entrant| table[entrant].skip_to(index + 1));
        }
        for heat in &round.heats {
            for row in &heat.table {
                let standing = &mut table[row.entrant];
                standing.totals += row.play_offs;
                if !is_ordinary {
                    standing.place = row.place;
                    standing.tie_break = row.tie_break;
                }
                if is_knockout {
                    let advances = is_ordinary && heat.advances(row);
                    standing.stage = index + usize::from(advances);
                    standing.sort_key = row.totals.sort_key;
                    standing.status = match row.absent {
                        true => Status::Forfeited,
                        false if is_ordinary && heat.is_over() && !advances => Status::KnockedOut,
                        false => Status::In,
                    };
                }
            }
        }
    }
}
