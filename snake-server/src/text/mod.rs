//! The pieces that every command's reports are made of.

mod table;
mod words;

use std::fmt;

use snake_shared::names::printable;

pub use self::{
    table::Table,
    words::{count, duration, list, span},
};

/// What a bot printed, set off from the report around it.
pub fn quoted_log(lines: &[String]) -> String {
    lines.iter().map(|line| format!("  | {}\n", printable(line))).collect()
}

pub fn indented(text: impl fmt::Display) -> String {
    text.to_string().lines().map(|line| format!("    {line}\n")).collect()
}
