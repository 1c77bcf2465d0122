//! One division's rounds, as a pure function of its terms, the host's rulings and the stored games.
//!
//! A ruling names the round that it touches and a game names its slot, so it does not matter how the two were
//! interleaved. Feeding a [`Bracket`] one fact at a time gives what [`Bracket::restore`] gives for all at once.

mod draw;
mod heat;
mod mix;
mod points;
mod rounds;
mod ruling;
mod standings;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use snake_shared::GameId;

pub use heat::{Heat, Log, MOST_PLAY_OFFS, Played, TieBreak};
pub use points::Finish;
pub use rounds::Forecast;
pub use ruling::Ruling;
pub use standings::{Standing, Status};

use self::draw::Lots;
use self::mix::Meetings;
use crate::contest::{Format, name_key};

/// An entrant's number within its division.
pub type Who = usize;

/// What shapes the rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub format: Format,
    pub seats: usize,
    pub games: usize,
    pub rounds: Option<usize>,
}

/// Rounds, heats and games all count from 0 here, and from 1 wherever people see them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HeatId {
    pub round: usize,
    pub heat: usize,
}

/// A game's place in the division. A void game is played again as the next take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub heat: HeatId,
    pub game: usize,
    pub take: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoundKind {
    Ordinary,
    /// A knockout's last heat.
    Final,
    /// Settles the podium of a table.
    PlayOff,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    pub kind: RoundKind,
    pub heats: Vec<Heat>,
    pub byes: Vec<Who>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    name: String,
    /// Each time that it entered (true) or withdrew, and the first round that this affects.
    moves: Vec<(usize, bool)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bracket {
    shape: Shape,
    luck: [u8; 32],
    entries: Vec<Entry>,
    numbers: BTreeMap<String, Who>,
    lots: Lots,
    logs: BTreeMap<HeatId, Log>,
    /// Who has forfeited or left, in which round.
    absences: BTreeSet<(usize, Who)>,
    /// How many rounds have begun. Their draws can no longer change.
    begun: usize,
    /// Up to the first that is not over.
    rounds: Vec<Round>,
    meetings: Meetings,
}

impl Bracket {
    /// A division with its rulings so far, in order. `luck` decides every draw.
    pub fn new<'a>(
        shape: Shape,
        luck: [u8; 32],
        names: &[String],
        rulings: impl IntoIterator<Item = &'a Ruling>,
    ) -> Self {
        let mut bracket = Self {
            shape,
            luck,
            entries: Vec::new(),
            numbers: BTreeMap::new(),
            lots: Lots::default(),
            logs: BTreeMap::new(),
            absences: BTreeSet::new(),
            begun: 0,
            rounds: Vec::new(),
            meetings: Meetings::default(),
        };
        for name in names {
            bracket.admit(name, 0);
        }
        for ruling in rulings {
            bracket.note(ruling);
        }
        bracket.redraw_from(0);
        bracket
    }

    /// Adds stored games, in any order. Fails with the id of a game whose players were not drawn together.
    pub fn restore(
        mut self,
        games: impl IntoIterator<Item = (Slot, Played)>,
    ) -> Result<Self, GameId> {
        games.into_iter().for_each(|(slot, played)| self.log_game(slot, played));
        self.redraw_from(0);
        for (&id, log) in &self.logs {
            let drawn = self.heat(id).map_or(&[][..], |heat| &heat.entrants);
            for (_, played, _) in log.games() {
                if !played.finishes.iter().all(|finish| drawn.contains(&finish.who)) {
                    return Err(played.id);
                }
            }
        }
        Ok(self)
    }

    pub fn record(&mut self, slot: Slot, played: Played) {
        self.log_game(slot, played);
        self.rescore(slot.heat.round, Some(slot.heat.heat));
    }

    /// Fixes the draw of `round`, because one of its heats is starting.
    pub fn begin(&mut self, round: usize) {
        self.begun = self.begun.max(round + 1);
    }

    pub fn begun(&self) -> usize {
        self.begun
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    pub fn heat(&self, id: HeatId) -> Option<&Heat> {
        self.rounds.get(id.round)?.heats.get(id.heat)
    }

    pub fn log(&self, id: HeatId) -> Option<&Log> {
        self.logs.get(&id)
    }

    /// Where a stored game stands, and whether it is void.
    pub fn find_game(&self, id: GameId) -> Option<(Slot, bool)> {
        self.logs.iter().rev().find_map(|(&heat, log)| {
            let (&(game, take), _) = log.played.iter().find(|(_, played)| played.id == id)?;
            Some((Slot { heat, game, take }, take != log.take(game)))
        })
    }

    /// How many stored games are not void.
    pub fn games_counted(&self) -> usize {
        self.logs.values().flat_map(Log::games).filter(|&(.., void)| !void).count()
    }

    /// The heat that `who` has yet to finish, if it is drawn in one and has not forfeited it.
    pub fn heat_of(&self, who: Who) -> Option<(HeatId, &Heat)> {
        self.open_heats()
            .find(|(_, heat)| heat.table.iter().any(|line| line.who == who && !line.absent))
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
    pub fn next_game(&self, id: HeatId) -> Option<(Slot, &[Who])> {
        let next = self.heat(id)?.next.as_ref()?;
        let take = self.log(id).map_or(0, |log| log.take(next.game));
        Some((Slot { heat: id, game: next.game, take }, &next.players))
    }

    pub fn everyone(&self) -> std::ops::Range<Who> {
        0..self.entries.len()
    }

    pub fn name(&self, who: Who) -> &str {
        &self.entries[who].name
    }

    pub fn find(&self, name: &str) -> Option<Who> {
        self.numbers.get(&name_key(name)).copied()
    }

    pub fn is_withdrawn(&self, who: Who) -> bool {
        self.entered(who, usize::MAX).is_none()
    }

    /// The round from which `who` was entered, if it is still entered in `round`.
    fn entered(&self, who: Who, round: usize) -> Option<usize> {
        let &(from, enters) = self.entries[who].moves.iter().rfind(|&&(from, _)| from <= round)?;
        enters.then_some(from)
    }

    fn admit(&mut self, name: &str, round: usize) {
        let key = name_key(name);
        let who = *self.numbers.entry(key.clone()).or_insert(self.entries.len());
        if who == self.entries.len() {
            let hash = blake3::keyed_hash(&self.luck, key.as_bytes());
            self.lots
                .0
                .push(u64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index])));
            self.entries.push(Entry { name: name.to_owned(), moves: Vec::new() });
        }
        self.entries[who].moves.push((round, true));
    }

    fn log_game(&mut self, slot: Slot, played: Played) {
        self.begin(slot.heat.round);
        self.logs.entry(slot.heat).or_default().played.insert((slot.game, slot.take), played);
    }
}

#[cfg(test)]
mod tests;
