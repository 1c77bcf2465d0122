//! `--plan`: the heats, and how long they can take.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use snake_shared::Seed;

use crate::contest::{Division, DivisionSettings, FestFile, Format};
use crate::fest::bracket::{Bracket, EntrantId, Forecast, MAX_PLAY_OFFS, RoundKind};
use crate::fest::{FestState, History};
use crate::text::{count, rounded_duration};

/// Later rounds of a long round-robin are counted and not listed.
const ROUNDS_LISTED: usize = 20;

/// The plan of a fest that has not begun.
pub fn describe(file: &FestFile) -> String {
    let history = History::blank(file, Seed(rand::random()));
    let state = FestState::restore(&history).expect("only a stored game can fail to fit the draw");
    let mut lines = vec![file.name.clone()];
    for (division, bracket) in state.brackets() {
        lines.push(String::new());
        describe_division(&mut lines, division, file.settings(division), bracket);
    }
    lines.push(String::new());
    lines.push(format!(
        "These times are for games that run to the last tick, and most end sooner. They leave out waiting for\nentrants, and play-offs (up to {MAX_PLAY_OFFS} games for each entrant in a tie). The divisions can run side by side."
    ));
    if file.seed.is_none() {
        lines.push("The file has no seed, so the real draw will put other names together.".into());
    }
    lines.join("\n")
}

fn describe_division(
    lines: &mut Vec<String>,
    division: Division,
    settings: &DivisionSettings,
    bracket: &Bracket,
) {
    let Some(first) = bracket.rounds().first() else { return };
    let &DivisionSettings { format, seats, games, .. } = settings;
    let entrants = count(bracket.entrants.all().len(), "entrant");
    lines.push(format!(
        "The {division} division: {format}, {entrants}, up to {seats} in a heat of {}",
        count(games, "game")
    ));

    let names = |entrants: &[EntrantId]| bracket.entrants.names(entrants).join(", ");
    let list = |heats: Vec<&Vec<EntrantId>>, byes: &[EntrantId]| -> Vec<String> {
        let heats =
            (1..).zip(heats).map(|(number, it)| format!("    heat {number}: {}", names(it)));
        heats.chain((!byes.is_empty()).then(|| format!("    bye: {}", names(byes)))).collect()
    };
    lines.push(format!("  {}", first.kind.title(0)));
    lines.extend(list(first.heats.iter().map(|heat| &heat.entrants).collect(), &first.byes));
    let later = bracket.planner().forecast();
    for (index, round) in later.iter().enumerate().take(ROUNDS_LISTED - 1) {
        let is_final = format == Format::Knockout && index + 1 == later.len();
        let title = if is_final { RoundKind::Final } else { RoundKind::Ordinary }.title(index + 1);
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
        let [in_turn, at_once] =
            [heats, rounds].map(|count| rounded_duration(game * (count * games) as u32));
        lines.push(format!(
            "  {label}: {} a game; {in_turn} in all, or {at_once} with heats side by side",
            rounded_duration(game)
        ));
    };
    match division {
        Division::Human => times("At most", settings.tick_ms),
        Division::Automated => {
            times("At most, with quick bots", settings.min_tick_ms);
            let label = format!("At most, if bots take all of their {} ms", settings.tick_ms);
            times(&label, settings.tick_ms);
        }
    }
}

/// How long the games of a rehearsal would have taken at the pace of the real fest.
pub fn rehearsal_duration(file: &FestFile, history: &History) -> String {
    let lines = history.settings.divisions.keys().map(|&division| {
        let settings = file.settings(division);
        let tick_ms = if division == Division::Human { settings.tick_ms } else { settings.min_tick_ms };
        let mut heats = BTreeMap::<_, Duration>::new();
        for (slot, outcome) in history.games.iter().filter(|it| it.0.division == division) {
            *heats.entry((slot.round, slot.heat)).or_default() += game_time(settings, outcome.ticks, tick_ms);
        }
        let rounds: BTreeSet<usize> = heats.keys().map(|&(round, _)| round).collect();
        let longest = |round| heats.range((round, 0)..(round + 1, 0)).map(|(_, &time)| time).max();
        format!(
            "At the day's pace, the {division} division's games would take {} in all, or {} with heats side by side.\n",
            rounded_duration(heats.values().sum()),
            rounded_duration(rounds.into_iter().filter_map(longest).sum()),
        )
    });
    lines.collect()
}

fn game_time(settings: &DivisionSettings, ticks: u32, tick_ms: u32) -> Duration {
    Duration::from_secs(settings.countdown.into()) + Duration::from_millis(tick_ms.into()) * ticks
}

/// Such as "1 heat of 4, 2 heats of 3".
fn sizes(round: &Forecast) -> String {
    let runs = round.sizes.chunk_by(|a, b| a == b);
    let heats = runs.map(|run| format!("{} of {}", count(run.len(), "heat"), run[0]));
    heats.chain((round.byes > 0).then(|| count(round.byes, "bye"))).collect::<Vec<_>>().join(", ")
}
