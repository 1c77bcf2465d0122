//! Entrants, and how the rows of a file and a roster become them.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use snake_shared::names;

use super::problem::{FileError, Place, Problems, suggest};
use super::text::tidy;
use crate::bots::BotSpec;

const LONGEST_MEMBER: usize = 100;

/// Who steers. Each division has its own champion.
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
    pub(super) fn entered(text: &str) -> Result<&'static [Self], String> {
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
    /// What the host runs. Without it, the entrant connects with its token.
    pub bot: Option<BotLine>,
    /// A ladder's: a new one starts a new rating.
    pub version: Option<String>,
    /// A ladder's: it plays no more.
    pub retired: bool,
    pub place: Place,
}

/// A `bot` as the host wrote it. A command runs in the folder of its `place`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotLine {
    pub text: String,
    pub place: Place,
}

impl BotLine {
    /// Never fails for a line of a file that has loaded.
    pub fn spec(&self) -> Result<BotSpec, FileError> {
        BotSpec::parse(&self.text, self.place.folder()).map_err(|error| self.place.error(error))
    }

    /// The line as it may be stored and shown, which is without a URL's password and query.
    pub fn shown(&self) -> String {
        self.spec().map(|spec| spec.to_string()).unwrap_or_default()
    }
}

/// Two names are the same name when their keys are equal. A spreadsheet curls apostrophes, and a
/// terminal does not.
pub fn name_key(name: &str) -> String {
    tidy(name).to_lowercase().replace(['’', '‘'], "'")
}

/// Whether `text` is as safe to show as a snake's name, though it may be longer.
pub(super) fn is_printable(text: &str, longest: usize) -> bool {
    text.chars().count() <= longest && names::printable(text) == text
}

/// An `[[entrant]]` or a row of the roster.
#[derive(Debug)]
pub(super) struct Row {
    pub name: String,
    pub team: String,
    /// Empty where the row names none.
    pub divisions: &'static [Division],
    pub bot: Option<BotLine>,
    pub version: Option<String>,
    pub retired: bool,
    pub place: Place,
}

/// Joins each team's rows, and checks that names are unique within a division.
pub(super) fn gather(rows: &[Row], problems: &mut Problems) -> Vec<Entrant> {
    let mut groups: Vec<Vec<&Row>> = Vec::new();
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

    let mut taken: HashMap<(Division, String), Place> = HashMap::new();
    let mut entrants = Vec::new();
    for entrant in groups.iter().flat_map(|group| enter(group, problems)).collect::<Vec<_>>() {
        let key = (entrant.division, name_key(&entrant.name));
        if let Some(first) = taken.get(&key) {
            let (name, division) = (&entrant.name, entrant.division);
            problems.add(
                &entrant.place,
                format!("duplicate name {name:?}: {first} has it in the {division} division too. Rename one, such as \"{name} 2\""),
            );
        } else {
            taken.insert(key, entrant.place.clone());
            entrants.push(entrant);
        }
    }
    entrants
}

/// The entrants that one team, or one row without a team, makes.
fn enter(rows: &[&Row], problems: &mut Problems) -> Vec<Entrant> {
    let first = rows[0];
    let is_team = !first.team.is_empty();
    let name = if is_team { &first.team } else { &first.name };
    if let Err(error) = names::check(name) {
        problems.add(&first.place, format!("{name:?} cannot be an entrant's name: {error}"));
        return Vec::new();
    }

    let mut divisions: Vec<Division> = rows.iter().flat_map(|row| row.divisions).copied().collect();
    divisions.sort();
    divisions.dedup();
    if divisions.is_empty() {
        divisions.push(Division::Automated);
    }
    let bot = bot_of(name, rows, problems);
    if let Some(bot) = bot.as_ref().filter(|_| divisions == [Division::Human]) {
        problems.add(
            &bot.place,
            format!("{name:?} is in the human division but has a bot: take the bot out, or make the division \"both\""),
        );
    }
    let members = if is_team { members_of(rows, problems) } else { Vec::new() };
    divisions
        .into_iter()
        .map(|division| Entrant {
            name: name.clone(),
            division,
            members: members.clone(),
            bot: bot.clone().filter(|_| division == Division::Automated),
            version: first.version.clone(),
            retired: first.retired,
            place: first.place.clone(),
        })
        .collect()
}

fn bot_of(name: &str, rows: &[&Row], problems: &mut Problems) -> Option<BotLine> {
    let mut lines = rows.iter().filter_map(|row| row.bot.clone());
    let bot = lines.next()?;
    if let Err(error) = bot.spec() {
        problems.take(error);
    }
    for other in lines.filter(|other| other.text != bot.text) {
        problems.add(
            &other.place,
            format!(
                "team {name:?} already has the bot {:?}, at {}: give a team one bot",
                bot.shown(),
                bot.place
            ),
        );
    }
    Some(bot)
}

fn members_of(rows: &[&Row], problems: &mut Problems) -> Vec<String> {
    let mut members = Vec::new();
    for row in rows.iter().filter(|row| !row.name.is_empty()) {
        if !is_printable(&row.name, LONGEST_MEMBER) {
            problems.add(
                &row.place,
                format!("{:?} cannot be a team member's name: use up to {LONGEST_MEMBER} printable characters", row.name),
            );
        } else if !members.contains(&row.name) {
            members.push(row.name.clone());
        }
    }
    members
}
