//! Which columns of a table are used, and for what.

use std::sync::Arc;

use super::headings::{Heading, Kind, words};
use super::sheet::Record;
use crate::contest::names::{name_key, quoted};
use crate::text::list;

/// The most columns that are tried for a student whose name is blank.
const MAX_LOGINS: usize = 8;

/// The host's `roster_columns`: the headings for a kind, in place of the usual ones. No heading
/// means that no column of that kind is used.
pub type NamedColumns = Vec<(Kind, Vec<String>)>;

/// How a header is understood.
#[derive(Clone, Copy)]
pub enum Headings<'a> {
    /// Only `name`, `team`, `division` and `bot`, and every row with a name is a student.
    Plain,
    Usual(&'a NamedColumns),
}

#[derive(Debug)]
pub struct Columns {
    pub line: usize,
    pub headings: Vec<Arc<str>>,
    /// The ways to name a student, best first. The cells of each are joined with spaces.
    pub names: Vec<Vec<usize>>,
    /// How many of `names` are names. The rest are logins.
    pub real_names: usize,
    pub team: Option<usize>,
    pub members: Vec<usize>,
    pub division: Option<usize>,
    pub bot: Option<usize>,
    pub role: Option<usize>,
    pub is_attendance: bool,
    /// Whether a system wrote the list, so that it may have rows that are not people.
    pub is_export: bool,
    /// Whether the teams' heading is only a usual one, which may also mean a whole class.
    pub is_team_guessed: bool,
    /// Whether, beside members, the name is that of a student who filled in a form, and not the team's.
    pub names_the_sender: bool,
    known: Vec<Option<Heading>>,
    /// The [`words`] of each heading.
    words: Vec<String>,
}

impl Columns {
    /// `None` unless `record` has a heading for the entrants' names.
    pub fn find(record: &Record, headings: Headings<'_>) -> Option<Self> {
        let (recognise, named): (fn(&str) -> _, &[_]) = match headings {
            Headings::Plain => (Heading::plain, &[]),
            Headings::Usual(named) => (Heading::usual, named),
        };
        let mut known: Vec<_> = record.cells.iter().map(|cell| recognise(cell)).collect();
        for (kind, _) in named {
            let is_replaced = |other: Kind| match other {
                Kind::FirstName | Kind::LastName | Kind::Login => *kind == Kind::Name,
                _ => other == *kind,
            };
            known.iter_mut().for_each(|it| _ = it.take_if(|it| is_replaced(it.kind)));
        }
        let mut chosen = Vec::new();
        for (kind, wanted) in named {
            let position = |wanted: &String| {
                let wanted = words(wanted);
                record.cells.iter().position(|cell| words(cell) == wanted)
            };
            let indices: Vec<usize> = wanted.iter().map(position).collect::<Option<_>>()?;
            indices.iter().for_each(|&index| known[index] = Some(Heading { kind: *kind, rank: 1 }));
            chosen.push((*kind, indices));
        }
        let chosen = |kind| chosen.iter().find(|it| it.0 == kind).map(|it| it.1.clone());
        let all = |kind| {
            let of_kind = |&index: &usize| known[index].is_some_and(|it| it.kind == kind);
            let mut indices: Vec<usize> = (0..known.len()).filter(of_kind).collect();
            indices.sort_by_key(|&index| known[index].map(|it| it.rank));
            indices
        };
        let best = |kind| all(kind).first().copied();

        let mut names = match (best(Kind::FirstName), best(Kind::Name), best(Kind::LastName)) {
            _ if chosen(Kind::Name).is_some() => vec![chosen(Kind::Name)?],
            (Some(first), Some(name), Some(last)) => vec![vec![name], vec![first, last]],
            // Beside only one of the others, "name" is the other half, as in "Name, Vorname".
            (first, name, last) => vec![[first, name, last].into_iter().flatten().collect()],
        };
        names.retain(|indices: &Vec<usize>| !indices.is_empty());
        let real_names = names.len();
        let (team, mut members) = (best(Kind::Team), all(Kind::Members));
        members.sort();
        // On a form, the login is that of whoever filled it in for the team.
        if members.is_empty() {
            names.extend(all(Kind::Login).into_iter().take(MAX_LOGINS).map(|index| vec![index]));
        }
        let is_plain = |index: usize| known[index].is_some_and(Heading::is_plain);
        let is_team_guessed = team.is_some_and(|it| !is_plain(it)) && chosen(Kind::Team).is_none();
        // Beside a school's "Group", an unknown column may well hold the students' names.
        let is_team_sure = !is_team_guessed || record.cells.len() == 1;
        let is_team_enough =
            team.is_some() && is_team_sure && matches!(headings, Headings::Usual(_));
        if names.is_empty() && members.is_empty() && !is_team_enough {
            return None;
        }
        let words: Vec<_> = record.cells.iter().map(|cell| words(cell)).collect();
        let is_export = names.iter().flatten().any(|&index| !is_plain(index));
        Some(Self {
            line: record.line,
            headings: record.cells.iter().map(|cell| cell.as_str().into()).collect(),
            is_export,
            names_the_sender: is_export || members.iter().any(|&it| words[it].contains("mate")),
            is_team_guessed,
            is_attendance: best(Kind::Attendance).is_some(),
            division: best(Kind::Division),
            bot: best(Kind::Bot),
            role: best(Kind::Role),
            names,
            real_names,
            team,
            members,
            known,
            words,
        })
    }

    /// The likeliest header has the most known columns, and then the most columns.
    pub fn score(&self) -> (usize, usize) {
        (self.known.iter().flatten().count(), self.known.len())
    }

    /// Whether `record` is this header again, as in a list that was printed in pages.
    pub fn is_repeated_by(&self, record: &Record) -> bool {
        let is_same = |(index, cell): (usize, &String)| match self.known[index] {
            Some(heading) if heading.is_plain() => Heading::plain(cell) == Some(heading),
            Some(_) => words(cell) == self.words[index],
            None => Heading::plain(cell).is_none(),
        };
        record.cells.len() == self.known.len() && record.cells.iter().enumerate().all(is_same)
    }

    /// Whether `record` repeats this header's heading for names, in the same column.
    pub fn has_name_heading_in(&self, record: &Record) -> bool {
        let index = self.names.iter().flatten().next();
        index.is_some_and(|&index| words(record.cell(index)) == self.words[index])
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.known[index].is_some_and(|heading| heading.kind == Kind::Name)
    }

    /// Whether the grade sheet repeats this column. It has its own `name` and `team`.
    pub fn is_kept(&self, index: usize) -> bool {
        let is_used = |heading: Heading| {
            heading.is_plain() || matches!(heading.kind, Kind::Members | Kind::Division | Kind::Bot)
        };
        !self.known[index].is_some_and(is_used) && !self.headings[index].is_empty()
    }

    /// Refuses a header that could enter a whole class wrongly.
    pub fn check(&self) -> Result<(), String> {
        let mut seen = Vec::new();
        for (cell, heading) in self.headings.iter().zip(&self.known) {
            if let Some(heading) = heading {
                if heading.is_plain() && seen.contains(heading) {
                    return Err(format!(
                        "{cell:?} is the second column of its kind: rename the one that should be ignored"
                    ));
                }
                seen.extend(Some(*heading).filter(|it| it.is_plain()));
                continue;
            }
            let key = name_key(cell);
            let meant = match key.as_str() {
                "taem" | "tema" | "tem" | "teem" | "teamm" if self.team.is_none() => "team",
                _ if self.division.is_none() && strsim::osa_distance(&key, "division") == 1 => {
                    "division"
                }
                _ => continue,
            };
            return Err(format!("unknown column {cell:?}: did you mean {meant:?}?"));
        }
        Ok(())
    }

    pub fn quoted(&self, indices: &[usize]) -> String {
        list(&indices.iter().map(|&index| quoted(&self.headings[index])).collect::<Vec<_>>())
    }

    /// Such as `names from "First name" and "Last name", teams from "Groups"`.
    pub fn describe(&self) -> String {
        let used = [
            ("names", self.names.first().map_or(&[][..], Vec::as_slice)),
            ("teams", self.team.as_slice()),
            ("members", &self.members),
            ("divisions", self.division.as_slice()),
            ("bots", self.bot.as_slice()),
        ];
        let used = used.into_iter().filter(|(_, indices)| !indices.is_empty());
        let parts: Vec<_> =
            used.map(|(what, it)| format!("{what} from {}", self.quoted(it))).collect();
        parts.join(", ")
    }

    /// A column that is not used, though it may hold the teams.
    pub fn possible_team(&self) -> Option<&str> {
        let is_about_teams = |heading: &&Arc<str>| {
            words(heading).split(' ').any(|it| ["team", "teams", "group", "groups"].contains(&it))
        };
        self.headings.iter().find(is_about_teams).filter(|_| self.team.is_none()).map(|it| &**it)
    }
}
