//! The roster: a class list, as any spreadsheet saves it.

use super::entrant::{ConfiguredBot, Division, EntrantRow};
use super::file_error::{FileError, Location};
use super::names::{name_key, normalize_spaces};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// Stands in for the separator of a roster with one column, where a comma is part of a name.
const NO_SEPARATOR: char = '\u{1f}';
/// How far down the header may be.
const MAX_HEADER_ROW: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    Name,
    Team,
    Division,
    Bot,
}

impl Column {
    fn from_heading(cell: &str) -> Option<Self> {
        let words = name_key(&cell.replace(['_', '-'], " "));
        match words.trim_end_matches([':', '*', ' ']) {
            "name" | "names" => Some(Self::Name),
            "team" | "teams" | "team name" | "teamname" => Some(Self::Team),
            "division" | "divisions" => Some(Self::Division),
            "bot" | "bots" => Some(Self::Bot),
            _ => None,
        }
    }
}

/// A row of cells that are not all blank.
#[derive(Debug)]
struct Record {
    line: usize,
    cells: Vec<String>,
}

impl Record {
    fn columns(&self) -> Vec<Option<Column>> {
        self.cells.iter().map(|cell| Column::from_heading(cell)).collect()
    }
}

/// The text, split into cells at one separator.
struct Sheet {
    records: Vec<Record>,
    /// The line of a quote that is never closed, so that the rest of the text is one cell.
    open_quote: Option<usize>,
}

impl Sheet {
    fn split(text: &str, separator: char) -> Self {
        let (text, open_quote) = trim_before_quotes(text, separator);
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator as u8)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        // Text in memory, split at ASCII characters, gives no reading errors.
        let records = reader.records().flatten().filter_map(|record| {
            // A record's position is before the empty lines that the reader skipped.
            let position = record.position()?;
            let rest = text.as_bytes().get(position.byte() as usize..)?;
            let line =
                position.line() as usize + rest.iter().take_while(|&&byte| byte == b'\n').count();
            let cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
            cells.iter().any(|cell| !is_blank(cell)).then_some(Record { line, cells })
        });
        Self { records: records.collect(), open_quote }
    }

    /// The score and index of the likeliest header. A row scores by its known columns, then its length.
    fn header(&self) -> Option<((usize, usize), usize)> {
        let candidates = self.records.iter().take(MAX_HEADER_ROW).enumerate().rev();
        candidates
            .filter_map(|(index, record)| {
                let columns = record.columns();
                let known = columns.iter().flatten().count();
                columns.contains(&Some(Column::Name)).then_some(((known, columns.len()), index))
            })
            .max_by_key(|&(score, _)| score)
    }
}

/// Empty, or only a ruled line such as `---`, which a list pasted from a page or a chat has.
fn is_blank(cell: &str) -> bool {
    let cell = normalize_spaces(cell);
    let is_rule = cell.len() >= 3 && cell.chars().all(|c| "-=_:+".contains(c));
    cell.is_empty() || is_rule || cell.starts_with("```")
}

/// Drops the spaces before an opening quote, which would make it an ordinary character.
/// Also gives the line of a quote that is left open.
fn trim_before_quotes(text: &str, separator: char) -> (String, Option<usize>) {
    let mut out = String::with_capacity(text.len());
    let mut line = 1;
    let mut opened = None;
    let mut at_start = true;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        line += usize::from(c == '\n');
        match (opened, c) {
            (Some(_), '"') if chars.next_if_eq(&'"').is_some() => out.push('"'),
            (Some(_), '"') => opened = None,
            (Some(_), _) => {}
            (None, _) if c == separator || c == '\n' => at_start = true,
            (None, _) if at_start && c.is_whitespace() => continue,
            (None, '"') if at_start => {
                opened = Some(line);
                at_start = false;
            }
            (None, _) => at_start = false,
        }
        out.push(c);
    }
    (out, opened)
}

/// Returns the rows that can be read, and adds to `errors` for the others.
pub(super) fn parse(text: &str, file: &Location, errors: &mut FileError) -> Vec<EntrantRow> {
    let sheets =
        SEPARATORS.into_iter().chain([NO_SEPARATOR]).map(|separator| Sheet::split(text, separator));
    // A tie goes to the last separator, so a lone `name` column is read without a separator.
    let best = sheets
        .filter_map(|sheet| sheet.header().map(|(score, index)| (score, index, sheet)))
        .max_by_key(|(score, ..)| *score);
    let Some((_, index, sheet)) = best else {
        errors.add(&file.at(1),
            "no column is headed \"name\": the roster needs a header row with name, and optionally team, division and bot",
        );
        return Vec::new();
    };
    if let Some(line) = sheet.open_quote {
        errors.add(&file.at(line), "a quote opens here and never closes: close it or take it out");
        return Vec::new();
    }
    let header = &sheet.records[index];
    let columns = header.columns();
    if let Err(message) = check_header(header, &columns) {
        errors.add(&file.at(header.line), message);
        return Vec::new();
    }

    let mut rows = Vec::new();
    // A list that was printed in pages, or pasted together, repeats its header.
    for record in sheet.records[index + 1..].iter().filter(|record| record.columns() != columns) {
        let location = file.at(record.line);
        match parse_row(record, header, &columns, &location) {
            Ok(row) => rows.extend(row),
            Err(message) => errors.add(&location, message),
        }
    }
    rows
}

fn check_header(header: &Record, columns: &[Option<Column>]) -> Result<(), String> {
    for (index, (cell, column)) in header.cells.iter().zip(columns).enumerate() {
        if column.is_some() && columns[..index].contains(column) {
            return Err(format!(
                "{cell:?} is the second column of its kind: rename the one that should be ignored"
            ));
        }
        // Ignoring a misspelt column would quietly enter a whole class wrongly.
        let key = name_key(cell);
        let meant = match key.as_str() {
            "taem" | "tema" | "tem" | "teem" | "teamm" => Some((Column::Team, "team")),
            _ if strsim::osa_distance(&key, "division") == 1 => {
                Some((Column::Division, "division"))
            }
            _ => None,
        };
        if let Some((_, word)) =
            meant.filter(|(meant, _)| column.is_none() && !columns.contains(&Some(*meant)))
        {
            return Err(format!("unknown column {cell:?}: did you mean {word:?}?"));
        }
    }
    Ok(())
}

fn parse_row(
    record: &Record,
    header: &Record,
    columns: &[Option<Column>],
    location: &Location,
) -> Result<Option<EntrantRow>, String> {
    if let Some(extra) = record.cells.iter().skip(columns.len()).find(|cell| !cell.is_empty()) {
        return Err(format!(
            "{extra:?} is past the header's last column: put quotes around a cell that holds the separator, or give the column a heading"
        ));
    }
    let cell = |column| {
        let index = columns.iter().position(|&other| other == Some(column));
        index.and_then(|index| record.cells.get(index)).map_or("", String::as_str)
    };
    let name = normalize_spaces(cell(Column::Name));
    let team = normalize_spaces(cell(Column::Team));
    let division = normalize_spaces(cell(Column::Division));
    let bot = cell(Column::Bot);
    if name.is_empty() && team.is_empty() {
        return match division.is_empty() && bot.is_empty() {
            true => Ok(None),
            false => Err("this row has no name: give it one, or clear the row".into()),
        };
    }
    let cells = header.cells.iter().zip(&record.cells).zip(columns);
    let others = cells.filter(|((heading, _), column)| column.is_none() && !heading.is_empty());
    Ok(Some(EntrantRow {
        columns: others.map(|((heading, cell), _)| (heading.clone(), cell.clone())).collect(),
        name,
        team,
        divisions: if division.is_empty() { &[] } else { Division::parse_list(&division)? },
        bot: (!bot.is_empty()).then(|| ConfiguredBot::new(bot, location.clone(), None)),
        version: None,
        retired: false,
        location: location.clone(),
    }))
}
