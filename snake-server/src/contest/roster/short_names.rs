//! Shortens the names that are too long for the board.

use std::collections::{HashMap, HashSet};

use snake_shared::names::MAX_NAME;

use super::report::RowReport;
use crate::contest::entrant::EntrantRow;
use crate::contest::names::{name_key, quoted};

/// The end of a name is kept, since a surname or a team's number is there.
const END_CHARS: usize = 9;
/// The characters of a hash that tell apart two names which would be shortened alike.
const HASH_CHARS: usize = 6;

/// A token belongs to a name. So a short name does not depend on the order of the rows, and how it
/// is made can never change.
pub fn shorten(rows: &mut [EntrantRow], report: &mut RowReport) {
    let is_long = |name: &str| name.chars().count() > MAX_NAME;
    if !rows.iter().any(|row| is_long(row.entrant_name())) {
        return;
    }
    let mut owners: HashMap<String, HashSet<String>> = HashMap::new();
    for name in rows.iter().map(EntrantRow::entrant_name) {
        let short = if is_long(name) { name_key(&with_own_end(name)) } else { name_key(name) };
        owners.entry(short).or_default().insert(name_key(name));
    }
    let mut reported = HashSet::new();
    for row in rows.iter_mut().filter(|row| is_long(row.entrant_name())) {
        let name = row.entrant_name();
        let mut short = with_own_end(name);
        if owners[&name_key(&short)].len() > 1 {
            short = with_end(name, &blake3::hash(name_key(name).as_bytes()).to_hex()[..HASH_CHARS]);
        }
        if reported.insert(name_key(&short)) {
            let line = row.location.line().unwrap_or_default();
            report.add("Shortened for the board", line, || quoted(&short));
        }
        row.short_name = Some(short);
    }
}

fn with_own_end(name: &str) -> String {
    let start = name.char_indices().rev().nth(END_CHARS - 1).map_or(0, |(index, _)| index);
    with_end(name, name[start..].trim_start())
}

fn with_end(name: &str, end: &str) -> String {
    let start: String = name.chars().take(MAX_NAME - 1 - end.chars().count()).collect();
    format!("{}…{end}", start.trim_end())
}
