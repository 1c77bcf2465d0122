//! Formats views as text: rounds, tables, podiums and the host's lists.

use snake_shared::names::printable;

use crate::contest::{ConnectionState, Format, name_key};
use crate::fest::views::{
    DivisionView, EntrantView, GameView, HeatState, HeatView, HostView, Qualification, RoundView,
    StandingView, Status, TieBreak, View,
};
use crate::text::{Table, list, quoted_log};

/// Each division's current round.
pub fn status(view: &View) -> String {
    let paused = view.paused.iter().map(|why| format!("Paused: {why}.\n"));
    let divisions = view.divisions.iter().map(|division| match division.rounds.last() {
        Some(current) if !division.over => round(division, current, true),
        _ => podium(division),
    });
    paused.chain(divisions).collect::<Vec<_>>().join("\n")
}

/// What a host types next.
pub fn next_step(view: &View) -> &'static str {
    match view.divisions.iter().filter(|division| !division.over).count() {
        0 => "\nThe fest is over. Type `table` for the standings, or `quit`.\n",
        1 => "\nType `start` to start a heat, Enter to see who is missing, or `help`.\n",
        _ => "\nType `start human` or `start automated`, Enter to see who is missing, or `help`.\n",
    }
}

pub fn heading(division: &DivisionView, round: &RoundView) -> String {
    let of = match round.title.starts_with("Round") {
        true => format!(" of {}", division.rounds_expected),
        false => String::new(),
    };
    format!("The {} division: {}{of}\n", division.division, round.title)
}

/// With `states`, it says how far each heat has got.
pub fn round(division: &DivisionView, round: &RoundView, states: bool) -> String {
    let mut text = heading(division, round);
    for heat in &round.heats {
        let names: Vec<&str> = heat.entrants.iter().map(|row| row.name.as_str()).collect();
        let state = states.then(|| format!(" ({})", progress(division, round, heat)));
        text +=
            &format!("  heat {}: {}{}\n", heat.number, names.join(", "), state.unwrap_or_default());
    }
    if !round.byes.is_empty() {
        text += &format!("  bye: {}\n", round.byes.join(", "));
    }
    text
}

fn progress(division: &DivisionView, round: &RoundView, heat: &HeatView) -> String {
    let game = match heat.game_number.unwrap_or_default() {
        number if number > division.games_in_heat || round.title == "Play-off" => {
            "a play-off".to_owned()
        }
        number => format!("game {number} of {}", division.games_in_heat),
    };
    let missing = missing(division, heat);
    let state = match (heat.state, heat.live, heat.forfeit_in) {
        (_, Some(id), _) => format!("playing {game}, #{id}"),
        (HeatState::Over, ..) => "over".into(),
        (HeatState::Called, _, Some(seconds)) => format!("waiting {seconds} s more for {missing}"),
        (HeatState::Called, ..) => "about to play".into(),
        _ if missing.is_empty() => "ready to start".into(),
        _ => format!("missing {missing}"),
    };
    let label = |game: &GameView| format!("#{}{}", game.id, if game.void { " void" } else { "" });
    let played: Vec<String> = heat.games.iter().map(label).collect();
    if played.is_empty() { state } else { format!("{state}; played {}", played.join(", ")) }
}

/// A heat's missing entrants, with a note on each that has not qualified.
fn missing(division: &DivisionView, heat: &HeatView) -> String {
    let marked = heat.missing.iter().map(|name| {
        let standing = division.standings.iter().find(|standing| standing.name == *name);
        match standing.and_then(|standing| standing.qualification) {
            None | Some(Qualification::Passed) => name.clone(),
            Some(other) => format!("{name} [{}]", qualification(other)),
        }
    });
    list(&marked.collect::<Vec<_>>())
}

pub fn heat_table(heat: &HeatView) -> String {
    let mut table =
        Table::new(["place", "entrant", "points", "margin", ""].map(String::from), &[1, 4]);
    for row in &heat.entrants {
        let notes = [
            row.advances.then_some("goes through"),
            row.absent.then_some("forfeited"),
            row.tie_break.map(tie_break),
        ];
        table.push(vec![
            row.place.to_string(),
            row.name.clone(),
            format!("{:.1}", row.points),
            format!("{:+.1}", row.margin),
            join_notes(notes),
        ]);
    }
    table.to_string()
}

/// Every division's standings.
pub fn standings(view: &View) -> String {
    let tables = view.divisions.iter().map(|division| {
        let points = match division.format {
            Format::RoundRobin => "mean points",
            Format::Swiss => "points",
            Format::Knockout => "last heat",
        };
        let head = ["rank", "entrant", points, "margin", "games", "wins", "mean score", ""];
        let mut table = Table::new(head.map(String::from), &[1, 7]);
        for it in &division.standings {
            table.push(vec![
                it.rank.to_string(),
                it.name.clone(),
                format!("{:.1}", it.points),
                format!("{:+.1}", it.margin),
                it.games.to_string(),
                it.wins.to_string(),
                format!("{:.1}", it.mean_score),
                join_notes([status_of(it), it.tie_break.map(tie_break)]),
            ]);
        }
        format!("{}: the {} division\n{table}", view.name, division.division)
    });
    tables.collect::<Vec<_>>().join("\n")
}

pub fn podium(division: &DivisionView) -> String {
    let mut text = format!("The {} division is over\n", division.division);
    for it in &division.podium {
        let place = ["Champion", "Second", "Third"].get(it.rank - 1).unwrap_or(&"");
        let members = if it.members.is_empty() {
            String::new()
        } else {
            format!(" ({})", it.members.join(", "))
        };
        let how = it.tie_break.map(|how| format!(", {}", tie_break(how))).unwrap_or_default();
        text += &format!("  {place}: {}{members}{how}\n", it.name);
    }
    if division.podium.first().is_none_or(|first| first.rank > 1) {
        text += "  Nobody came to win it.\n";
    }
    text
}

pub fn connections(host: &HostView) -> String {
    let head = ["division", "entrant", "connection", "late in last game", ""];
    let mut table = Table::new(head.map(String::from), &[0, 1, 2, 4]);
    for it in host.entrants.iter().map(|it| &it.entrant) {
        let presence = match it.presence {
            ConnectionState::HostRun => "run by the host",
            ConnectionState::Away => "not connected",
            ConnectionState::Connected => "connected, not ready",
            ConnectionState::Ready => "ready",
            ConnectionState::Playing => "playing",
        };
        let late = if it.ticks == 0 {
            String::new()
        } else {
            format!("{} of {} ticks", it.late, it.ticks)
        };
        let it = &it.standing;
        let notes = join_notes([status_of(it), it.qualification.map(qualification)]);
        table.push(vec![it.division.to_string(), it.name.clone(), presence.into(), late, notes]);
    }
    table.to_string()
}

pub fn tokens(host: &HostView) -> String {
    let head = ["division", "entrant", "token", "for", "team"];
    let mut table = Table::new(head.map(String::from), &[0, 1, 2, 3, 4]);
    for it in &host.entrants {
        let entrant = &it.entrant.standing;
        let purpose = if it.bot.is_some() { "its page" } else { "playing" };
        table.push(vec![
            entrant.division.to_string(),
            entrant.name.clone(),
            it.token.clone(),
            purpose.into(),
            entrant.members.join(", "),
        ]);
    }
    table.to_string()
}

/// What an entrant failed in qualification.
pub fn failures(host: &HostView, name: &str) -> String {
    let failures = entrants_named(host, name).flat_map(|it| &it.details.failures);
    failures.map(|failure| format!("  failed {}\n", printable(failure))).collect()
}

pub fn log(host: &HostView, name: &str) -> String {
    let text = failures(host, name)
        + &entrants_named(host, name).map(|it| quoted_log(&it.log)).collect::<String>();
    match entrants_named(host, name).next() {
        None => format!("No entrant is called {name:?}: `who` lists them.\n"),
        Some(it) if text.is_empty() => format!("{} has printed nothing here.\n", it.standing.name),
        Some(_) => text,
    }
}

fn entrants_named<'a>(host: &'a HostView, name: &'a str) -> impl Iterator<Item = &'a EntrantView> {
    let entrants = host.entrants.iter().map(|it| &it.entrant);
    entrants.filter(|it| name_key(&it.standing.name) == name_key(name))
}

pub fn qualification(qualification: Qualification) -> &'static str {
    match qualification {
        Qualification::Untested => "not tested yet",
        Qualification::Testing => "being tested",
        Qualification::Passed => "qualified",
        Qualification::Failed => "did not qualify",
    }
}

fn status_of(standing: &StandingView) -> Option<&'static str> {
    match standing.status {
        Status::In => None,
        Status::KnockedOut => Some("knocked out"),
        Status::Forfeited => Some("forfeited"),
        Status::Withdrawn
            if standing.qualification.is_some_and(|it| it != Qualification::Passed) =>
        {
            Some("not qualified")
        }
        Status::Withdrawn => Some("withdrawn"),
    }
}

fn tie_break(how: TieBreak) -> &'static str {
    match how {
        TieBreak::Margin => "on the margin in apples",
        TieBreak::PlayOff => "after a play-off",
        TieBreak::Draw => "by a seeded draw",
    }
}

fn join_notes<const N: usize>(notes: [Option<&str>; N]) -> String {
    notes.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
