//! The `[submissions]` table, which turns hand-ins on.

use std::path::PathBuf;

use jiff::{Timestamp, civil, tz::TimeZone};

use super::table_reader::TableReader;
use crate::{
    bots::{CustomLanguage, Sandbox},
    contest::ConfiguredBot,
};

const KEYS: &[&str] = &["deadline", "folder", "rivals", "memory_mb", "sandbox", "language"];
const LANGUAGE_KEYS: &[&str] = &["name", "extensions", "build", "run", "read"];
const DEFAULT_RIVALS: [&str; 2] = ["greedy", "pathfinder"];
const MAX_RIVALS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct SubmissionsConfig {
    /// Milliseconds since 1970.
    pub deadline_ms: Option<u64>,
    /// Where the host puts what a school's system has collected.
    pub folder: Option<PathBuf>,
    /// Each with the name under which its score is shown.
    pub rivals: Vec<(String, ConfiguredBot)>,
    pub sandbox: Sandbox,
    pub languages: Vec<CustomLanguage>,
}

/// `explain` words the error for a key that belongs elsewhere in the file.
pub(super) fn read(
    root: &TableReader<'_>,
    explain: impl Fn(&str) -> Option<String>,
) -> Option<SubmissionsConfig> {
    let table = root.table("submissions")?;
    table.check_keys(KEYS, explain);
    let mut sandbox = Sandbox::default();
    sandbox.memory_mb = table.number("memory_mb", 64..=65_536).unwrap_or(sandbox.memory_mb);
    match table.text("sandbox").map(str::parse) {
        Some(Ok(mode)) => sandbox.mode = mode,
        Some(Err(error)) => table.report("sandbox", error),
        None => {}
    }
    Some(SubmissionsConfig {
        deadline_ms: deadline(&table),
        folder: table.path("folder"),
        rivals: rivals(&table),
        sandbox,
        languages: table.tables("language").iter().filter_map(language).collect(),
    })
}

fn deadline(table: &TableReader<'_>) -> Option<u64> {
    let text = table.date_time("deadline")?;
    let local = |time: civil::DateTime| Some(time.to_zoned(TimeZone::system()).ok()?.timestamp());
    let time = match text.parse::<Timestamp>() {
        Ok(time) => Some(time),
        // A date alone means the end of that day.
        Err(_) if !text.contains(':') => {
            text.parse::<civil::Date>().ok().and_then(|day| local(day.at(23, 59, 59, 0)))
        }
        Err(_) => text.parse().ok().and_then(local),
    };
    let millis = time.and_then(|time| time.as_millisecond().try_into().ok());
    if millis.is_none() {
        table.report(
            "deadline",
            format!("deadline must be a date and time such as 2027-03-04T23:59:00, not {text:?}"),
        );
    }
    millis
}

fn rivals(table: &TableReader<'_>) -> Vec<(String, ConfiguredBot)> {
    let texts = table.texts("rivals").unwrap_or(DEFAULT_RIVALS.into());
    if texts.len() > MAX_RIVALS {
        table.report("rivals", format!("there may be at most {MAX_RIVALS} rivals"));
    }
    let mut rivals: Vec<(String, ConfiguredBot)> = Vec::new();
    for text in texts {
        let bot = ConfiguredBot::new(text, table.location_of("rivals"), None);
        match bot.spec() {
            Ok(spec) => {
                let is_taken = |name: &str| rivals.iter().any(|(other, _)| other == name);
                rivals.push((snake_shared::names::unique(&spec.default_name(), is_taken), bot));
            }
            Err(error) => table.errors().extend(error),
        }
    }
    rivals
}

fn language(table: &TableReader<'_>) -> Option<CustomLanguage> {
    table.check_keys(LANGUAGE_KEYS, |_| None);
    let extensions = table.texts("extensions").unwrap_or_default();
    if !table.has("name") || !table.has("run") || extensions.is_empty() {
        table.report("name", "a language needs a name, a list of extensions and a run command");
        return None;
    }
    // `{here}` lets a command name the host's own files, such as a library to link against.
    let here = std::path::absolute(table.location.folder()).ok()?;
    let quoted = shlex::try_quote(&here.to_string_lossy()).ok()?.into_owned();
    let command = |key| table.text(key).map(|line| line.replace("{here}", &quoted));
    let readable = |path: &str| match path.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => here.join(path),
    };
    Some(CustomLanguage {
        name: table.text("name")?.into(),
        extensions: extensions.iter().map(|it| it.trim_start_matches('.').to_lowercase()).collect(),
        build: command("build"),
        run: command("run")?,
        read: table.texts("read").unwrap_or_default().into_iter().map(readable).collect(),
    })
}
