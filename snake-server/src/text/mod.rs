//! Text formatting that the commands' reports share, and the comparison of names.

mod names;
mod table;
mod words;

use std::fmt;

use snake_shared::names::printable;

pub use self::{
    names::{name_key, normalize_spaces},
    table::Table,
    words::{count, duration, list, local_time, rounded_duration},
};

/// Quotes a bot's output, so that it stands apart from the report around it.
pub fn quoted_log(lines: &[String]) -> String {
    lines.iter().map(|line| format!("  | {}\n", printable(line))).collect()
}

pub fn indented(text: impl fmt::Display) -> String {
    text.to_string().lines().map(|line| format!("    {line}\n")).collect()
}
