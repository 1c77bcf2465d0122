//! Rows as JSON, or as CSV that a spreadsheet reads as it was meant.

use std::{
    borrow::Cow,
    fmt,
    io::{self, Write},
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

/// Writes each row as it comes, so that its memory does not grow with them.
pub struct Sheet<W: Write> {
    out: Out<W>,
    rows: u64,
}

enum Out<W: Write> {
    Csv(Box<csv::Writer<W>>),
    Json(W),
}

impl<W: Write> Sheet<W> {
    pub fn new(out: W, format: Format) -> Self {
        let out = match format {
            Format::Csv => {
                let mut builder = csv::WriterBuilder::new();
                Out::Csv(builder.terminator(csv::Terminator::CRLF).from_writer(out).into())
            }
            Format::Json => Out::Json(out),
        };
        Self { out, rows: 0 }
    }

    pub fn is_csv(&self) -> bool {
        matches!(self.out, Out::Csv(_))
    }

    /// Adds a struct. In CSV its fields are the columns, so all rows must have the same ones.
    pub fn push(&mut self, row: &impl Serialize) -> io::Result<()> {
        let text = serde_json::to_string(row)?;
        self.rows += 1;
        match &mut self.out {
            Out::Json(out) => write!(out, "{}\n{text}", if self.rows == 1 { "[" } else { "," }),
            Out::Csv(out) => {
                let fields = serde_json::Deserializer::from_str(&text).deserialize_map(InOrder)?;
                let (mut names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
                if let Some(first) = names.first_mut().filter(|_| self.rows == 1) {
                    first.insert_str(0, BYTE_ORDER_MARK);
                    out.write_record(names).map_err(plain)?;
                }
                out.write_record(values.iter().map(cell)).map_err(plain)
            }
        }
    }

    /// Returns the number of rows.
    pub fn finish(self) -> io::Result<u64> {
        match self.out {
            Out::Csv(mut out) => out.flush(),
            Out::Json(mut out) => {
                writeln!(out, "{}]", if self.rows == 0 { "[" } else { "\n" })?;
                out.flush()
            }
        }
        .map(|()| self.rows)
    }
}

/// An object's fields in the order written, and an inner object's as `outer_inner`.
struct InOrder;

impl<'de> Visitor<'de> for InOrder {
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

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => as_text(text).into(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join("; "),
        Value::Number(number) if number.is_f64() => {
            format!("{:.3}", number.as_f64().unwrap_or_default())
        }
        other => other.to_string(),
    }
}

/// Puts an apostrophe before what a spreadsheet would run as a formula, or turn into a date or
/// another number: `=1+2`, `3/4`, `007`, `1.10`.
fn as_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_numeric = text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && text.chars().all(|c| c.is_ascii_digit() || "./-:,%eE".contains(c));
    let is_plain = text.parse::<u32>().is_ok_and(|number| number.to_string() == text);
    if is_formula || is_numeric && !is_plain { format!("'{text}").into() } else { text.into() }
}

/// Keeps the kind of an I/O error, by which a closed pipe is known.
fn plain(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), error.to_string()),
        _ => error.into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Serialize)]
    struct Row {
        name: &'static str,
        margin: f64,
        deaths: Value,
        team: Vec<&'static str>,
        fault: Option<u8>,
    }

    fn written(format: Format, names: &[&'static str]) -> String {
        let mut bytes = Vec::new();
        let mut sheet = Sheet::new(&mut bytes, format);
        for name in names {
            let (deaths, team) = (json!({"wall": 2}), vec!["=A1", "Bo"]);
            sheet.push(&Row { name, margin: -1.5, deaths, team, fault: None }).unwrap();
        }
        assert_eq!(sheet.finish().unwrap(), names.len() as u64);
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn csv_has_a_mark_one_header_and_numbers_that_stay_numbers() {
        let expected = "\u{FEFF}name,margin,deaths_wall,team,fault\r\n\
                        \"Zoë, \"\"Z\"\"\",-1.500,2,'=A1; Bo,\r\n\
                        '=1+2,-1.500,2,'=A1; Bo,\r\n";
        assert_eq!(written(Format::Csv, &["Zoë, \"Z\"", "=1+2"]), expected);
    }

    #[test]
    fn text_that_a_spreadsheet_would_run_or_change_stays_text() {
        for text in ["=1+2", "+x", "-5", "@A1", " =x", "\tx", "＝1", "007", "1.10", "3/4", "1e5"] {
            assert_eq!(as_text(text), format!("'{text}"));
        }
        for text in ["Ada", "a=b", "2", "2 Fast", "e", "2026-01-02 03:04:05", ""] {
            assert_eq!(as_text(text), text);
        }
    }

    #[test]
    fn json_is_one_list_and_leaves_text_alone() {
        for names in [&[][..], &["=1+2"], &["=1+2", "Bo"]] {
            let rows: Vec<Value> = serde_json::from_str(&written(Format::Json, names)).unwrap();
            assert!(rows.iter().map(|row| &row["name"]).eq(names));
        }
    }
}
