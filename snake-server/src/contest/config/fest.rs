//! A fest's file.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_shared::{Rules, Seed, wire::Pace};

use super::roster::RosterReading;
use super::shared_keys::{self, DEFAULT_ANSWER_MS, DEFAULT_SEATS, FEST, SEATS, TICK_MS};
use super::submissions::{self, SubmissionsConfig};
use super::table_reader::TableReader;
use crate::contest::entrant::{Division, Entrant};
use crate::contest::file_error::FileError;
use crate::contest::names::{name_key, suggest};
use crate::game::Timing;

/// The most entrants in one division.
pub const MAX_ENTRANTS: usize = 500;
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
    fn read(table: &TableReader<'_>) -> Option<Self> {
        let text = table.text("format")?;
        match name_key(text).replace(['-', '_', ' '], "").as_str() {
            "roundrobin" => Some(Self::RoundRobin),
            "swiss" => Some(Self::Swiss),
            "knockout" => Some(Self::Knockout),
            _ => {
                let help = suggest(text, &["round-robin", "swiss", "knockout"]);
                table.report("format", format!("unknown format {text:?}: {help}"));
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
pub struct DivisionSettings {
    pub format: Format,
    pub seats: usize,
    /// Games in a heat.
    pub games: usize,
    /// `None` means as many as the format needs. A knockout always has `None`.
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

impl DivisionSettings {
    /// People play by the clock. Bots play in lockstep, so that network delay cannot affect a game.
    pub fn timing(&self, division: Division) -> Timing {
        let (pace, min_tick_ms) = match division {
            Division::Human => (Pace::Fixed, 0),
            Division::Automated => (Pace::Lockstep, self.min_tick_ms),
        };
        let countdown = Duration::from_secs(self.countdown.into());
        Timing { pace, tick_ms: self.tick_ms, min_tick_ms, countdown, is_solo: false }
    }
}

/// A fest's file, checked, with its roster read and its defaults filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct FestFile {
    pub name: String,
    pub seed: Option<Seed>,
    /// The host's secret positions, which turn qualification on.
    pub tests: Option<PathBuf>,
    /// Whether the ladder's table orders the first draw.
    pub seed_from_ladder: bool,
    pub submissions: Option<SubmissionsConfig>,
    pub entrants: Vec<Entrant>,
    pub roster_reading: RosterReading,
    human: DivisionSettings,
    automated: DivisionSettings,
}

impl FestFile {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::load_stored(path, |_| false)
    }

    /// For a command with no database. A roster that can be read only as release 0.1.0 read it may
    /// belong to a contest which that release stored.
    pub fn load_unstored(path: &Path) -> Result<Self, FileError> {
        Self::load(path).or_else(|error| Self::load_stored(path, |_| true).map_err(|_| error))
    }

    /// `is_plain` is given the contest's name, and decides [`RosterReading::is_plain`].
    pub fn load_stored(
        path: &Path,
        is_plain: impl FnOnce(&str) -> bool,
    ) -> Result<Self, FileError> {
        shared_keys::load(path, FEST, |root| {
            let (mut entrants, roster_reading) = shared_keys::entrants(root, FEST, is_plain);
            entrants.retain(|entrant| !entrant.retired);
            let is_entered = |division| entrants.iter().any(|it| it.division == division);
            let [human, automated] = Division::ALL.map(|it| settings(root, it, is_entered(it)));
            if root.has("rounds")
                && [&human, &automated].iter().all(|it| it.format == Format::Knockout)
            {
                root.report("rounds", KNOCKOUT_HAS_NO_ROUNDS);
            }
            // A count that is short because of other mistakes would only mislead.
            if root.errors().is_empty() {
                check_counts(root, &entrants);
            }
            Self {
                name: shared_keys::name(root),
                seed: shared_keys::seed(root),
                tests: root.path("tests"),
                seed_from_ladder: seeding(root),
                submissions: submissions::read(root, |key| FEST.explain_top_level_key(key)),
                entrants,
                roster_reading,
                human,
                automated,
            }
        })
    }

    /// Its name in the store, where a course's ladder already has the plain one.
    pub fn stored_name(&self) -> String {
        format!("{}{}", self.name, if self.submissions.is_some() { FEST_SUFFIX } else { "" })
    }

    pub fn settings(&self, division: Division) -> &DivisionSettings {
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

pub const FEST_SUFFIX: &str = " (fest)";

fn seeding(root: &TableReader<'_>) -> bool {
    match root.text("seeding").map(name_key).as_deref() {
        Some("ladder") if root.has("submissions") => return true,
        Some("ladder") => {
            root.report("seeding", "only a course has a ladder to seed from: add [submissions]")
        }
        Some("random") | None => {}
        Some(other) => root.report(
            "seeding",
            format!("unknown seeding {other:?}: {}", suggest(other, &["ladder", "random"])),
        ),
    }
    false
}

const KNOCKOUT_HAS_NO_ROUNDS: &str =
    "a knockout has as many rounds as it needs: take rounds out, or use format = \"swiss\"";

fn settings(root: &TableReader<'_>, division: Division, has_entrants: bool) -> DivisionSettings {
    let division_table = root.table(division.as_str());
    let layers: Vec<&TableReader<'_>> = [root].into_iter().chain(&division_table).collect();
    let format = layers.iter().fold(None, |outer, table| Format::read(table).or(outer));
    let format = format.unwrap_or(Format::Knockout);
    if let Some(division_table) = &division_table {
        division_table.check_keys(DIVISION_KEYS, |key| {
            let rule = || shared_keys::explain_rule(key, &format!("{division}.rules"));
            FEST.explain_top_level_key(key).or_else(rule)
        });
        if format == Format::Knockout && division_table.has("rounds") {
            division_table.report("rounds", KNOCKOUT_HAS_NO_ROUNDS);
        }
        if division == Division::Human && division_table.has("min_tick_ms") {
            division_table
                .report("min_tick_ms", "human heats run at a fixed pace: set tick_ms instead");
        }
    }

    let seats = innermost_number(&layers, "seats", SEATS).unwrap_or(DEFAULT_SEATS);
    let rules = shared_keys::rules(&layers, FEST);
    if has_entrants && let Err(error) = rules.check(seats) {
        let setting = |key| Some((*layers.iter().rfind(|table| table.has(key))?, key));
        let (table, key) = setting("seats").or_else(|| setting("rules")).unwrap_or((root, "seats"));
        table.report(key, error);
    }
    let (tick_ms, countdown) = match division {
        Division::Human => (100, 3),
        Division::Automated => (DEFAULT_ANSWER_MS, 1),
    };
    let tick_ms = innermost_number(&layers, "tick_ms", TICK_MS).unwrap_or(tick_ms);
    DivisionSettings {
        format,
        seats,
        games: innermost_number(&layers, "games", 1..=99).unwrap_or(3),
        rounds: innermost_number(&layers, "rounds", 1..=500).filter(|_| format != Format::Knockout),
        tick_ms,
        min_tick_ms: innermost_number(&layers, "min_tick_ms", 0..=*TICK_MS.end())
            .unwrap_or(100)
            .min(tick_ms),
        countdown: innermost_number(&layers, "countdown", 0..=60).unwrap_or(countdown),
        grace: innermost_number(&layers, "grace", 0..=3600).unwrap_or(60),
        rules,
    }
}

/// The division's own value, or else the file's. Both are checked.
fn innermost_number<T>(
    layers: &[&TableReader<'_>],
    key: &str,
    range: RangeInclusive<T>,
) -> Option<T>
where
    T: TryFrom<i128> + PartialOrd + fmt::Display + Clone,
{
    layers.iter().fold(None, |outer, table| table.number(key, range.clone()).or(outer))
}

fn check_counts(root: &TableReader<'_>, entrants: &[Entrant]) {
    if entrants.is_empty() {
        root.report(
            "roster",
            "the fest has no entrants: add [[entrant]] tables, or a roster with a row for each",
        );
    }
    for division in Division::ALL {
        let in_division: Vec<&Entrant> =
            entrants.iter().filter(|entrant| entrant.division == division).collect();
        if let [alone] = in_division[..] {
            let message = format!(
                "{:?} is alone in the {division} division, which needs at least 2 entrants: add a rival, or change its division",
                alone.name
            );
            root.errors().add(&alone.location, message);
        } else if let Some(extra) = in_division.get(MAX_ENTRANTS) {
            let message = format!(
                "the {division} division has {} entrants, and the most is {MAX_ENTRANTS}: split the fest",
                in_division.len()
            );
            root.errors().add(&extra.location, message);
        }
    }
}
