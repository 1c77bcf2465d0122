//! The roster: a class list, as any spreadsheet saves it or a school's system exports it.

mod columns;
mod headings;
mod report;
mod rows;
mod sheet;
mod short_names;

use std::collections::HashSet;

pub(super) use self::{columns::NamedColumns, headings::Kind};
use self::{
    columns::{Columns, Headings},
    report::RowReport,
    rows::RowReader,
    sheet::{SEPARATORS, Sheet},
};
use super::entrant::EntrantRow;
use super::file_error::{FileError, Location};
use super::names::{name_key, quoted};
use super::text_file::Decoded;
use crate::text::count;

/// How far down the header may be.
const MAX_HEADER_ROW: usize = 50;
/// A row with more cells than this is not looked at as a header. No spreadsheet has more.
const MAX_COLUMNS: usize = 16_384;

/// The rows that could be read, and what to tell the host about the reading.
#[derive(Default)]
pub(super) struct Roster {
    pub rows: Vec<EntrantRow>,
    /// The first line names the columns and the encoding. There are none if no header was found.
    pub report: Vec<String>,
}

/// `is_plain` asks for the reading that release 0.1.0 gave, so that a contest which it stored
/// keeps its entrants. Named columns override that.
pub(super) fn read(
    text: &Decoded,
    file: &Location,
    named: Option<&NamedColumns>,
    is_plain: bool,
    errors: &mut FileError,
) -> Roster {
    let none = NamedColumns::new();
    let mut own_errors = FileError::default();
    let usual = read_with(text, file, Headings::Usual(named.unwrap_or(&none)), &mut own_errors);
    if is_plain && named.is_none() {
        let mut plain_errors = FileError::default();
        let mut plain = read_with(text, file, Headings::Plain, &mut plain_errors);
        if !plain.report.is_empty() {
            let names = |row: &EntrantRow| (row.name.clone(), row.team.clone());
            if !plain.rows.iter().map(names).eq(usual.rows.iter().map(names)) {
                plain.report.push(
                    "This contest was stored by an earlier version, so its roster is read as it was then. \
                     To read it as for a new contest, which changes the entrants, add roster_columns = {}"
                        .into(),
                );
            }
            errors.extend(plain_errors);
            return plain;
        }
    }
    errors.extend(own_errors);
    usual
}

fn read_with(
    text: &Decoded,
    file: &Location,
    headings: Headings<'_>,
    errors: &mut FileError,
) -> Roster {
    let Some((separator, mut columns)) = find_header(&text.text, headings) else {
        errors.add(&file.at(1), no_header(headings));
        return Roster::default();
    };
    let mut sheet = Sheet::new(&text.text, separator);
    if let Some(line) = sheet.open_quote {
        errors.add(&file.at(line), "a quote opens here and never closes: close it or take it out");
        return Roster::default();
    }
    if let Err(message) = columns.check() {
        errors.add(&file.at(columns.line), message);
        return Roster::default();
    }

    let mut row_report = RowReport::default();
    let mut reader = RowReader { file, headings, report: &mut row_report, errors };
    for record in sheet.by_ref().take_while(|record| record.line < columns.line) {
        reader.leave_out("Left out, for being above the header", &record);
    }
    let mut rows = reader.read(&columns, sheet);
    let team_note = review_teams(&mut rows, &mut columns, &mut row_report);
    short_names::shorten(&mut rows, &mut row_report);

    let (encoding, used) = (text.encoding.name(), columns.describe());
    let mut report = vec![format!("{file}: {}. Read as {encoding}, with {used}", summary(&rows))];
    report.extend(encoding_note(text, &rows));
    report.extend(team_note);
    report.extend(row_report.lines());
    Roster { rows, report }
}

/// The likeliest header, and its separator. A tie goes to the first row, and to the last
/// separator, so that a lone `name` column is read without one.
fn find_header(text: &str, headings: Headings<'_>) -> Option<(char, Columns)> {
    let candidates = SEPARATORS.into_iter().flat_map(|separator| {
        let records = Sheet::new(text, separator).take(MAX_HEADER_ROW);
        let records = records.filter(|record| record.cells.len() <= MAX_COLUMNS);
        let headers = records.filter_map(|record| Columns::find(&record, headings));
        let best = headers.min_by_key(|columns| std::cmp::Reverse(columns.score()));
        best.map(|columns| (separator, columns))
    });
    candidates.max_by_key(|(_, columns)| columns.score())
}

fn no_header(headings: Headings<'_>) -> String {
    let named = if let Headings::Usual(named) = headings { &named[..] } else { &[] };
    let wanted: Vec<_> =
        named.iter().flat_map(|(_, headings)| headings).map(|it| quoted(it)).collect();
    if wanted.is_empty() {
        return "no column is headed \"name\", or has another usual heading for names: add a header row, \
                or name the column in the contest's file, as in roster_columns = { name = \"Pupil\" }"
            .into();
    }
    format!(
        "no row has a column of names and every heading that roster_columns gives: {}",
        wanted.join(", ")
    )
}

/// A school's groups are not always teams. Returns what the host should know about them.
fn review_teams(
    rows: &mut [EntrantRow],
    columns: &mut Columns,
    report: &mut RowReport,
) -> Option<String> {
    if let Some(heading) = columns.possible_team() {
        let heading = quoted(heading);
        return Some(format!(
            "{heading} is not used. If it holds the teams, add roster_columns = {{ team = {heading} }}"
        ));
    }
    if !columns.is_team_guessed || !columns.members.is_empty() {
        return None;
    }
    let heading = columns.quoted(columns.team.as_slice());
    let first = name_key(&rows.first()?.team);
    if rows.len() > 1 && rows.iter().all(|row| name_key(&row.team) == first && !row.name.is_empty())
    {
        rows.iter_mut().for_each(|row| row.team.clear());
        columns.team = None;
        return Some(format!("{heading} is the same in every row, so it does not make teams"));
    }
    for row in rows.iter() {
        let line = row.location.line().unwrap_or_default();
        if row.team.is_empty() {
            report.add("In no team, so entered alone", line, || quoted(&row.name));
        } else if row.team.contains([',', ';']) {
            report.add("Read as one team, though it may list several", line, || quoted(&row.team));
        }
    }
    Some(format!("If {heading} does not hold teams, add roster_columns = {{ team = false }}"))
}

/// Such as "2 teams and 1 individual".
fn summary(rows: &[EntrantRow]) -> String {
    let (alone, in_teams): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.team.is_empty());
    let teams: HashSet<_> = in_teams.iter().map(|row| name_key(&row.team)).collect();
    match (teams.len(), alone.len()) {
        (0, alone) => count(alone, "individual"),
        (teams, 0) => count(teams, "team"),
        (teams, alone) => format!("{} and {}", count(teams, "team"), count(alone, "individual")),
    }
}

/// Nothing in a file says which code page it is in, so the host is shown a name to judge by.
fn encoding_note(text: &Decoded, rows: &[EntrantRow]) -> Option<String> {
    let names = rows.iter().flat_map(|row| [&row.name, &row.team].into_iter().chain(&row.members));
    let examples: Vec<_> = names.filter(|it| !it.is_ascii()).take(3).map(|it| quoted(it)).collect();
    (text.is_guess && !examples.is_empty()).then(|| {
        format!(
            "Check these names, because the encoding is a guess: {}. If they are wrong, save the roster as \
             UTF-8, or name its encoding, as in roster_encoding = \"windows-1250\"",
            examples.join(", ")
        )
    })
}

#[cfg(test)]
mod tests;
