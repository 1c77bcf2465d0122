//! The host's commands that start, stop and void games.

use std::time::Duration;

use snake_shared::GameId;

use super::{Driver, HeatKey};
use crate::contest::{CommandError, Division};
use crate::fest::Command;
use crate::fest::bracket::{HeatId, Ruling, Who};
use crate::fest::record::Decision;
use crate::store::StoreError;
use crate::text::{count, list};

impl From<StoreError> for CommandError {
    fn from(error: StoreError) -> Self {
        Self(format!("nothing was changed, because {error}"))
    }
}

impl Driver {
    pub(super) async fn obey(&mut self, command: Command) -> Result<String, CommandError> {
        match command {
            Command::Start { division, round, heat } => self.start(division, round, heat, 1),
            Command::StartRound { division, round } => {
                self.start(division, round, None, usize::MAX)
            }
            Command::Pause => self.pause(true),
            Command::Resume => self.pause(false),
            Command::Forfeit { division, heat } => self.end_grace(division, heat).await,
            Command::Replay { game } => self.replay_game(game).await,
            Command::ReplayHeat { division, round, heat } => {
                self.replay_heat(division, round, heat).await
            }
            Command::Withdraw { division, name } => self.withdraw(division, &name).await,
            Command::Add { division, name } => self.add(division, &name).await,
            Command::ReplaceBot { name } => self.replace_bot(&name).await,
            Command::Check { name } => self.recall(&name),
            Command::Reissue { division, name } => self.reissue(division, &name).await,
        }
    }

    /// The division that the host named, or else the only one that `fits`.
    pub(super) fn division(
        &self,
        named: Option<Division>,
        fits: impl Fn(Division) -> bool,
    ) -> Result<Division, CommandError> {
        let all = self.book.divisions();
        let fitting: Vec<Division> = all.iter().copied().filter(|&it| fits(it)).collect();
        match (named, fitting.as_slice()) {
            (Some(named), _) if all.contains(&named) => Ok(named),
            (Some(named), _) => Err(format!("this fest has no {named} division").into()),
            (None, &[only]) => Ok(only),
            // The command fails in either, and says why.
            (None, []) => Ok(all[0]),
            (None, _) => Err("say which division: human or automated".into()),
        }
    }

    pub(super) fn names(&self, division: Division, entrants: &[Who]) -> Vec<&str> {
        entrants.iter().map(|&who| self.book.bracket(division).name(who)).collect()
    }

    fn start(
        &mut self,
        division: Option<Division>,
        round: Option<usize>,
        heat: Option<usize>,
        most: usize,
    ) -> Result<String, CommandError> {
        let wanted = |division| {
            let is_meant = |id: &HeatId| heat.is_none_or(|heat| heat == id.heat + 1);
            self.drawn_heats(division).into_iter().filter(is_meant).take(most).collect::<Vec<_>>()
        };
        let division = self.division(division, |division| !wanted(division).is_empty())?;
        let (heats, bracket) = (wanted(division), self.book.bracket(division));
        let current = bracket.rounds().len();
        let Some(&first) = heats.first() else {
            return Err(match heat {
                _ if self.book.is_over() => "the fest is over".into(),
                _ if bracket.is_over() => format!("the {division} division is over"),
                Some(heat) => format!("no heat {heat} is waiting to start"),
                None => "every heat of this round has been started".into(),
            }
            .into());
        };
        if let Some(round) = round.filter(|&round| round != current) {
            return Err(
                format!("the {division} division is in round {current}, not {round}").into()
            );
        }
        self.may_begin(division, first.round)?;
        heats.iter().for_each(|&id| self.call((division, id)));

        let what = match heats.len() {
            1 => format!("heat {}", first.heat + 1),
            several => count(several, "heat"),
        };
        let when = if self.paused.is_some() { ", once the fest is resumed" } else { "" };
        Ok(format!("Starting {what} of the {division} division{when}."))
    }

    fn pause(&mut self, pause: bool) -> Result<String, CommandError> {
        match (pause, self.paused.is_some(), &self.stalled) {
            (true, true, _) => return Err("the fest is already paused".into()),
            (false, false, None) => return Err("the fest is not paused".into()),
            (false, false, Some((error, _))) => {
                return Err(format!("the fest will go on by itself, but {error}").into());
            }
            _ => self.set_paused(pause.then(|| "the host has paused the fest".into())),
        }
        Ok(if pause { "Games and grace periods are stopped." } else { "The fest goes on." }.into())
    }

    async fn end_grace(
        &mut self,
        division: Option<Division>,
        heat: Option<usize>,
    ) -> Result<String, CommandError> {
        let waiting = |division| {
            let calls = self.calls.iter().filter(|&(&(other, id), call)| {
                other == division
                    && heat.is_none_or(|heat| heat == id.heat + 1)
                    && call.grace.is_some()
            });
            calls.map(|(&key, _)| key).collect::<Vec<HeatKey>>()
        };
        let division = self.division(division, |division| !waiting(division).is_empty())?;
        let keys = waiting(division);
        let Some(&first) = keys.first() else {
            return Err("no such heat is waiting for anyone: start it first".into());
        };
        let games = keys.iter().filter_map(|key| self.book.bracket(division).next_game(key.1));
        let no_shows: Vec<Who> =
            games.flat_map(|(_, players)| self.no_shows(division, players)).collect();
        if !no_shows.is_empty() {
            self.forfeit(first, &no_shows).await?;
        }
        for key in keys {
            self.call_mut(key).grace.iter_mut().for_each(|grace| grace.left = Duration::ZERO);
        }
        Ok(match self.names(division, &no_shows).as_slice() {
            [] => "Nobody forfeits: everyone is connected, and is called to a seat.".into(),
            names => format!("No longer waiting for {}.", list(names)),
        })
    }

    async fn replay_game(&mut self, id: GameId) -> Result<String, CommandError> {
        let mut games = self.calls.values().filter_map(|call| call.game.as_ref());
        let under_way = games.find(|game| game.id == id);
        let found = under_way.map(|game| (game.fixture.division, game.fixture.slot(), game.void));
        let Some((division, slot, void)) = found.or_else(|| self.book.find_game(id)) else {
            return Err(format!("#{id} is not a game of this fest").into());
        };
        if void {
            return Err(format!("game #{id} is already void").into());
        }
        self.void((division, slot.heat), Some(slot.game)).await?;
        Ok(format!("Game #{id} is void, and is played again."))
    }

    async fn replay_heat(
        &mut self,
        division: Option<Division>,
        round: Option<usize>,
        heat: usize,
    ) -> Result<String, CommandError> {
        let id = |division| {
            let bracket = self.book.bracket(division);
            let round = round.unwrap_or(bracket.begun()).checked_sub(1)?;
            let id = HeatId { round, heat: heat.checked_sub(1)? };
            let drawn = bracket.heat(id)?;
            let is_touched =
                bracket.log(id).is_some() || drawn.table.iter().any(|line| line.absent);
            (is_touched || self.calls.contains_key(&(division, id))).then_some(id)
        };
        let division = self.division(division, |division| id(division).is_some())?;
        let id = id(division).ok_or_else(|| format!("no heat {heat} has been started"))?;
        self.void((division, id), None).await?;
        Ok(format!(
            "Heat {heat} of round {} of the {division} division is void, and is played again.",
            id.round + 1
        ))
    }

    /// Voids one game of a heat or all of them, and starts the heat again.
    async fn void(&mut self, key: HeatKey, game: Option<usize>) -> Result<(), CommandError> {
        let (division, id) = key;
        let bracket = self.book.bracket(division);
        let under_way = self.calls.get(&key).and_then(|call| call.game.as_ref());
        let under_way = under_way.filter(|it| !it.void).map(|it| (it.fixture.slot().game, it.id));
        let ruling = bracket.void(id, game, under_way.map(|(number, _)| number))?;
        let Ruling::Void { games, .. } = &ruling else { unreachable!("voiding gives a Void") };
        let stored = bracket.log(id).into_iter().flat_map(|log| log.games());
        let counted =
            stored.filter(|(.., void)| !void).map(|(number, played, _)| (number, played.id));
        let spoiled = counted.chain(under_way).filter(|(number, _)| games.contains(number));
        let voids: Vec<GameId> = spoiled.map(|(_, id)| id).collect();

        self.decide(Decision::Ruling { division, ruling }, &voids).await?;
        self.call(key);
        let call = self.call_mut(key);
        call.grace = None;
        if let Some(game) = call.game.as_mut().filter(|game| voids.contains(&game.id)) {
            game.void = true;
            game.live.iter().for_each(|live| live.control().cut_short());
        }
        Ok(())
    }
}
