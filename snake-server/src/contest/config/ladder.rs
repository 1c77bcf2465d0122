//! A ladder's file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use snake_shared::{Rules, Seed};

use super::roster::RosterReading;
use super::shared_keys::{self, DEFAULT_ANSWER_MS, DEFAULT_SEATS, LADDER, SEATS, TICK_MS};
use super::submissions::{self, SubmissionsConfig};
use crate::contest::entrant::{Division, Entrant};
use crate::contest::file_error::FileError;
use crate::contest::names::name_key;

const DEFAULT_GAMES_PER_HOUR: u32 = 600;

/// A ladder's file, checked, with its roster read and its defaults filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct LadderFile {
    pub name: String,
    pub seed: Option<Seed>,
    pub seats: usize,
    /// A bot's time to answer.
    pub tick_ms: u32,
    /// 0 is no limit.
    pub games_per_hour: u32,
    /// How many of the newest games keep their replays. `None` keeps all.
    pub keep_replays: Option<u64>,
    pub rules: Rules,
    /// All automated. There may be none yet.
    pub entrants: Vec<Entrant>,
    /// The roster's path, which is watched for edits too.
    pub roster: Option<PathBuf>,
    pub roster_reading: RosterReading,
    /// The host's secret positions, which turn qualification on.
    pub tests: Option<PathBuf>,
    pub submissions: Option<SubmissionsConfig>,
}

impl LadderFile {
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
        shared_keys::load(path, LADDER, |root| {
            let seats = root.number("seats", SEATS).unwrap_or(DEFAULT_SEATS);
            let rules = shared_keys::rules(&[root], LADDER);
            if let Err(error) = rules.check(seats) {
                root.report(if root.has("seats") { "seats" } else { "rules" }, error);
            }
            let (all, roster_reading) = shared_keys::entrants(root, LADDER, is_plain);
            let (entrants, people): (Vec<_>, Vec<_>) =
                all.into_iter().partition(|entrant| entrant.division == Division::Automated);
            // A roster shared with a fest may say `both`, which enters only the bot here.
            let bots: HashSet<_> = entrants.iter().map(|bot| name_key(&bot.name)).collect();
            for person in people.into_iter().filter(|_| !root.has("submissions")) {
                if !bots.contains(&name_key(&person.name)) {
                    let message = format!(
                        "{:?} is in the human division, but a ladder is for bots: take it out, or make it \"automated\"",
                        person.name
                    );
                    root.errors().add(&person.location, message);
                }
            }
            Self {
                name: shared_keys::name(root),
                seed: shared_keys::seed(root),
                seats,
                tick_ms: root.number("tick_ms", TICK_MS).unwrap_or(DEFAULT_ANSWER_MS),
                games_per_hour: root
                    .number("games_per_hour", 0..=100_000_000)
                    .unwrap_or(DEFAULT_GAMES_PER_HOUR),
                keep_replays: root.number("keep_replays", 0..=1_000_000_000_000),
                rules,
                entrants,
                roster_reading,
                roster: root.path("roster"),
                tests: root.path("tests"),
                submissions: submissions::read(root, |key| LADDER.explain_top_level_key(key)),
            }
        })
    }
}
