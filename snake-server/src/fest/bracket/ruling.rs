//! The host's decisions that change a division's rounds.
//!
//! Each is made in two steps, so that it can be stored before it counts: a method checks a wish and words it as a
//! [`Ruling`], and [`Bracket::apply`] carries that out.

use serde::{Deserialize, Serialize};

use super::{Bracket, HeatId, RoundKind, Status, Who};

/// Stored as JSON, with rounds, heats and games counted from 0.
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

impl Bracket {
    pub fn apply(&mut self, ruling: &Ruling) {
        self.note(ruling);
        match *ruling {
            Ruling::Enter { round, .. } | Ruling::Withdraw { round, leaves: false, .. } => {
                self.redraw_from(round)
            }
            Ruling::Withdraw { round, .. } => self.rescore(round.saturating_sub(1), None),
            Ruling::Forfeit { round, .. } => self.rescore(round, None),
            Ruling::Void { round, heat, .. } => self.rescore(round, Some(heat)),
        }
    }

    pub(super) fn note(&mut self, ruling: &Ruling) {
        match ruling {
            Ruling::Enter { name, round } => {
                self.begun = self.begun.max(*round);
                self.admit(name, *round);
            }
            Ruling::Withdraw { name, round, leaves } => {
                self.begun = self.begun.max(*round);
                if let Some(who) = self.find(name) {
                    self.entries[who].moves.push((*round, false));
                    self.absences
                        .extend(round.checked_sub(1).filter(|_| *leaves).map(|round| (round, who)));
                }
            }
            Ruling::Forfeit { round, names } => self.mark(*round, names, true),
            Ruling::Void { round, heat, games, absent, pardoned } => {
                self.mark(*round, absent, true);
                self.mark(*round, pardoned, false);
                let log = self.logs.entry(HeatId { round: *round, heat: *heat }).or_default();
                games.iter().for_each(|&game| *log.takes.entry(game).or_default() += 1);
            }
        }
    }

    fn mark(&mut self, round: usize, names: &[String], absent: bool) {
        self.begin(round);
        for name in names {
            match self.find(name) {
                Some(who) if absent => self.absences.insert((round, who)),
                Some(who) => self.absences.remove(&(round, who)),
                None => continue,
            };
        }
    }

    /// A latecomer, or one who withdrew, joins the first round that has not begun.
    pub fn enter(&self, name: &str) -> Result<Ruling, String> {
        if self.find(name).is_some_and(|who| !self.is_withdrawn(who)) {
            return Err(format!("{name} is already entered"));
        }
        let under_way = self.begun.checked_sub(1).and_then(|round| self.rounds.get(round));
        let is_last = |round: &super::Round| {
            round.kind != RoundKind::Ordinary
                || self.is_over()
                || self.last_round().is_some_and(|last| self.begun >= last)
        };
        if under_way.is_some_and(is_last) {
            return Err(format!(
                "it is too late for {name} to enter: the division's last round has begun"
            ));
        }
        Ok(Ruling::Enter { name: name.to_owned(), round: self.begun })
    }

    pub fn withdraw(&self, who: Who) -> Result<Ruling, String> {
        let name = self.name(who).to_owned();
        let is_out = |standing: &super::Standing| {
            standing.who == who && standing.status == Status::KnockedOut
        };
        if self.is_withdrawn(who) {
            return Err(format!("{name} has already withdrawn"));
        } else if self.is_over() && self.begun > 0 {
            return Err(format!("{name}'s division is over"));
        } else if self.standings().iter().any(is_out) {
            return Err(format!("{name} is already knocked out"));
        }
        let leaves = self
            .open_heats()
            .any(|(id, heat)| id.round < self.begun && heat.entrants.contains(&who));
        Ok(Ruling::Withdraw { name, round: self.begun, leaves })
    }

    /// Fails unless `who` could change its bot without spoiling a heat.
    pub fn may_change_bot(&self, who: Who) -> Result<(), String> {
        let has_games =
            |(id, _)| self.log(id).is_some_and(|log| log.games().any(|(.., void)| !void));
        if self.is_over() && self.begun > 0 {
            Err(format!("{}'s division is over", self.name(who)))
        } else if self.heat_of(who).is_some_and(has_games) {
            Err(format!("{} is partway through a heat", self.name(who)))
        } else {
            Ok(())
        }
    }

    pub fn forfeit(&self, round: usize, missing: &[Who]) -> Ruling {
        Ruling::Forfeit {
            round,
            names: missing.iter().map(|&who| self.name(who).to_owned()).collect(),
        }
    }

    /// Voids one game of a heat, and the play-offs that followed from it.
    /// With no `game` it voids them all, and those who forfeited may play after all.
    /// `under_way` is the heat's game that is being played, and so is not stored yet.
    pub fn void(
        &self,
        id: HeatId,
        game: Option<usize>,
        under_way: Option<usize>,
    ) -> Result<Ruling, String> {
        let heat =
            self.heat(id).filter(|_| id.round < self.begun).ok_or("that heat has not begun")?;
        if id.round + 1 < self.begun {
            return Err(format!(
                "round {} was drawn from that result and has begun, so the result stands",
                id.round + 2
            ));
        }
        let stored =
            self.log(id).and_then(|log| log.games().map(|(game, ..)| game + 1).max()).unwrap_or(0);
        let end = stored.max(game.max(under_way).map_or(0, |game| game + 1));
        let is_spoiled =
            |&other: &usize| game.is_none_or(|game| other == game || other >= heat.games.max(game));
        let names = |wanted: &dyn Fn(Who) -> bool| {
            heat.entrants
                .iter()
                .filter(|&&who| wanted(who))
                .map(|&who| self.name(who).to_owned())
                .collect()
        };
        Ok(Ruling::Void {
            round: id.round,
            heat: id.heat,
            games: (0..end).filter(is_spoiled).collect(),
            absent: names(&|who| self.is_withdrawn(who)),
            pardoned: names(&|who| {
                game.is_none()
                    && !self.is_withdrawn(who)
                    && self.absences.contains(&(id.round, who))
            }),
        })
    }
}
