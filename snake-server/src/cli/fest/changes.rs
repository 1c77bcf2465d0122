//! Describes what changed between two views, for the host's terminal.

use std::collections::{BTreeSet, HashMap};

use super::tables;
use crate::fest::views::{DivisionView, HeatState, HeatView, Qualification, RoundView, View};
use crate::text::{indented, list};

/// An unattended fest leaves out draws and the starts of games, which only a host would act on.
pub fn describe(old: &View, new: &View) -> String {
    let is_hosted = !new.auto;
    let mut text = String::new();
    if old.paused.is_some() && new.paused.is_none() {
        text += "Resumed.\n";
    }
    for division in &new.divisions {
        if let Some(old) = old.divisions.iter().find(|old| old.division == division.division) {
            describe_division(&mut text, old, division, is_hosted);
        }
    }
    if let Some(why) = new.paused.as_ref().filter(|&why| old.paused.as_ref() != Some(why)) {
        text += &format!("Paused: {why}.\n");
    }
    if is_hosted && new.over && !old.over {
        text += tables::next_step(new);
    }
    text
}

/// The entrants whose qualification has just ended, with its result.
pub fn qualification_results<'a>(old: &View, new: &'a View) -> Vec<(&'a str, Qualification)> {
    fn settled(view: &View) -> impl Iterator<Item = (&str, Qualification)> {
        let standings = view.divisions.iter().flat_map(|division| &division.standings);
        let tested = standings.filter_map(|it| Some((it.name.as_str(), it.qualification?)));
        tested.filter(|(_, it)| matches!(it, Qualification::Passed | Qualification::Failed))
    }
    let known: HashMap<&str, Qualification> = settled(old).collect();
    settled(new).filter(|(name, it)| known.get(name) != Some(it)).collect()
}

fn describe_division(text: &mut String, old: &DivisionView, new: &DivisionView, is_hosted: bool) {
    for round in &new.rounds {
        let before = old.rounds.iter().find(|old| old.number == round.number);
        let before = before.filter(|old| draw(old) == draw(round));
        match before {
            None if is_hosted => *text += &format!("\n{}", tables::round(new, round, false)),
            None => *text += &tables::heading(new, round),
            Some(_) => {}
        }
        for (index, heat) in round.heats.iter().enumerate() {
            let label =
                format!("{}, {}, heat {}", new.division, round.title.to_lowercase(), heat.number);
            describe_heat(text, &label, before.map(|old| &old.heats[index]), heat, is_hosted);
        }
    }
    if new.over && !old.over {
        *text += &format!("\n{}", tables::podium(new));
    }
}

/// Who is in each heat, whatever their places.
fn draw(round: &RoundView) -> Vec<BTreeSet<&String>> {
    round.heats.iter().map(|heat| heat.entrants.iter().map(|row| &row.name).collect()).collect()
}

fn describe_heat(
    text: &mut String,
    label: &str,
    old: Option<&HeatView>,
    new: &HeatView,
    is_hosted: bool,
) {
    let mut add_line = |what: String| *text += &format!("{label}: {what}\n");
    let old_games = old.map_or(&[][..], |old| &old.games);
    let old_rows = old.map_or(&[][..], |old| &old.entrants);
    for game in new.games.iter().filter(|game| old_games.iter().all(|old| old.id != game.id)) {
        add_line(match &game.winner {
            _ if game.void => format!("game #{} is kept as void", game.id),
            Some(winner) => format!("{winner} won game #{}", game.id),
            None => format!("game #{} was a tie", game.id),
        });
        game.faults.iter().filter(|_| !game.void).for_each(|fault| add_line(fault.clone()));
    }
    for row in new.entrants.iter().filter(|row| row.absent) {
        if !old_rows.iter().any(|old| old.name == row.name && old.absent) {
            add_line(format!("{} forfeits", row.name));
        }
    }
    if let (Some(seconds), None) = (new.forfeit_in, old.and_then(|old| old.forfeit_in)) {
        add_line(format!("waiting up to {seconds} s for {}", list(&new.missing)));
    }
    if let Some(id) = new.live.filter(|_| is_hosted && old.and_then(|old| old.live) != new.live) {
        add_line(format!("game #{id} has started"));
    }
    if is_hosted
        && new.state == HeatState::Over
        && old.is_none_or(|old| old.state != HeatState::Over)
    {
        add_line(format!("over\n{}", indented(tables::heat_table(new)).trim_end()));
    }
}
