//! Entrants, and how the rows of a file and a roster become them.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use snake_shared::names;

use super::file_error::{FileError, Location};
use super::names::{is_printable, name_key, quoted, suggest};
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

/// A person in the roster, or one `[[entrant]]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Student {
    pub name: String,
    /// The roster's other columns, such as a student id, each with its heading.
    pub columns: OtherColumns,
}

/// Shared, so that neither a long heading nor a row of many members is copied for each student.
pub type OtherColumns = Arc<[(Arc<str>, String)]>;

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
    /// The team's members, where the row lists several.
    pub members: Vec<String>,
    /// What the board shows, if the entrant's name is too long for it.
    pub short_name: Option<String>,
    pub columns: OtherColumns,
    /// Empty where the row names none.
    pub divisions: &'static [Division],
    pub bot: Option<Box<ConfiguredBot>>,
    pub version: Option<String>,
    pub retired: bool,
    pub location: Location,
}

impl EntrantRow {
    /// The whole name of the entrant that this row is part of.
    pub fn entrant_name(&self) -> &str {
        if self.team.is_empty() { &self.name } else { &self.team }
    }

    /// The people that the row names.
    fn people(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().filter(|name| !name.is_empty()).chain(&self.members)
    }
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
    for group in groups {
        for entrant in from_group(&group, errors) {
            let key = (entrant.division, name_key(&entrant.name));
            if let Some(first) = taken.get(&key) {
                let Entrant { name, division, .. } = &entrant;
                errors.add(
                &entrant.location,
                format_args!("duplicate name {name:?}: {first} has it in the {division} division too. Rename one, such as \"{name} 2\""),
            );
            } else {
                taken.insert(key, entrant.location.clone());
                entrants.push(entrant);
            }
        }
    }
    entrants
}

/// The entrants that one team, or one row without a team, makes.
fn from_group(rows: &[&EntrantRow], errors: &mut FileError) -> Vec<Entrant> {
    let first = rows[0];
    let is_team = !first.team.is_empty();
    let name = first.short_name.as_deref().unwrap_or(first.entrant_name());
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
    let students = students_of(rows);
    let members = if is_team { members_of(rows, errors) } else { Vec::new() };
    divisions
        .into_iter()
        .map(|division| Entrant {
            name: name.into(),
            division,
            members: members.clone(),
            students: students.clone(),
            bot: bot.clone().filter(|_| division == Division::Automated),
            version: first.version.clone(),
            retired: first.retired,
            location: first.location.clone(),
        })
        .collect()
}

fn bot_of(name: &str, rows: &[&EntrantRow], errors: &mut FileError) -> Option<ConfiguredBot> {
    let mut bots = rows.iter().filter_map(|row| row.bot.as_deref());
    let bot = bots.next()?;
    if let Err(error) = bot.spec() {
        errors.extend(error);
    }
    let shown = quoted(&bot.redacted());
    for other in bots.filter(|other| other.text != bot.text) {
        errors.add(
            &other.location,
            format_args!(
                "team {name:?} already has the bot {shown}, at {}: give a team one bot",
                bot.location
            ),
        );
    }
    Some(bot.clone())
}

fn students_of(rows: &[&EntrantRow]) -> Vec<Student> {
    let mut students = Vec::new();
    let mut listed = HashSet::new();
    for row in rows {
        let student = |name: &str| Student { name: name.into(), columns: row.columns.clone() };
        if row.members.is_empty() {
            students.push(student(if row.name.is_empty() { &row.team } else { &row.name }));
        } else {
            // A form may be sent twice, and its sender may be among the members that it lists.
            let new = row.people().filter(|name| listed.insert(name_key(name)));
            students.extend(new.map(|name| student(name)));
        }
    }
    students
}

fn members_of(rows: &[&EntrantRow], errors: &mut FileError) -> Vec<String> {
    let mut members = Vec::new();
    let mut listed = HashSet::new();
    for row in rows {
        for name in row.people() {
            if !is_printable(name, MAX_MEMBER_CHARS) {
                errors.add(
                    &row.location,
                    format_args!("{name:?} cannot be a team member's name: use up to {MAX_MEMBER_CHARS} printable characters"),
                );
            } else if listed.insert(name) {
                members.push(name.clone());
            }
        }
    }
    members
}
