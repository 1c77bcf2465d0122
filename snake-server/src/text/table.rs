//! Tables for the terminal.

use std::fmt;

use snake_shared::names::printable;
use unicode_width::UnicodeWidthStr;

/// Columns that line up in a terminal, whatever script the names are in.
pub struct Table {
    rows: Vec<Vec<String>>,
    /// The indices of the left-aligned columns. The others hold numbers and are right-aligned.
    left_aligned: &'static [usize],
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = String>, left_aligned: &'static [usize]) -> Self {
        Self { rows: vec![header.into_iter().collect()], left_aligned }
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
                let (a, b) =
                    if self.left_aligned.contains(&column) { (cell, &gap) } else { (&gap, cell) };
                line.extend([a, b, "  "]);
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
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
