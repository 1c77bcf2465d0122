//! Turns the rows below a header into students, and notes each row that is left out.

use std::collections::HashSet;

use super::columns::{Columns, Headings};
use super::headings::words;
use super::report::RowReport;
use super::sheet::Record;
use crate::contest::entrant::{ConfiguredBot, Division, EntrantRow};
use crate::contest::file_error::{FileError, Location};
use crate::contest::names::{name_key, normalize_spaces, quoted};

/// Far more than any contest takes. It bounds the memory that the wrong file can cost.
const MAX_ROWS: usize = 200_000;

/// What gradebooks put among the students: rows of points, and the teacher's own test accounts.
const NOT_STUDENTS: [&str; 12] = [
    "points possible",
    "points",
    "max points",
    "date",
    "due date",
    "class average",
    "average",
    "student, test",
    "test student",
    "demo student",
    "student, demo",
    "zzstudent zzdemo",
];
/// The end of the surname of Blackboard's test account.
const PREVIEW_USER: &str = "_previewuser";
const STAFF_ROLES: [&str; 14] = [
    "teacher",
    "non editing teacher",
    "teacherenrollment",
    "instructor",
    "lecturer",
    "professor",
    "tutor",
    "ta",
    "taenrollment",
    "teaching assistant",
    "grader",
    "observer",
    "organizer",
    "organiser",
];

pub struct RowReader<'a> {
    pub file: &'a Location,
    pub headings: Headings<'a>,
    pub report: &'a mut RowReport,
    pub errors: &'a mut FileError,
}

impl RowReader<'_> {
    pub fn read(
        &mut self,
        first: &Columns,
        records: impl Iterator<Item = Record>,
    ) -> Vec<EntrantRow> {
        let mut rows = Vec::new();
        let mut later_header = None;
        // A student who rejoins a meeting has several rows. Two of one name differ in their logins.
        let mut attendees = HashSet::new();
        let mut records = records.enumerate().peekable();
        while let Some((index, record)) = records.next() {
            if index == MAX_ROWS {
                let message = format!("has more than {MAX_ROWS} rows: is it the right file?");
                self.errors.add(self.file, message);
                break;
            }
            let columns = later_header.as_ref().unwrap_or(first);
            if columns.is_repeated_by(&record) {
                self.leave_out("Left out, as the header again", &record);
                continue;
            }
            // A meeting's report has several tables, each with a title and a header.
            if first.is_attendance {
                if let Some(header) = self.header_in(&record, first) {
                    self.leave_out("Left out, as another table's header", &record);
                    later_header = Some(header);
                    continue;
                }
                let is_alone = record.cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
                if is_alone
                    && records.peek().is_some_and(|it| self.header_in(&it.1, first).is_some())
                {
                    self.leave_out("Left out, as a title", &record);
                    continue;
                }
            }
            match self.row(&record, columns) {
                Ok(Some(row)) if first.is_attendance => {
                    let logins = columns.names[columns.real_names..].iter().flatten();
                    let login = logins.map(|&index| record.cell(index)).find(|it| !it.is_empty());
                    let is_new_name = attendees.insert((name_key(&row.name), None));
                    let is_new_login = attendees.insert((name_key(&row.name), login.map(name_key)));
                    if is_new_name || is_new_login && later_header.is_none() {
                        rows.push(row);
                    } else {
                        self.report.add("Listed again", record.line, || quoted(&row.name));
                    }
                }
                Ok(row) => rows.extend(row),
                Err(message) => self.errors.add(&self.file.at(record.line), message),
            }
        }
        rows
    }

    /// A row is not a header just because a cell, such as a role, reads "Student" or "Participant".
    fn header_in(&self, record: &Record, first: &Columns) -> Option<Columns> {
        let found = Columns::find(record, self.headings)?;
        let is_like_first = found.is_attendance || first.has_name_heading_in(record);
        (is_like_first && found.real_names > 0 && found.headings.len() > 1).then_some(found)
    }

    pub fn leave_out(&mut self, remark: &str, record: &Record) {
        let first = record.cells.iter().find(|cell| !cell.is_empty());
        self.report.add(remark, record.line, || quoted(first.map_or("", String::as_str)));
    }

    fn row(&mut self, record: &Record, columns: &Columns) -> Result<Option<EntrantRow>, String> {
        let width = columns.headings.len();
        if let Some(extra) = record.cells.iter().skip(width).find(|cell| !cell.is_empty()) {
            return Err(format!(
                "{} is past the header's last column: put quotes around a cell that holds the separator, or give the column a heading",
                quoted(extra)
            ));
        }
        let cell = |index: Option<usize>| index.map_or("", |index| record.cell(index));
        let mut team = normalize_spaces(cell(columns.team));
        let division = normalize_spaces(cell(columns.division));
        let bot = cell(columns.bot);
        let listed = columns.members.iter().take_while(|&&index| index < record.cells.len());
        let has_one_column = columns.members.len() == 1;
        let members = listed.flat_map(|&index| split_members(record.cell(index), has_one_column));
        let members: Vec<_> = members.collect();
        let mut names =
            columns.names.iter().map(|indices| join(record, indices, columns)).enumerate();
        let (source, mut name) = names.find(|(_, name)| !name.is_empty()).unwrap_or_default();

        if name.is_empty() && team.is_empty() && members.is_empty() {
            if !division.is_empty() || !bot.is_empty() {
                return Err("this row has no name: give it one, or clear the row".into());
            }
            self.leave_out("Left out, for having no name", record);
            return Ok(None);
        }
        let key = name_key(&name);
        let is_a_student = !NOT_STUDENTS.contains(&key.as_str()) && !key.contains(PREVIEW_USER);
        if columns.is_export && !is_a_student && bot.is_empty() {
            self.report.add("Left out, as not a student", record.line, || quoted(&name));
            return Ok(None);
        }
        if STAFF_ROLES.contains(&words(cell(columns.role)).as_str()) && bot.is_empty() {
            let remark = "Left out, as staff (roster_columns = { role = false } keeps them)";
            self.report.add(remark, record.line, || quoted(&name));
            return Ok(None);
        }
        if !name.is_empty() && source >= columns.real_names {
            // The board is public, so it shows no whole address.
            name.truncate(name.find('@').filter(|&at| at > 0).unwrap_or(name.len()));
            if source > 0 {
                let remark = format!("Named from {}", columns.quoted(&columns.names[source]));
                self.report.add(&remark, record.line, || quoted(&name));
            }
        }
        if team.is_empty() && !members.is_empty() {
            team = match columns.team {
                None if !name.is_empty() && columns.names_the_sender => name.clone(),
                None if !name.is_empty() => std::mem::take(&mut name),
                _ => members.join(", "),
            };
        }
        let location = self.file.at(record.line);
        let cells = record.cells.iter().zip(&columns.headings).enumerate();
        let kept = cells.filter(|(index, _)| columns.is_kept(*index));
        Ok(Some(EntrantRow {
            columns: kept.map(|(_, (cell, heading))| (heading.clone(), cell.clone())).collect(),
            name,
            team,
            members,
            short_name: None,
            divisions: if division.is_empty() { &[] } else { Division::parse_list(&division)? },
            bot: (!bot.is_empty())
                .then(|| Box::new(ConfiguredBot::new(bot, location.clone(), None))),
            version: None,
            retired: false,
            location,
        }))
    }
}

/// Joins the parts of a name. A column headed "name" may hold a whole name already, as in "Ada"
/// and "Ada Lee", and then stands alone.
fn join(record: &Record, indices: &[usize], columns: &Columns) -> String {
    let parts: Vec<_> = indices.iter().map(|&index| normalize_spaces(record.cell(index))).collect();
    let is_whole = |whole: &str, part: &str| {
        let padded = |text: &str| format!(" {} ", text.replace(',', " "));
        whole.len() > part.len() && padded(whole).contains(&padded(part))
    };
    match &parts[..] {
        [one, other] if columns.is_name(indices[0]) && is_whole(one, other) => one.clone(),
        [one, other] if columns.is_name(indices[1]) && is_whole(other, one) => other.clone(),
        _ => normalize_spaces(&parts.join(" ")),
    }
}

/// Commas separate the names only if nothing else does, since a name may be "Lee, Cy". Several
/// columns of members separate them too.
fn split_members(cell: &str, is_only_column: bool) -> Vec<String> {
    let has_commas = is_only_column && !cell.contains([';', '\n']);
    let separators: &[char] = if has_commas { &[','] } else { &[';', '\n'] };
    let names =
        cell.split(separators).flat_map(|it| it.split(" and ")).flat_map(|it| it.split(" & "));
    names.map(normalize_spaces).filter(|name| !name.is_empty()).collect()
}
