//! `--plan`: the heats, and how long they can take.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use snake_shared::Seed;

use super::book::Book;
use super::bracket::{Bracket, Forecast, MOST_PLAY_OFFS, RoundKind, Who};
use super::present::title;
use super::record::History;
use crate::contest::{Division, DivisionSettings, FestFile, Format};
use crate::text::{count, span};

/// Later rounds of a long round-robin are counted and not listed.
const ROUNDS_LISTED: usize = 20;

/// The plan of a fest that has not begun.
pub fn plan(file: &FestFile) -> String {
    let history = History::blank(file, Seed(rand::random()));
    let book = Book::open(&history).expect("only a stored game can fail to fit the draw");
    let mut lines = vec![file.name.clone()];
    for (division, bracket) in book.brackets() {
        lines.push(String::new());
        describe(&mut lines, division, file.settings(division), bracket);
    }
    lines.push(String::new());
    lines.push(format!(
        "These times are for games that run to the last tick, and most end sooner. They leave out waiting for\nentrants, and play-offs (up to {MOST_PLAY_OFFS} games for each entrant in a tie). The divisions can run side by side."
    ));
    if file.seed.is_none() {
        lines.push("The file has no seed, so the real draw will put other names together.".into());
    }
    lines.join("\n")
}

fn describe(
    lines: &mut Vec<String>,
    division: Division,
    settings: &DivisionSettings,
    bracket: &Bracket,
) {
    let Some(first) = bracket.rounds().first() else { return };
    let &DivisionSettings { format, seats, games, .. } = settings;
    let entrants = count(bracket.everyone().len(), "entrant");
    lines.push(format!(
        "The {division} division: {format}, {entrants}, up to {seats} in a heat of {}",
        count(games, "game")
    ));

    let names =
        |field: &[Who]| field.iter().map(|&who| bracket.name(who)).collect::<Vec<_>>().join(", ");
    let list = |heats: Vec<&Vec<Who>>, byes: &[Who]| -> Vec<String> {
        let heats = heats
            .into_iter()
            .enumerate()
            .map(|(index, heat)| format!("    heat {}: {}", index + 1, names(heat)));
        heats.chain((!byes.is_empty()).then(|| format!("    bye: {}", names(byes)))).collect()
    };
    lines.push(format!("  {}", title(0, first.kind)));
    lines.extend(list(first.heats.iter().map(|heat| &heat.entrants).collect(), &first.byes));
    let later = bracket.forecast();
    for (index, round) in later.iter().enumerate().take(ROUNDS_LISTED - 1) {
        let is_final = format == Format::Knockout && index + 1 == later.len();
        let title = title(index + 1, if is_final { RoundKind::Final } else { RoundKind::Ordinary });
        match &round.draw {
            Some(draw) => {
                lines.push(format!("  {title}"));
                lines.extend(list(draw.heats.iter().collect(), &draw.byes));
            }
            None => lines.push(format!("  {title}: {}", sizes(round))),
        }
    }
    let rounds = 1 + later.len();
    if rounds > ROUNDS_LISTED {
        lines.push(format!("  and {}", count(rounds - ROUNDS_LISTED, "more round")));
    }

    let heats = first.heats.len() + later.iter().map(|round| round.sizes.len()).sum::<usize>();
    lines.push(format!(
        "  In all: {}, {}, {}",
        count(rounds, "round"),
        count(heats, "heat"),
        count(heats * games, "game")
    ));
    let mut times = |label: &str, tick_ms: u32| {
        let game = game_time(settings, settings.rules.max_ticks, tick_ms);
        let [in_turn, at_once] = [heats, rounds].map(|count| span(game * (count * games) as u32));
        lines.push(format!(
            "  {label}: {} a game; {in_turn} in all, or {at_once} with heats side by side",
            span(game)
        ));
    };
    match division {
        Division::Human => times("At most", settings.tick_ms),
        Division::Automated => {
            times("At most, with quick bots", settings.min_tick_ms);
            times(
                &format!("At most, if bots take all of their {} ms", settings.tick_ms),
                settings.tick_ms,
            );
        }
    }
}

/// How long the games of a rehearsal would have taken at the pace of the day.
pub fn timing(file: &FestFile, history: &History) -> String {
    let lines = history.terms.divisions.keys().map(|&division| {
        let settings = file.settings(division);
        let tick_ms = if division == Division::Human { settings.tick_ms } else { settings.min_tick_ms };
        let mut heats = BTreeMap::<_, Duration>::new();
        for (fixture, outcome) in history.games.iter().filter(|it| it.0.division == division) {
            *heats.entry((fixture.round, fixture.heat)).or_default() += game_time(settings, outcome.ticks, tick_ms);
        }
        let rounds: BTreeSet<usize> = heats.keys().map(|&(round, _)| round).collect();
        let longest = |round| heats.range((round, 0)..(round + 1, 0)).map(|(_, &time)| time).max();
        format!(
            "At the day's pace, the {division} division's games would take {} in all, or {} with heats side by side.\n",
            span(heats.values().sum()),
            span(rounds.into_iter().filter_map(longest).sum()),
        )
    });
    lines.collect()
}

fn game_time(settings: &DivisionSettings, ticks: u32, tick_ms: u32) -> Duration {
    Duration::from_secs(settings.countdown.into()) + Duration::from_millis(tick_ms.into()) * ticks
}

/// Such as "1 heat of 4, 2 heats of 3".
fn sizes(round: &Forecast) -> String {
    let heats = round
        .sizes
        .chunk_by(|a, b| a == b)
        .map(|alike| format!("{} of {}", count(alike.len(), "heat"), alike[0]));
    heats.chain((round.byes > 0).then(|| count(round.byes, "bye"))).collect::<Vec<_>>().join(", ")
}
