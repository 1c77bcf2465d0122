//! A ladder's file.

use std::path::{Path, PathBuf};

use snake_shared::{Rules, Seed};

use super::entrant::{Division, Entrant, name_key};
use super::file::{self, DEFAULT_ANSWER_MS, DEFAULT_SEATS, Kind, SEATS, TICK_MS};
use super::problem::FileError;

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
    /// The second file to watch for edits.
    pub roster: Option<PathBuf>,
}

impl LadderFile {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        file::load(path, Kind::Ladder, |top| {
            let seats = top.number("seats", SEATS).unwrap_or(DEFAULT_SEATS);
            let rules = file::rules(&[top], Kind::Ladder);
            if let Err(error) = rules.check(seats) {
                top.refuse(if top.has("seats") { "seats" } else { "rules" }, error);
            }
            let (entrants, people): (Vec<_>, Vec<_>) = file::entrants(top, Kind::Ladder)
                .into_iter()
                .partition(|entrant| entrant.division == Division::Automated);
            // A fest's roster may say `both`: its bot is welcome here.
            for person in people {
                if !entrants.iter().any(|bot| name_key(&bot.name) == name_key(&person.name)) {
                    let message = format!(
                        "{:?} is in the human division, but a ladder is for bots: take it out, or make it \"automated\"",
                        person.name
                    );
                    top.problems().add(&person.place, message);
                }
            }
            Self {
                name: file::name(top),
                seed: file::seed(top),
                seats,
                tick_ms: top.number("tick_ms", TICK_MS).unwrap_or(DEFAULT_ANSWER_MS),
                games_per_hour: top
                    .number("games_per_hour", 0..=100_000_000)
                    .unwrap_or(DEFAULT_GAMES_PER_HOUR),
                keep_replays: top.number("keep_replays", 0..=1_000_000_000_000),
                rules,
                entrants,
                roster: file::path(top, "roster"),
            }
        })
    }
}
