//! A division's progress: the rulings and games so far, and the rounds that follow from them.
//!
//! A ruling names its round and a game names its position, so the order in which they arrive does
//! not matter. Adding them one at a time gives the same [`Bracket`] as [`Bracket::restore`].

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use snake_shared::GameId;

use super::entrants::EntrantList;
use super::grouping::MeetingCounts;
use super::heat::{GameLog, GameResult, Heat, ScoringInput};
use super::ids::{EntrantId, GameIndex, HeatId};
use super::next_round::{Round, RoundKind, RoundPlanner, Structure};

/// Keeps the random order that settles ties different from the one that makes draws.
const TIE_SALT: u64 = 1 << 32;

/// A decision that changes the rounds. It is stored as JSON, with rounds, heats and games counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "ruling", rename_all = "snake_case")]
pub enum Ruling {
    /// `name` is drawn from `round` on.
    Enter { name: String, round: usize },
    /// `name` is not drawn from `round` on. If it `leaves` a heat of the round before, it forfeits that.
    Withdraw { name: String, round: usize, leaves: bool },
    /// `names` forfeit the rest of their heat.
    Forfeit { round: usize, names: Vec<String> },
    /// `games` are played again, without the `absent` and with the `pardoned`.
    Void {
        round: usize,
        heat: usize,
        games: Vec<usize>,
        absent: Vec<String>,
        pardoned: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bracket {
    pub entrants: EntrantList,
    pub structure: Structure,
    logs: BTreeMap<HeatId, GameLog>,
    /// The round and entrant of each forfeit, including withdrawals during a heat.
    pub(super) absences: BTreeSet<(usize, EntrantId)>,
    /// How many rounds have begun. Their draws can no longer change.
    begun: usize,
    /// Every round up to the first that is not over.
    rounds: Vec<Round>,
    pub(super) meetings: MeetingCounts,
}

impl Bracket {
    /// A division with its rulings so far, in order. `seed` decides every draw.
    pub fn new<'a>(
        structure: Structure,
        seed: [u8; 32],
        names: &[String],
        rulings: impl IntoIterator<Item = &'a Ruling>,
    ) -> Self {
        let mut bracket = Self {
            entrants: EntrantList::new(seed),
            structure,
            logs: BTreeMap::new(),
            absences: BTreeSet::new(),
            begun: 0,
            rounds: Vec::new(),
            meetings: MeetingCounts::default(),
        };
        names.iter().for_each(|name| bracket.entrants.enter(name, 0));
        rulings.into_iter().for_each(|ruling| bracket.log_ruling(ruling));
        bracket.redraw_from(0);
        bracket
    }

    /// Adds stored games, in any order. Fails with the id of a game whose players were not drawn together.
    pub fn restore(
        mut self,
        games: impl IntoIterator<Item = (GameIndex, GameResult)>,
    ) -> Result<Self, GameId> {
        games.into_iter().for_each(|(index, played)| self.log_game(index, played));
        self.redraw_from(0);
        for (&id, log) in &self.logs {
            let drawn = self.heat(id).map_or(&[][..], |heat| &heat.entrants);
            for (_, played, _) in log.games() {
                if !played.results.iter().all(|result| drawn.contains(&result.entrant)) {
                    return Err(played.id);
                }
            }
        }
        Ok(self)
    }

    pub fn record(&mut self, index: GameIndex, played: GameResult) {
        self.log_game(index, played);
        self.rescore(index.heat.round, Some(index.heat.heat));
    }

    /// Fixes the draw of `round`, because one of its heats is starting.
    pub fn begin(&mut self, round: usize) {
        self.begun = self.begun.max(round + 1);
    }

    pub fn begun(&self) -> usize {
        self.begun
    }

    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    pub fn heat(&self, id: HeatId) -> Option<&Heat> {
        self.rounds.get(id.round)?.heats.get(id.heat)
    }

    /// A heat's stored games, each with its number in the heat and whether it is void.
    pub fn games(&self, id: HeatId) -> impl Iterator<Item = (usize, &GameResult, bool)> {
        self.logs.get(&id).into_iter().flat_map(GameLog::games)
    }

    /// Whether a game of the heat has been stored, or the heat has been voided.
    pub fn has_log(&self, id: HeatId) -> bool {
        self.logs.contains_key(&id)
    }

    /// A stored game's position, and whether it is void.
    pub fn find_game(&self, id: GameId) -> Option<(GameIndex, bool)> {
        self.logs.iter().rev().find_map(|(&heat, log)| {
            let (&(game, attempt), _) = log.played.iter().find(|(_, played)| played.id == id)?;
            Some((GameIndex { heat, game, attempt }, attempt != log.attempt(game)))
        })
    }

    /// How many stored games are not void.
    pub fn games_counted(&self) -> usize {
        self.logs.values().flat_map(GameLog::games).filter(|&(.., void)| !void).count()
    }

    /// The heat that an entrant has yet to finish, if it is drawn in one and has not forfeited it.
    pub fn heat_of(&self, entrant: EntrantId) -> Option<(HeatId, &Heat)> {
        self.open_heats()
            .find(|(_, heat)| heat.table.iter().any(|row| row.entrant == entrant && !row.absent))
    }

    /// The heats that are drawn and not over, which are all in the last round.
    pub fn open_heats(&self) -> impl Iterator<Item = (HeatId, &Heat)> {
        let round = self.rounds.len().saturating_sub(1);
        let heats = self.rounds.last().into_iter().flat_map(|round| round.heats.iter().enumerate());
        heats
            .filter(|(_, heat)| !heat.is_over())
            .map(move |(index, heat)| (HeatId { round, heat: index }, heat))
    }

    pub fn is_over(&self) -> bool {
        self.open_heats().next().is_none()
    }

    /// A heat's next game, and who takes each seat.
    pub fn next_game(&self, id: HeatId) -> Option<(GameIndex, &[EntrantId])> {
        let next = self.heat(id)?.next.as_ref()?;
        let attempt = self.logs.get(&id).map_or(0, |log| log.attempt(next.game));
        Some((GameIndex { heat: id, game: next.game, attempt }, &next.players))
    }

    pub fn planner(&self) -> RoundPlanner<'_> {
        let Self { structure, entrants, rounds, begun, meetings, .. } = self;
        RoundPlanner { structure: *structure, entrants, rounds, begun: *begun, meetings }
    }

    pub fn apply(&mut self, ruling: &Ruling) {
        self.log_ruling(ruling);
        match *ruling {
            Ruling::Enter { round, .. } | Ruling::Withdraw { round, leaves: false, .. } => {
                self.redraw_from(round)
            }
            Ruling::Withdraw { round, .. } => self.rescore(round.saturating_sub(1), None),
            Ruling::Forfeit { round, .. } => self.rescore(round, None),
            Ruling::Void { round, heat, .. } => self.rescore(round, Some(heat)),
        }
    }

    fn log_ruling(&mut self, ruling: &Ruling) {
        match ruling {
            Ruling::Enter { name, round } => {
                self.begun = self.begun.max(*round);
                self.entrants.enter(name, *round);
            }
            Ruling::Withdraw { name, round, leaves } => {
                self.begun = self.begun.max(*round);
                if let Some(entrant) = self.entrants.find(name) {
                    self.entrants.withdraw(entrant, *round);
                    if *leaves && *round > 0 {
                        self.absences.insert((round - 1, entrant));
                    }
                }
            }
            Ruling::Forfeit { round, names } => self.set_absent(*round, names, true),
            Ruling::Void { round, heat, games, absent, pardoned } => {
                self.set_absent(*round, absent, true);
                self.set_absent(*round, pardoned, false);
                let log = self.logs.entry(HeatId { round: *round, heat: *heat }).or_default();
                games.iter().for_each(|&game| *log.attempts.entry(game).or_default() += 1);
            }
        }
    }

    fn set_absent(&mut self, round: usize, names: &[String], absent: bool) {
        self.begin(round);
        for name in names {
            match self.entrants.find(name) {
                Some(entrant) if absent => self.absences.insert((round, entrant)),
                Some(entrant) => self.absences.remove(&(round, entrant)),
                None => continue,
            };
        }
    }

    /// Throws away the draws from `round` on, and makes them again.
    fn redraw_from(&mut self, round: usize) {
        self.meetings.grow_to(self.entrants.all().len());
        self.forget_from(round);
        self.draw_rounds();
    }

    /// Scores one heat of `round` again, or all, and draws whatever follows from that.
    fn rescore(&mut self, round: usize, only: Option<usize>) {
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
            let Some(round) = self.planner().next_round() else { return };
            count_meetings(&mut self.meetings, &round, 1);
            self.rounds.push(round);
            self.score(self.rounds.len() - 1, None);
        }
    }

    fn score(&mut self, round: usize, only: Option<usize>) {
        let Some(Round { heats, .. }) = self.rounds.get_mut(round) else { return };
        let unplayed = GameLog::default();
        let heats = heats.iter_mut().enumerate();
        for (index, heat) in heats.filter(|(index, _)| only.is_none_or(|only| only == *index)) {
            heat.score(&ScoringInput {
                log: self.logs.get(&HeatId { round, heat: index }).unwrap_or(&unplayed),
                seats: self.structure.seats,
                absent: &|entrant| self.absences.contains(&(round, entrant)),
                random_key: &|entrant| self.entrants.random_key(entrant, TIE_SALT + round as u64),
            });
        }
    }

    fn log_game(&mut self, index: GameIndex, played: GameResult) {
        self.begin(index.heat.round);
        self.logs.entry(index.heat).or_default().played.insert((index.game, index.attempt), played);
    }
}

fn count_meetings(meetings: &mut MeetingCounts, round: &Round, change: i16) {
    if round.kind == RoundKind::Ordinary {
        round.heats.iter().for_each(|heat| meetings.count(&heat.entrants, change));
    }
}
