//! The keys that a fest's file and a ladder's have in common.

use std::ops::RangeInclusive;
use std::path::Path;

use snake_shared::{Rules, Seed, names};

use super::roster::{self, RosterReading};
use super::table_reader::{TableReader, TomlSource};
use crate::contest::entrant::{self, Division, Entrant, EntrantRow};
use crate::contest::file_error::{FileError, Location};
use crate::contest::names::{is_printable, normalize_spaces, suggest};
use crate::contest::text_file;

pub const DEFAULT_SEATS: usize = 4;
pub(super) const SEATS: RangeInclusive<usize> = 2..=64;
pub(super) const TICK_MS: RangeInclusive<u32> = 1..=60_000;
/// A bot's time to answer.
pub(super) const DEFAULT_ANSWER_MS: u32 = 500;
const MAX_NAME_CHARS: usize = 80;

const SHARED_KEYS: &[&str] = &[
    "name",
    "seats",
    "seed",
    "roster",
    "roster_columns",
    "roster_encoding",
    "tests",
    "tick_ms",
    "rules",
    "entrant",
    "submissions",
];
const ENTRANT_KEYS: &[&str] = &["name", "division", "bot", "folder"];

/// A kind of contest file, and the keys that only that kind has.
pub(super) struct FileKind {
    name: &'static str,
    keys: &'static [&'static str],
    entrant_keys: &'static [&'static str],
}

pub(super) const FEST: &FileKind = &FileKind {
    name: "fest",
    keys: &[
        "format",
        "games",
        "rounds",
        "min_tick_ms",
        "countdown",
        "grace",
        "human",
        "automated",
        "seeding",
    ],
    entrant_keys: &[],
};
pub(super) const LADDER: &FileKind = &FileKind {
    name: "ladder",
    keys: &["games_per_hour", "keep_replays"],
    entrant_keys: &["version", "retired"],
};

impl FileKind {
    /// The message for a key that is among the other kind's `keys`.
    fn explain_other_kind(&self, key: &str, keys: fn(&Self) -> &[&str]) -> Option<String> {
        let other = [FEST, LADDER].into_iter().find(|kind| keys(kind).contains(&key))?.name;
        Some(format!(
            "{key} is a key of a {other}, not of a {}: take it out, or run `snake-server {other}`",
            self.name
        ))
    }

    /// The message for a top-level key that is written below a table, and so is part of that table.
    pub fn explain_top_level_key(&self, key: &str) -> Option<String> {
        (SHARED_KEYS.contains(&key) || self.keys.contains(&key)).then(|| {
            format!("{key} does not belong in this table: move it above the first [table]")
        })
    }
}

/// The message for a rule that is written outside the `table` where rules go.
pub(super) fn explain_rule(key: &str, table: &str) -> Option<String> {
    Rules::KEYS.contains(&key).then(|| format!("{key} is a rule: move it under [{table}]"))
}

/// Reads the file at `path` with `read`, and fails if that reports any error.
pub(super) fn load<T>(
    path: &Path,
    kind: &FileKind,
    read: impl FnOnce(&TableReader<'_>) -> T,
) -> Result<T, FileError> {
    let file = Location::file(path);
    let text = text_file::read(path).map_err(|message| file.error(message))?;
    let source = TomlSource::new(&text, file);
    let table = source.parse()?;
    let root = source.root(&table);
    // A course has one file for its ladder and its fest, and each takes the keys that are its own.
    let keys = if root.has("submissions") { [FEST.keys, LADDER.keys] } else { [kind.keys, &[]] };
    root.check_keys(&[SHARED_KEYS, keys[0], keys[1]].concat(), |key| {
        kind.explain_other_kind(key, |kind| kind.keys).or_else(|| explain_rule(key, "rules"))
    });
    let value = read(&root);
    source.errors.take().into_result().map(|()| value)
}

pub(super) fn name(root: &TableReader<'_>) -> String {
    if !root.has("name") {
        root.report(
            "name",
            "the contest has no name: start the file with a line like name = \"Winter Snake Fest\"",
        );
    }
    let name = normalize_spaces(root.text("name").unwrap_or_default());
    if !is_printable(&name, MAX_NAME_CHARS) {
        root.report("name", format!("name must be up to {MAX_NAME_CHARS} printable characters"));
    }
    name
}

pub(super) fn seed(root: &TableReader<'_>) -> Option<Seed> {
    root.number("seed", 0..=u64::MAX).map(Seed)
}

/// The rules that the `rules` tables of `layers` give. A later layer overrides an earlier one.
pub(super) fn rules(layers: &[&TableReader<'_>], kind: &FileKind) -> Rules {
    let tables: Vec<TableReader<'_>> =
        layers.iter().filter_map(|layer| layer.table("rules")).collect();
    let mut rules = Rules::default();
    for table in &tables {
        match table.text("preset").map(Rules::preset) {
            Some(Ok(preset)) => rules = preset,
            Some(Err(error)) => table.report("preset", error),
            None => {}
        }
    }
    for table in &tables {
        for key in table.keys().filter(|&key| key != "preset") {
            if let Some(message) = kind.explain_top_level_key(key) {
                table.report(key, message);
            } else if !Rules::KEYS.contains(&key) {
                let known = [Rules::KEYS, &["preset"]].concat();
                table.report(key, format!("unknown rule {key:?}: {}", suggest(key, &known)));
            } else if let Some(Err(error)) =
                table.text_or_number(key).map(|value| rules.set(key, &value))
            {
                table.report(key, error);
            }
        }
    }
    rules
}

/// The file's own entrants, then the roster's. `is_plain` is given the contest's name.
pub(super) fn entrants(
    root: &TableReader<'_>,
    kind: &FileKind,
    is_plain: impl FnOnce(&str) -> bool,
) -> (Vec<Entrant>, RosterReading) {
    let kind = if root.has("submissions") { LADDER } else { kind };
    let is_plain = is_plain(&name(root));
    let mut roster = roster::read(root, is_plain);
    let own = root.tables("entrant");
    roster.rows.splice(..0, own.iter().filter_map(|table| row(table, kind)));
    let entrants = entrant::from_rows(&roster.rows, &mut root.errors());
    let report = roster.report.join("\n  ");
    root.errors().set_roster_report(&report);
    (entrants, RosterReading { is_plain, report })
}

fn row(table: &TableReader<'_>, kind: &FileKind) -> Option<EntrantRow> {
    table.check_keys(&[ENTRANT_KEYS, kind.entrant_keys].concat(), |key| {
        let other_kind = kind.explain_other_kind(key, |kind| kind.entrant_keys);
        other_kind.or_else(|| kind.explain_top_level_key(key))
    });
    if !table.has("name") {
        table.report("name", "this entrant has no name: add a line like name = \"Ada\"");
    }
    let divisions = table.text("division").map_or(Ok(&[][..]), Division::parse_list);
    let divisions = divisions.map_err(|message| table.report("division", message));
    let bot = table.text_with_paths("bot");
    let folder = table.path("folder");
    if let Some(folder) = folder.as_ref().filter(|folder| !folder.is_dir()) {
        table.report("folder", format!("there is no folder {}", folder.display()));
    } else if folder.is_some() && !table.has("bot") {
        table.report("folder", "folder is where a bot runs: add the bot, or take folder out");
    }
    let version = table.text_or_number("version");
    let retired = table.boolean("retired");
    if version.as_ref().is_some_and(|version| names::check(version).is_err()) {
        table.report("version", "version must be 1 to 24 printable characters");
    }
    Some(EntrantRow {
        name: normalize_spaces(table.text("name")?),
        team: String::new(),
        members: Vec::new(),
        short_name: None,
        columns: Default::default(),
        divisions: divisions.ok()?,
        bot: bot.map(|text| {
            Box::new(entrant::ConfiguredBot::new(text, table.location_of("bot"), folder.as_deref()))
        }),
        version,
        retired: retired.unwrap_or(false),
        location: table.location_of("name"),
    })
}
