//! The keys that a fest's file and a ladder's have in common.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use snake_shared::{Rules, Seed, names};

use super::entrant::{self, Division, Entrant, Row};
use super::keys::{Keys, Source};
use super::problem::{FileError, Place, suggest};
use super::{roster, text};

pub(super) const DEFAULT_SEATS: usize = 4;
pub(super) const SEATS: RangeInclusive<usize> = 2..=64;
pub(super) const TICK_MS: RangeInclusive<u32> = 1..=60_000;
/// A bot's time to answer.
pub(super) const DEFAULT_ANSWER_MS: u32 = 500;
const LONGEST_NAME: usize = 80;

const SHARED_KEYS: &[&str] = &["name", "seats", "seed", "roster", "tick_ms", "rules", "entrant"];
const ENTRANT_KEYS: &[&str] = &["name", "division", "bot"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Fest,
    Ladder,
}

impl Kind {
    fn word(self) -> &'static str {
        match self {
            Self::Fest => "fest",
            Self::Ladder => "ladder",
        }
    }

    fn other(self) -> Self {
        match self {
            Self::Fest => Self::Ladder,
            Self::Ladder => Self::Fest,
        }
    }

    fn own_keys(self) -> &'static [&'static str] {
        match self {
            Self::Fest => &[
                "format",
                "games",
                "rounds",
                "min_tick_ms",
                "countdown",
                "grace",
                "tests",
                "human",
                "automated",
            ],
            Self::Ladder => &["games_per_hour", "keep_replays"],
        }
    }

    fn own_entrant_keys(self) -> &'static [&'static str] {
        match self {
            Self::Fest => &[],
            Self::Ladder => &["version", "retired"],
        }
    }

    fn belongs_to_other(self, key: &str) -> String {
        let (this, other) = (self.word(), self.other().word());
        format!(
            "{key} is a key of a {other}, not of a {this}: take it out, or run `snake-server {other}`"
        )
    }

    /// Explains a key that would be right above the tables, where TOML gives it to the last table.
    pub fn belongs_on_top(self, key: &str) -> Option<String> {
        (SHARED_KEYS.contains(&key) || self.own_keys().contains(&key)).then(|| {
            format!("{key} does not belong in this table: move it above the first [table]")
        })
    }
}

/// Reads the file at `path` with `read`, and fails if that reports any problem.
pub(super) fn load<T>(
    path: &Path,
    kind: Kind,
    read: impl FnOnce(&Keys<'_>) -> T,
) -> Result<T, FileError> {
    let file = Place::file(path);
    let text = text::read(path).map_err(|message| file.error(message))?;
    let source = Source::new(&text, file);
    let table = source.parse()?;
    let top = source.top(&table);
    top.allow(&[SHARED_KEYS, kind.own_keys()].concat(), |key| {
        if kind.other().own_keys().contains(&key) {
            Some(kind.belongs_to_other(key))
        } else {
            Rules::KEYS.contains(&key).then(|| format!("{key} is a rule: move it under [rules]"))
        }
    });
    let value = read(&top);
    source.problems.take().finish().map(|()| value)
}

pub(super) fn name(top: &Keys<'_>) -> String {
    if !top.has("name") {
        top.refuse(
            "name",
            "the contest has no name: start the file with a line like name = \"Winter Snake Fest\"",
        );
    }
    let name = text::tidy(top.text("name").unwrap_or_default());
    if !entrant::is_printable(&name, LONGEST_NAME) {
        top.refuse("name", format!("name must be up to {LONGEST_NAME} printable characters"));
    }
    name
}

pub(super) fn seed(top: &Keys<'_>) -> Option<Seed> {
    top.number("seed", 0..=u64::MAX).map(Seed)
}

/// A path, taken from the file's own folder.
pub(super) fn path(keys: &Keys<'_>, key: &str) -> Option<PathBuf> {
    let path = keys.text(key)?;
    // Forward slashes work everywhere, so a file from Windows works here too.
    Some(keys.place.folder().join(if path.starts_with(r"\\") {
        path.into()
    } else {
        path.replace('\\', "/")
    }))
}

/// The rules that the `rules` tables of `layers` give. A later layer overrides an earlier one.
pub(super) fn rules(layers: &[&Keys<'_>], kind: Kind) -> Rules {
    let tables: Vec<Keys<'_>> = layers.iter().filter_map(|layer| layer.table("rules")).collect();
    let mut rules = Rules::default();
    for table in &tables {
        match table.text("preset").map(Rules::preset) {
            Some(Ok(preset)) => rules = preset,
            Some(Err(error)) => table.refuse("preset", error),
            None => {}
        }
    }
    for table in &tables {
        for key in table.names().filter(|&key| key != "preset") {
            if let Some(message) = kind.belongs_on_top(key) {
                table.refuse(key, message);
            } else if !Rules::KEYS.contains(&key) {
                let known = [Rules::KEYS, &["preset"]].concat();
                table.refuse(key, format!("unknown rule {key:?}: {}", suggest(key, &known)));
            } else if let Some(Err(error)) = table.word(key).map(|value| rules.set(key, &value)) {
                table.refuse(key, error);
            }
        }
    }
    rules
}

/// The file's own entrants, then the roster's.
pub(super) fn entrants(top: &Keys<'_>, kind: Kind) -> Vec<Entrant> {
    let mut rows: Vec<Row> =
        top.tables("entrant").iter().filter_map(|keys| row(keys, kind)).collect();
    if let Some(path) = path(top, "roster") {
        let blame = |message| {
            top.place_of("roster").error(format!("the roster {} {message}", path.display()))
        };
        let text = text::read(&path).map_err(blame);
        let read =
            text.and_then(|text| roster::parse(&text, &Place::file(&path), &mut top.problems()));
        match read {
            Ok(more) => rows.extend(more),
            Err(error) => top.problems().take(error),
        }
    }
    entrant::gather(&rows, &mut top.problems())
}

fn row(keys: &Keys<'_>, kind: Kind) -> Option<Row> {
    keys.allow(&[ENTRANT_KEYS, kind.own_entrant_keys()].concat(), |key| {
        if kind.other().own_entrant_keys().contains(&key) {
            Some(kind.belongs_to_other(key))
        } else {
            kind.belongs_on_top(key)
        }
    });
    if !keys.has("name") {
        keys.refuse("name", "this entrant has no name: add a line like name = \"Ada\"");
    }
    let divisions = keys.text("division").map_or(Ok(&[][..]), Division::entered);
    let divisions = divisions.map_err(|message| keys.refuse("division", message));
    let (bot, version, retired) = (keys.text("bot"), keys.word("version"), keys.flag("retired"));
    if version.as_ref().is_some_and(|version| names::check(version).is_err()) {
        keys.refuse("version", "version must be 1 to 24 printable characters");
    }
    Some(Row {
        name: text::tidy(keys.text("name")?),
        team: String::new(),
        divisions: divisions.ok()?,
        bot: bot
            .map(|text| entrant::BotLine { text: text.to_owned(), place: keys.place_of("bot") }),
        version,
        retired: retired.unwrap_or(false),
        place: keys.place_of("name"),
    })
}
