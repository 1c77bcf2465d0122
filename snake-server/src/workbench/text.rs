//! The pieces that the workbench's reports are made of.

use std::{fmt, time::Duration};

use snake_shared::names::printable;
use unicode_width::UnicodeWidthStr;

/// Columns that line up in a terminal, whatever script the names are in.
pub struct Table {
    rows: Vec<Vec<String>>,
    /// The columns of words. The others are numbers, and line up on the right.
    left: &'static [usize],
}

impl Table {
    pub fn new(head: impl IntoIterator<Item = String>, left: &'static [usize]) -> Self {
        Self { rows: vec![head.into_iter().collect()], left }
    }

    pub fn push(&mut self, row: Vec<String>) {
        self.rows.push(row.iter().map(|cell| printable(cell)).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column: usize| self.rows.iter().map(|row| row[column].width()).max();
        for row in &self.rows {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                let gap = " ".repeat(widest(column).unwrap_or_default() - cell.width());
                let (a, b) = if self.left.contains(&column) { (cell, &gap) } else { (&gap, cell) };
                line.extend([a, b, "  "]);
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// Such as "1 game" or "2 games".
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A time to two or three figures, in a unit that suits it.
pub fn duration(time: Duration) -> String {
    match time.as_micros() {
        micros @ ..1_000 => format!("{micros} µs"),
        micros @ ..10_000 => format!("{:.1} ms", micros as f64 / 1e3),
        ..1_000_000 => format!("{} ms", time.as_millis()),
        _ => format!("{:.1} s", time.as_secs_f64()),
    }
}

/// What a bot printed, set off from the report around it.
pub fn quoted_log(lines: &[String]) -> String {
    lines.iter().map(|line| format!("  | {}\n", printable(line))).collect()
}

pub fn indented(text: impl fmt::Display) -> String {
    text.to_string().lines().map(|line| format!("    {line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_keep_the_columns_in_line() {
        let mut table = Table::new(["bot", "wins"].map(String::from), &[0]);
        table.push(vec!["蛇蛇".into(), "7".into()]);
        table.push(vec!["a\u{1b}".into(), "12".into()]);
        assert_eq!(table.to_string(), "bot   wins\n蛇蛇     7\na\u{FFFD}      12\n");
    }
}
