//! Writes rows as JSON, or as CSV that a spreadsheet opens without changing the values.

use std::{
    borrow::Cow,
    fmt,
    io::{self, Write},
    time::{Duration, UNIX_EPOCH},
};

use serde::{
    Deserializer, Serialize,
    de::{MapAccess, Visitor},
};
use serde_json::Value;

/// Without it, Excel takes UTF-8 for the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Csv,
    Json,
}

/// Writes each row at once, so that memory use does not grow with the number of rows.
pub struct RowWriter<W: Write> {
    out: Output<W>,
    rows: u64,
    keeps_ids: bool,
}

enum Output<W: Write> {
    Csv(Box<csv::Writer<W>>),
    Json(W),
}

impl<W: Write> RowWriter<W> {
    pub fn new(out: W, format: Format) -> Self {
        let out = match format {
            Format::Csv => {
                let mut builder = csv::WriterBuilder::new();
                Output::Csv(builder.terminator(csv::Terminator::CRLF).from_writer(out).into())
            }
            Format::Json => Output::Json(out),
        };
        Self { out, rows: 0, keeps_ids: false }
    }

    /// Writes text that is only digits as it is, so that an id such as 007 can be imported again.
    pub fn keeping_ids(self) -> Self {
        Self { keeps_ids: true, ..self }
    }

    pub fn is_csv(&self) -> bool {
        matches!(self.out, Output::Csv(_))
    }

    /// Adds a struct. In CSV its fields are the columns, so all rows must have the same ones.
    pub fn push(&mut self, row: &impl Serialize) -> io::Result<()> {
        let text = serde_json::to_string(row)?;
        self.rows += 1;
        match &mut self.out {
            Output::Json(out) => write!(out, "{}\n{text}", if self.rows == 1 { "[" } else { "," }),
            Output::Csv(out) => {
                let fields =
                    serde_json::Deserializer::from_str(&text).deserialize_map(OrderedFields)?;
                let fields = fields
                    .into_iter()
                    .map(|(name, value)| (escape_text(&name).into_owned(), value));
                let (mut names, values): (Vec<_>, Vec<_>) = fields.unzip();
                if let Some(first) = names.first_mut().filter(|_| self.rows == 1) {
                    first.insert_str(0, BYTE_ORDER_MARK);
                    out.write_record(names).map_err(to_io_error)?;
                }
                let is_id = |text: &&str| {
                    self.keeps_ids
                        && text.bytes().all(|it| it.is_ascii_digit() || it == b'-')
                        && !text.starts_with('-')
                };
                let cells = values
                    .iter()
                    .map(|it| it.as_str().filter(is_id).map_or_else(|| cell(it), String::from));
                out.write_record(cells).map_err(to_io_error)
            }
        }
    }

    /// Returns the number of rows.
    pub fn finish(self) -> io::Result<u64> {
        match self.out {
            Output::Csv(mut out) => out.flush(),
            Output::Json(mut out) => {
                writeln!(out, "{}]", if self.rows == 0 { "[" } else { "\n" })?;
                out.flush()
            }
        }
        .map(|()| self.rows)
    }
}

/// Reads an object's fields in order, and flattens a nested object's to `outer_inner`.
struct OrderedFields;

impl<'de> Visitor<'de> for OrderedFields {
    type Value = Vec<(String, Value)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a row with named fields")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut fields = Vec::new();
        while let Some((name, value)) = map.next_entry::<String, Value>()? {
            match value {
                Value::Object(inner) => fields
                    .extend(inner.into_iter().map(|(key, value)| (format!("{name}_{key}"), value))),
                value => fields.push((name, value)),
            }
        }
        Ok(fields)
    }
}

/// Such as "2026-01-31 23:59:59", which spreadsheets read as a time.
pub fn format_utc(ms_since_1970: u64) -> String {
    let time = UNIX_EPOCH + Duration::from_millis(ms_since_1970);
    humantime::format_rfc3339_seconds(time).to_string().replace('T', " ").replace('Z', "")
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => escape_text(text).into(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join("; "),
        Value::Number(number) if number.is_f64() => {
            format!("{:.3}", number.as_f64().unwrap_or_default())
        }
        other => other.to_string(),
    }
}

/// Puts an apostrophe before what a spreadsheet would run as a formula, or turn into a date or
/// another number: `=1+2`, `3/4`, `007`, `1.10`.
fn escape_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_numeric = text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && text.chars().all(|c| c.is_ascii_digit() || "./-:,%eE".contains(c));
    let is_plain = text.parse::<u32>().is_ok_and(|number| number.to_string() == text);
    if is_formula || is_numeric && !is_plain { format!("'{text}").into() } else { text.into() }
}

/// Keeps the I/O error's kind, so that the caller can recognise a closed pipe.
fn to_io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), error.to_string()),
        _ => error.into(),
    }
}

#[cfg(test)]
mod tests;
