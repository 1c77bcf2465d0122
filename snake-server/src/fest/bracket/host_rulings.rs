//! Checks what the host asks for against a bracket, and returns the [`Ruling`] that would do it.
//!
//! Nothing here changes the bracket, so that a ruling can be stored before it is applied.

use super::ids::{EntrantId, HeatId};
use super::next_round::RoundKind;
use super::progress::{Bracket, Ruling};
use super::standings::{Status, standings};

/// A latecomer, or one who withdrew, joins the first round that has not begun.
pub fn enter(bracket: &Bracket, name: &str) -> Result<Ruling, String> {
    if bracket.entrants.find(name).is_some_and(|entrant| !bracket.entrants.is_withdrawn(entrant)) {
        return Err(format!("{name} is already entered"));
    }
    let begun = bracket.begun();
    let current = begun.checked_sub(1).and_then(|round| bracket.rounds().get(round));
    let is_last = bracket.is_over() || bracket.planner().last_round().is_some_and(|n| begun >= n);
    if current.is_some_and(|round| is_last || round.kind != RoundKind::Ordinary) {
        return Err(format!(
            "it is too late for {name} to enter: the division's last round has begun"
        ));
    }
    Ok(Ruling::Enter { name: name.to_owned(), round: begun })
}

pub fn withdraw(bracket: &Bracket, entrant: EntrantId) -> Result<Ruling, String> {
    let name = bracket.entrants.name(entrant).to_owned();
    let round = bracket.begun();
    if bracket.entrants.is_withdrawn(entrant) {
        return Err(format!("{name} has already withdrawn"));
    } else if bracket.is_over() && round > 0 {
        return Err(format!("{name}'s division is over"));
    } else if standings(bracket)
        .iter()
        .any(|it| it.entrant == entrant && it.status == Status::KnockedOut)
    {
        return Err(format!("{name} is already knocked out"));
    }
    let leaves =
        bracket.open_heats().any(|(id, heat)| id.round < round && heat.entrants.contains(&entrant));
    Ok(Ruling::Withdraw { name, round, leaves })
}

/// Fails if a new bot would change an entrant in the middle of a heat, or after the end.
pub fn may_change_bot(bracket: &Bracket, entrant: EntrantId) -> Result<(), String> {
    let name = bracket.entrants.name(entrant);
    if bracket.is_over() && bracket.begun() > 0 {
        Err(format!("{name}'s division is over"))
    } else if bracket
        .heat_of(entrant)
        .is_some_and(|(id, _)| bracket.games(id).any(|(.., void)| !void))
    {
        Err(format!("{name} is partway through a heat"))
    } else {
        Ok(())
    }
}

/// Voids one game of a heat, and the play-offs that followed from it.
/// With no `game` it voids them all, and those who forfeited may play after all.
/// `running` is the heat's game that is being played, and so is not stored yet.
pub fn void(
    bracket: &Bracket,
    id: HeatId,
    game: Option<usize>,
    running: Option<usize>,
) -> Result<Ruling, String> {
    let heat = bracket.heat(id).filter(|_| id.round < bracket.begun());
    let heat = heat.ok_or("that heat has not begun")?;
    if id.round + 1 < bracket.begun() {
        let next = id.round + 2;
        return Err(format!(
            "round {next} was drawn from that result and has begun, so the result stands"
        ));
    }
    let last_stored = bracket.games(id).map(|(game, ..)| game).max();
    let end = last_stored.max(game).max(running).map_or(0, |last| last + 1);
    let is_voided =
        |&other: &usize| game.is_none_or(|game| other == game || other >= heat.games.max(game));
    let (withdrawn, mut pardoned): (Vec<EntrantId>, Vec<EntrantId>) =
        heat.entrants.iter().partition(|&&entrant| bracket.entrants.is_withdrawn(entrant));
    pardoned.retain(|&entrant| game.is_none() && bracket.absences.contains(&(id.round, entrant)));
    Ok(Ruling::Void {
        round: id.round,
        heat: id.heat,
        games: (0..end).filter(is_voided).collect(),
        absent: bracket.entrants.names(&withdrawn),
        pardoned: bracket.entrants.names(&pardoned),
    })
}
