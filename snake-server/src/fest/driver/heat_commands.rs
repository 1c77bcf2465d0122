//! The host's commands that start, pause and void heats and games.

use std::time::Duration;

use snake_shared::GameId;

use super::heats::HeatKey;
use super::lookup::{Reply, find_division};
use super::scheduler::{PAUSED_BY_HOST, Scheduler};
use crate::contest::{CommandError, Division};
use crate::fest::bracket::{EntrantId, HeatId, Ruling, host_rulings};
use crate::fest::stored::Decision;
use crate::text::{count, list};

/// Starts `heat`, or else up to `limit` of the heats that are waiting.
pub(super) fn start(
    fest: &mut Scheduler,
    named: Option<Division>,
    round: Option<usize>,
    heat: Option<usize>,
    limit: usize,
) -> Reply {
    let matching = |division| -> Vec<HeatId> {
        let unstarted = fest.heats.unstarted(&fest.state, division).into_iter();
        unstarted.filter(|id| heat.is_none_or(|heat| heat == id.heat + 1)).take(limit).collect()
    };
    let division = find_division(&fest.state, named, |it| !matching(it).is_empty())?;
    let heats = matching(division);
    let bracket = fest.state.bracket(division);
    let Some(&first) = heats.first() else {
        return Err(CommandError(match heat {
            _ if fest.state.is_over() => "the fest is over".into(),
            _ if bracket.is_over() => format!("the {division} division is over"),
            Some(heat) => format!("no heat {heat} is waiting to start"),
            None => "every heat of this round has been started".into(),
        }));
    };
    let current = bracket.rounds().len();
    if let Some(round) = round.filter(|&round| round != current) {
        return Err(format!("the {division} division is in round {current}, not {round}").into());
    }
    fest.may_begin(division, first.round)?;
    for &id in &heats {
        fest.heats.activate(&mut fest.state, (division, id));
    }

    let what = match heats.len() {
        1 => format!("heat {}", first.heat + 1),
        several => count(several, "heat"),
    };
    let when = if fest.pause_reason.is_some() { ", once the fest is resumed" } else { "" };
    Ok(format!("Starting {what} of the {division} division{when}."))
}

pub(super) async fn pause(fest: &mut Scheduler) -> Reply {
    if fest.pause_reason.is_some() {
        return Err("the fest is already paused".into());
    }
    fest.set_paused(Some(PAUSED_BY_HOST.into()));
    let caveat =
        fest.persistence.writer.store().remember_pause(fest.persistence.contest, true).await;
    Ok(format!("Games and grace periods are stopped.{caveat}"))
}

pub(super) async fn resume(fest: &mut Scheduler) -> Reply {
    if fest.pause_reason.is_some() {
        fest.set_paused(None);
        let caveat =
            fest.persistence.writer.store().remember_pause(fest.persistence.contest, false).await;
        return Ok(format!("The fest goes on.{caveat}"));
    }
    match fest.persistence.writer.stall() {
        Some(error) => Err(format!("the fest will go on by itself, but {error}").into()),
        None => Err("the fest is not paused".into()),
    }
}

pub(super) async fn end_grace_period(
    fest: &mut Scheduler,
    named: Option<Division>,
    heat: Option<usize>,
) -> Reply {
    let waiting = |division| -> Vec<HeatKey> {
        let keys = fest.heats.by_key.iter().filter(|(_, it)| it.grace.is_some()).map(|it| *it.0);
        keys.filter(|key| key.0 == division && heat.is_none_or(|n| n == key.1.heat + 1)).collect()
    };
    let division = find_division(&fest.state, named, |it| !waiting(it).is_empty())?;
    let keys = waiting(division);
    let &first = keys.first().ok_or("no such heat is waiting for anyone: start it first")?;
    let games = keys.iter().filter_map(|key| fest.state.bracket(division).next_game(key.1));
    let no_shows: Vec<EntrantId> =
        games.flat_map(|(_, players)| fest.no_shows(division, players)).collect();
    if !no_shows.is_empty() {
        fest.forfeit(first, &no_shows).await?;
    }
    for key in keys {
        if let Some(grace) = &mut fest.heats.get_mut(key).grace {
            grace.left = Duration::ZERO;
        }
    }
    Ok(match fest.state.bracket(division).entrants.names(&no_shows).as_slice() {
        [] => "Nobody forfeits: everyone is connected, and is called to a seat.".into(),
        names => format!("No longer waiting for {}.", list(names)),
    })
}

pub(super) async fn replay_game(fest: &mut Scheduler, id: GameId) -> Reply {
    let running = fest.heats.games().find(|(_, game)| game.id == id);
    let found = running.map(|(key, game)| (key.0, game.slot.index(), game.void));
    let Some((division, index, is_void)) = found.or_else(|| fest.state.find_game(id)) else {
        return Err(format!("#{id} is not a game of this fest").into());
    };
    if is_void {
        return Err(format!("game #{id} is already void").into());
    }
    void(fest, (division, index.heat), Some(index.game)).await?;
    Ok(format!("Game #{id} is void, and is played again."))
}

pub(super) async fn replay_heat(
    fest: &mut Scheduler,
    named: Option<Division>,
    round: Option<usize>,
    heat: usize,
) -> Reply {
    let started_heat = |division| {
        let bracket = fest.state.bracket(division);
        let round = round.unwrap_or(bracket.begun()).checked_sub(1)?;
        let id = HeatId { round, heat: heat.checked_sub(1)? };
        let has_forfeit = bracket.heat(id)?.table.iter().any(|row| row.absent);
        let is_active = fest.heats.by_key.contains_key(&(division, id));
        (has_forfeit || is_active || bracket.has_log(id)).then_some(id)
    };
    let division = find_division(&fest.state, named, |it| started_heat(it).is_some())?;
    let id = started_heat(division).ok_or_else(|| format!("no heat {heat} has been started"))?;
    void(fest, (division, id), None).await?;
    let round = id.round + 1;
    Ok(format!(
        "Heat {heat} of round {round} of the {division} division is void, and is played again."
    ))
}

/// Voids one game of a heat or all of them, and starts the heat again.
async fn void(fest: &mut Scheduler, key: HeatKey, game: Option<usize>) -> Reply<()> {
    let (division, id) = key;
    let bracket = fest.state.bracket(division);
    let running = fest.heats.games().find(|(other, game)| *other == key && !game.void);
    let running = running.map(|(_, game)| (game.slot.index().game, game.id));
    let ruling = host_rulings::void(bracket, id, game, running.map(|(number, _)| number))?;
    let Ruling::Void { games, .. } = &ruling else { unreachable!("voiding gives a Void") };
    let stored =
        bracket.games(id).filter(|(.., void)| !void).map(|(number, it, _)| (number, it.id));
    let voided = stored.chain(running).filter(|(number, _)| games.contains(number));
    let voids: Vec<GameId> = voided.map(|(_, id)| id).collect();

    fest.persistence.decide(&mut fest.state, Decision::Ruling { division, ruling }, &voids).await?;
    let heat = fest.heats.activate(&mut fest.state, key);
    heat.grace = None;
    if let Some(game) = heat.game.as_mut().filter(|game| voids.contains(&game.id)) {
        game.void = true;
        game.control.void("the host restarted this game");
    }
    Ok(())
}
