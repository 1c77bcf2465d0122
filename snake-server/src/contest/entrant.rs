//! Entrants, and how the rows of a file and a roster become them.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use snake_shared::names;

use super::file_error::{FileError, Location};
use super::names::{is_printable, name_key, suggest};
use crate::bots::{BotError, BotSpec, SourceBot, Upload};

const MAX_MEMBER_CHARS: usize = 100;

/// Whether people or bots play. Each division has its own champion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Division {
    Human,
    Automated,
}

impl Division {
    pub const ALL: [Self; 2] = [Self::Human, Self::Automated];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Human => "human",
            Self::Automated => "automated",
        }
    }

    /// The divisions that a `division` cell or key enters.
    pub(super) fn parse_list(text: &str) -> Result<&'static [Self], String> {
        match name_key(text).as_str() {
            "human" | "humans" => Ok(&[Self::Human]),
            "automated" => Ok(&[Self::Automated]),
            "both" => Ok(&Self::ALL),
            other => Err(format!(
                "unknown division {text:?}: {}",
                suggest(other, &["human", "automated", "both"])
            )),
        }
    }
}

impl fmt::Display for Division {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A person, a team or a bot, in one division. `both` gives two of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    pub name: String,
    pub division: Division,
    /// The people in a team.
    pub members: Vec<String>,
    /// The rows that it was made from.
    pub students: Vec<Student>,
    /// What the host runs. Without it, the entrant connects with its token.
    pub bot: Option<ConfiguredBot>,
    /// Only on a ladder, where a new version starts a new rating.
    pub version: Option<String>,
    /// Only on a ladder. A retired entrant plays no more games.
    pub retired: bool,
    pub location: Location,
}

/// One row of the roster, or one `[[entrant]]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Student {
    pub name: String,
    /// The roster's other columns, such as a student id, each with its heading.
    pub columns: Vec<(String, String)>,
}

/// A `bot` as the host wrote it, or an entrant's hand-in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfiguredBot {
    pub text: String,
    pub location: Location,
    spec: Result<BotSpec, BotError>,
    is_hand_in: bool,
}

impl ConfiguredBot {
    /// A command runs in `folder`, or else in that of its `location`.
    pub(super) fn new(text: &str, location: Location, folder: Option<&Path>) -> Self {
        let spec = BotSpec::parse(text, folder.unwrap_or(location.folder()));
        Self { text: text.into(), location, spec, is_hand_in: false }
    }

    pub(super) fn hand_in(source: SourceBot, location: Location) -> Self {
        Self {
            text: source.to_string(),
            location,
            spec: Ok(BotSpec::Source(source)),
            is_hand_in: true,
        }
    }

    pub fn is_hand_in(&self) -> bool {
        self.is_hand_in
    }

    /// The file of a hand-in.
    pub fn upload(&self) -> Option<&Upload> {
        match &self.spec {
            Ok(BotSpec::Source(source)) if self.is_hand_in => Some(source.upload()),
            _ => None,
        }
    }

    /// Never fails once the file has loaded, because loading checks every bot.
    pub fn spec(&self) -> Result<BotSpec, FileError> {
        self.spec.clone().map_err(|error| self.location.error(error))
    }

    /// The text without a URL's password and query, so that it can be stored and shown.
    pub fn redacted(&self) -> String {
        self.spec().map(|spec| spec.to_string()).unwrap_or_default()
    }
}

/// An `[[entrant]]` or a row of the roster.
#[derive(Debug)]
pub(super) struct EntrantRow {
    pub name: String,
    pub team: String,
    pub columns: Vec<(String, String)>,
    /// Empty where the row names none.
    pub divisions: &'static [Division],
    pub bot: Option<ConfiguredBot>,
    pub version: Option<String>,
    pub retired: bool,
    pub location: Location,
}

/// Joins each team's rows, and checks that names are unique within a division.
pub(super) fn from_rows(rows: &[EntrantRow], errors: &mut FileError) -> Vec<Entrant> {
    let mut groups: Vec<Vec<&EntrantRow>> = Vec::new();
    let mut teams = HashMap::new();
    for row in rows {
        let mut index = groups.len();
        if !row.team.is_empty() {
            index = *teams.entry(name_key(&row.team)).or_insert(index);
        }
        match groups.get_mut(index) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }

    let mut taken: HashMap<(Division, String), Location> = HashMap::new();
    let mut entrants = Vec::new();
    for entrant in groups.iter().flat_map(|group| from_group(group, errors)).collect::<Vec<_>>() {
        let key = (entrant.division, name_key(&entrant.name));
        if let Some(first) = taken.get(&key) {
            let Entrant { name, division, .. } = &entrant;
            errors.add(
                &entrant.location,
                format!("duplicate name {name:?}: {first} has it in the {division} division too. Rename one, such as \"{name} 2\""),
            );
        } else {
            taken.insert(key, entrant.location.clone());
            entrants.push(entrant);
        }
    }
    entrants
}

/// The entrants that one team, or one row without a team, makes.
fn from_group(rows: &[&EntrantRow], errors: &mut FileError) -> Vec<Entrant> {
    let first = rows[0];
    let is_team = !first.team.is_empty();
    let name = if is_team { &first.team } else { &first.name };
    if let Err(error) = names::check(name) {
        errors.add(&first.location, format!("{name:?} cannot be an entrant's name: {error}"));
        return Vec::new();
    }

    let mut divisions: Vec<Division> = rows.iter().flat_map(|row| row.divisions).copied().collect();
    divisions.sort();
    divisions.dedup();
    if divisions.is_empty() {
        divisions.push(Division::Automated);
    }
    let bot = bot_of(name, rows, errors);
    if let Some(bot) = bot.as_ref().filter(|_| divisions == [Division::Human]) {
        errors.add(
            &bot.location,
            format!("{name:?} is in the human division but has a bot: take the bot out, or make the division \"both\""),
        );
    }
    let student = |row: &&EntrantRow| Student {
        name: if row.name.is_empty() { name } else { &row.name }.clone(),
        columns: row.columns.clone(),
    };
    let members = if is_team { members_of(rows, errors) } else { Vec::new() };
    divisions
        .into_iter()
        .map(|division| Entrant {
            name: name.clone(),
            division,
            members: members.clone(),
            students: rows.iter().map(student).collect(),
            bot: bot.clone().filter(|_| division == Division::Automated),
            version: first.version.clone(),
            retired: first.retired,
            location: first.location.clone(),
        })
        .collect()
}

fn bot_of(name: &str, rows: &[&EntrantRow], errors: &mut FileError) -> Option<ConfiguredBot> {
    let mut bots = rows.iter().filter_map(|row| row.bot.clone());
    let bot = bots.next()?;
    if let Err(error) = bot.spec() {
        errors.extend(error);
    }
    for other in bots.filter(|other| other.text != bot.text) {
        errors.add(
            &other.location,
            format!(
                "team {name:?} already has the bot {:?}, at {}: give a team one bot",
                bot.redacted(),
                bot.location
            ),
        );
    }
    Some(bot)
}

fn members_of(rows: &[&EntrantRow], errors: &mut FileError) -> Vec<String> {
    let mut members = Vec::new();
    for row in rows.iter().filter(|row| !row.name.is_empty()) {
        if !is_printable(&row.name, MAX_MEMBER_CHARS) {
            errors.add(
                &row.location,
                format!("{:?} cannot be a team member's name: use up to {MAX_MEMBER_CHARS} printable characters", row.name),
            );
        } else if !members.contains(&row.name) {
            members.push(row.name.clone());
        }
    }
    members
}
