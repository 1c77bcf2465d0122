//! A fest's file.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_shared::{Rules, Seed, wire::Pace};

use super::entrant::{Division, Entrant, name_key};
use super::file::{self, DEFAULT_ANSWER_MS, DEFAULT_SEATS, Kind, SEATS, TICK_MS};
use super::keys::Keys;
use super::problem::{FileError, suggest};
use crate::game::Timing;

/// In one division.
pub const MOST_ENTRANTS: usize = 500;
const DIVISION_KEYS: &[&str] = &[
    "format",
    "seats",
    "games",
    "rounds",
    "tick_ms",
    "min_tick_ms",
    "countdown",
    "grace",
    "rules",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    RoundRobin,
    Swiss,
    Knockout,
}

impl Format {
    fn read(keys: &Keys<'_>) -> Option<Self> {
        let text = keys.text("format")?;
        match name_key(text).replace(['-', '_', ' '], "").as_str() {
            "roundrobin" => Some(Self::RoundRobin),
            "swiss" => Some(Self::Swiss),
            "knockout" => Some(Self::Knockout),
            _ => {
                let help = suggest(text, &["round-robin", "swiss", "knockout"]);
                keys.refuse("format", format!("unknown format {text:?}: {help}"));
                None
            }
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::RoundRobin => "round-robin",
            Self::Swiss => "swiss",
            Self::Knockout => "knockout",
        })
    }
}

/// How one division is played.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub format: Format,
    pub seats: usize,
    /// Games in a heat.
    pub games: usize,
    /// `None` is as many as the format needs, and is all that a knockout can have.
    pub rounds: Option<usize>,
    /// For people, the length of a tick. For bots, the time to answer.
    pub tick_ms: u32,
    /// The shortest tick of an automated heat.
    pub min_tick_ms: u32,
    /// Seconds before a game's first move.
    pub countdown: u32,
    /// Seconds that a game waits for a missing entrant.
    pub grace: u32,
    pub rules: Rules,
}

impl Settings {
    /// People play by the clock. Bots play in lockstep, so that the network decides nothing.
    pub fn timing(&self, division: Division) -> Timing {
        let (pace, min_tick_ms) = match division {
            Division::Human => (Pace::Fixed, 0),
            Division::Automated => (Pace::Lockstep, self.min_tick_ms),
        };
        let countdown = Duration::from_secs(self.countdown.into());
        Timing { pace, tick_ms: self.tick_ms, min_tick_ms, countdown }
    }
}

/// A fest's file, checked, with its roster read and its defaults filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct FestFile {
    pub name: String,
    pub seed: Option<Seed>,
    /// The host's secret positions, which turn qualification on.
    pub tests: Option<PathBuf>,
    pub entrants: Vec<Entrant>,
    human: Settings,
    automated: Settings,
}

impl FestFile {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        file::load(path, Kind::Fest, |top| {
            let entrants = file::entrants(top, Kind::Fest);
            let count =
                |division| entrants.iter().filter(|entrant| entrant.division == division).count();
            let [human, automated] =
                Division::ALL.map(|division| settings(top, division, count(division)));
            if top.has("rounds")
                && [&human, &automated].iter().all(|it| it.format == Format::Knockout)
            {
                top.refuse("rounds", KNOCKOUT_HAS_NO_ROUNDS);
            }
            // A count that is short because of other mistakes would only mislead.
            if top.problems().is_empty() {
                check_counts(top, &entrants);
            }
            Self {
                name: file::name(top),
                seed: file::seed(top),
                tests: file::path(top, "tests"),
                entrants,
                human,
                automated,
            }
        })
    }

    pub fn settings(&self, division: Division) -> &Settings {
        match division {
            Division::Human => &self.human,
            Division::Automated => &self.automated,
        }
    }

    pub fn entrants_in(&self, division: Division) -> impl Iterator<Item = &Entrant> {
        self.entrants.iter().filter(move |entrant| entrant.division == division)
    }

    pub fn entrant(&self, division: Division, name: &str) -> Option<&Entrant> {
        let key = name_key(name);
        self.entrants_in(division).find(|entrant| name_key(&entrant.name) == key)
    }
}

const KNOCKOUT_HAS_NO_ROUNDS: &str =
    "a knockout has as many rounds as it needs: take rounds out, or use format = \"swiss\"";

fn settings(top: &Keys<'_>, division: Division, entrants: usize) -> Settings {
    let own = top.table(division.as_str());
    let layers: Vec<&Keys<'_>> = [top].into_iter().chain(&own).collect();
    let format = layers
        .iter()
        .fold(None, |outer, keys| Format::read(keys).or(outer))
        .unwrap_or(Format::Knockout);
    if let Some(own) = &own {
        own.allow(DIVISION_KEYS, |key| {
            let rule = || {
                Rules::KEYS
                    .contains(&key)
                    .then(|| format!("{key} is a rule: move it under [{division}.rules]"))
            };
            Kind::Fest.belongs_on_top(key).or_else(rule)
        });
        if format == Format::Knockout && own.has("rounds") {
            own.refuse("rounds", KNOCKOUT_HAS_NO_ROUNDS);
        }
        if division == Division::Human && own.has("min_tick_ms") {
            own.refuse("min_tick_ms", "human heats run at a fixed pace: set tick_ms instead");
        }
    }

    let seats = innermost(&layers, "seats", SEATS).unwrap_or(DEFAULT_SEATS);
    let rules = file::rules(&layers, Kind::Fest);
    if let (Err(error), 1..) = (rules.check(seats), entrants) {
        let blame = |key| layers.iter().rfind(|keys| keys.has(key)).map(|keys| keys.place_of(key));
        let place = blame("seats").or_else(|| blame("rules")).unwrap_or_else(|| top.place.clone());
        top.problems().add(&place, error);
    }
    let (tick_ms, countdown) = match division {
        Division::Human => (100, 3),
        Division::Automated => (DEFAULT_ANSWER_MS, 1),
    };
    let tick_ms = innermost(&layers, "tick_ms", TICK_MS).unwrap_or(tick_ms);
    Settings {
        format,
        seats,
        games: innermost(&layers, "games", 1..=99).unwrap_or(3),
        rounds: innermost(&layers, "rounds", 1..=500).filter(|_| format != Format::Knockout),
        tick_ms,
        min_tick_ms: innermost(&layers, "min_tick_ms", 0..=*TICK_MS.end())
            .unwrap_or(100)
            .min(tick_ms),
        countdown: innermost(&layers, "countdown", 0..=60).unwrap_or(countdown),
        grace: innermost(&layers, "grace", 0..=3600).unwrap_or(60),
        rules,
    }
}

/// The division's own value, or else the file's. Both are checked.
fn innermost<T>(layers: &[&Keys<'_>], key: &str, range: RangeInclusive<T>) -> Option<T>
where
    T: TryFrom<i128> + PartialOrd + fmt::Display + Clone,
{
    layers.iter().fold(None, |outer, keys| keys.number(key, range.clone()).or(outer))
}

fn check_counts(top: &Keys<'_>, entrants: &[Entrant]) {
    if entrants.is_empty() {
        top.refuse(
            "roster",
            "the fest has no entrants: add [[entrant]] tables, or a roster with a row for each",
        );
    }
    for division in Division::ALL {
        let field: Vec<&Entrant> =
            entrants.iter().filter(|entrant| entrant.division == division).collect();
        if let [alone] = field[..] {
            let message = format!(
                "{:?} is alone in the {division} division, which needs at least 2 entrants: add a rival, or change its division",
                alone.name
            );
            top.problems().add(&alone.place, message);
        } else if let Some(extra) = field.get(MOST_ENTRANTS) {
            let message = format!(
                "the {division} division has {} entrants, and the most is {MOST_ENTRANTS}: split the fest",
                field.len()
            );
            top.problems().add(&extra.place, message);
        }
    }
}
