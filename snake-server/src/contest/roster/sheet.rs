//! Splits a roster's text into rows of cells.

use std::io::Cursor;

use crate::contest::names::normalize_spaces;

/// The last stands in for the separator of a roster with one column, where a comma is part of a name.
pub const SEPARATORS: [char; 5] = [',', ';', '\t', '|', '\u{1f}'];

/// A row of cells that are not all blank.
#[derive(Debug)]
pub struct Record {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Record {
    /// A short row's missing cells are empty.
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }
}

/// The text, split at one separator. Rows are split only as they are asked for.
pub struct Sheet {
    reader: csv::Reader<Cursor<String>>,
    record: csv::StringRecord,
    /// The line of a quote that is never closed, so that the rest of the text is one cell.
    pub open_quote: Option<usize>,
}

impl Sheet {
    pub fn new(text: &str, separator: char) -> Self {
        let (text, open_quote) = trim_before_quotes(text, separator);
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator as u8)
            .has_headers(false)
            .flexible(true)
            .from_reader(Cursor::new(text));
        Self { reader, record: csv::StringRecord::new(), open_quote }
    }
}

impl Iterator for Sheet {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        // Text in memory, split at ASCII characters, gives no reading errors.
        while self.reader.read_record(&mut self.record).ok()? {
            if self.record.iter().all(is_blank) {
                continue;
            }
            // A record's position is before the empty lines that the reader skipped.
            let position = self.record.position()?;
            let rest =
                self.reader.get_ref().get_ref().as_bytes().get(position.byte() as usize..)?;
            let line =
                position.line() as usize + rest.iter().take_while(|&&byte| byte == b'\n').count();
            let cells = self.record.iter().map(|cell| cell.trim().to_owned()).collect();
            return Some(Record { line, cells });
        }
        None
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
