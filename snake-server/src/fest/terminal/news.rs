//! What has happened between two views, for the host's terminal.

use std::collections::HashMap;

use super::sheets;
use crate::fest::view::{DivisionView, HeatState, HeatView, Qualification, RoundView, View};
use crate::text::{indented, list};

/// A fest that runs by itself leaves out what a host would act on: draws and the starts of games.
pub fn between(old: &View, new: &View) -> String {
    let detail = !new.auto;
    let mut news = String::new();
    if old.paused.is_some() && new.paused.is_none() {
        news += "Resumed.\n";
    }
    for division in &new.divisions {
        if let Some(old) = old.divisions.iter().find(|old| old.division == division.division) {
            of_division(&mut news, old, division, detail);
        }
    }
    if let Some(why) = new.paused.as_ref().filter(|&why| old.paused.as_ref() != Some(why)) {
        news += &format!("Paused: {why}.\n");
    }
    if detail && new.over && !old.over {
        news += sheets::next_step(new);
    }
    news
}

/// The entrants whose exams have ended, and how.
pub fn verdicts<'a>(old: &View, new: &'a View) -> Vec<(&'a str, Qualification)> {
    fn settled(view: &View) -> impl Iterator<Item = (&str, Qualification)> {
        let standings = view.divisions.iter().flat_map(|division| &division.standings);
        let tested = standings.filter_map(|it| Some((it.name.as_str(), it.qualification?)));
        tested.filter(|(_, it)| matches!(it, Qualification::Passed | Qualification::Failed))
    }
    let known: HashMap<&str, Qualification> = settled(old).collect();
    settled(new).filter(|(name, it)| known.get(name) != Some(it)).collect()
}

fn of_division(news: &mut String, old: &DivisionView, new: &DivisionView, detail: bool) {
    for round in &new.rounds {
        let before = old
            .rounds
            .iter()
            .find(|old| old.number == round.number)
            .filter(|old| draw(old) == draw(round));
        match before {
            None if detail => *news += &format!("\n{}", sheets::round(new, round, false)),
            None => *news += &sheets::heading(new, round),
            Some(_) => {}
        }
        for (index, heat) in round.heats.iter().enumerate() {
            let label =
                format!("{}, {}, heat {}", new.division, round.title.to_lowercase(), heat.number);
            of_heat(news, &label, before.map(|old| &old.heats[index]), heat, detail);
        }
    }
    if new.over && !old.over {
        *news += &format!("\n{}", sheets::podium(new));
    }
}

/// Who is in each heat, whatever their places.
fn draw(round: &RoundView) -> Vec<Vec<&str>> {
    let mut heats: Vec<Vec<&str>> = round
        .heats
        .iter()
        .map(|heat| heat.entrants.iter().map(|line| line.name.as_str()).collect())
        .collect();
    heats.iter_mut().for_each(|names| names.sort_unstable());
    heats
}

fn of_heat(news: &mut String, label: &str, old: Option<&HeatView>, new: &HeatView, detail: bool) {
    let mut tell = |what: String| *news += &format!("{label}: {what}\n");
    for game in new
        .games
        .iter()
        .filter(|game| !old.is_some_and(|old| old.games.iter().any(|old| old.id == game.id)))
    {
        tell(match &game.winner {
            _ if game.void => format!("game #{} is kept as void", game.id),
            Some(winner) => format!("{winner} won game #{}", game.id),
            None => format!("game #{} was a tie", game.id),
        });
        game.faults.iter().filter(|_| !game.void).for_each(|fault| tell(fault.clone()));
    }
    for line in new.entrants.iter().filter(|line| line.absent) {
        if !old
            .is_some_and(|old| old.entrants.iter().any(|old| old.name == line.name && old.absent))
        {
            tell(format!("{} forfeits", line.name));
        }
    }
    if let (Some(seconds), None) = (new.forfeit_in, old.and_then(|old| old.forfeit_in)) {
        tell(format!("waiting up to {seconds} s for {}", list(&new.missing)));
    }
    if let Some(id) = new.live.filter(|_| detail && old.and_then(|old| old.live) != new.live) {
        tell(format!("game #{id} has started"));
    }
    if detail && new.state == HeatState::Over && old.is_none_or(|old| old.state != HeatState::Over)
    {
        tell(format!("over\n{}", indented(sheets::heat_table(new)).trim_end()));
    }
}
