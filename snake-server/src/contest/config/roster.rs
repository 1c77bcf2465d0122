//! The keys `roster`, `roster_columns` and `roster_encoding`.

use encoding_rs::Encoding;

use super::table_reader::TableReader;
use crate::contest::file_error::Location;
use crate::contest::roster::{self, Kind, NamedColumns, Roster};
use crate::contest::text_file;

/// Each key of `roster_columns`, and the most headings that it takes.
const COLUMN_KEYS: [(&str, Kind, usize); 6] = [
    ("name", Kind::Name, 8),
    ("team", Kind::Team, 1),
    ("members", Kind::Members, 64),
    ("division", Kind::Division, 1),
    ("bot", Kind::Bot, 1),
    ("role", Kind::Role, 1),
];

/// How a contest's roster was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RosterReading {
    /// Whether release 0.1.0 stored the contest, so that only the headings which it knew count.
    pub is_plain: bool,
    /// For the host: the columns and the encoding, and each row that was left out or changed.
    /// It is empty without a roster, and otherwise has no final newline.
    pub report: String,
}

pub(super) fn read(root: &TableReader<'_>, is_plain: bool) -> Roster {
    let (named, encoding) = (named_columns(root), encoding(root));
    let Some(path) = root.path("roster") else {
        for key in ["roster_columns", "roster_encoding"] {
            if root.has(key) && !root.has("roster") {
                root.report(key, format!("{key} describes a roster: add roster, or take it out"));
            }
        }
        return Roster::default();
    };
    match text_file::decode(&path, encoding) {
        Ok(text) => roster::read(
            &text,
            &Location::file(&path),
            named.as_ref(),
            is_plain,
            &mut root.errors(),
        ),
        Err(why) => {
            root.report("roster", format!("the roster {} {why}", path.display()));
            Roster::default()
        }
    }
}

fn named_columns(root: &TableReader<'_>) -> Option<NamedColumns> {
    let table = root.table("roster_columns")?;
    table.check_keys(&COLUMN_KEYS.map(|(key, ..)| key), |_| None);
    let named = COLUMN_KEYS.into_iter().filter_map(|(key, kind, most)| {
        let headings = if table.is_false(key) { Vec::new() } else { table.texts(key)? };
        if headings.len() > most {
            let most = crate::text::count(most, "heading");
            table.report(key, format!("{key} takes at most {most}"));
            return None;
        }
        Some((kind, headings.into_iter().map(String::from).collect()))
    });
    Some(named.collect())
}

fn encoding(root: &TableReader<'_>) -> Option<&'static Encoding> {
    let label = root.text("roster_encoding")?;
    let found = Encoding::for_label_no_replacement(label.as_bytes());
    if found.is_none() {
        let advice = "use a name such as utf-8, windows-1250, windows-1251, macintosh or shift_jis";
        root.report("roster_encoding", format!("unknown encoding {label:?}: {advice}"));
    }
    found
}
