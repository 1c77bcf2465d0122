//! Typed reading of a TOML table, with a line and a suggestion for every mistake.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use snake_shared::names::printable;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::problem::{FileError, Place, Problems, suggest};

/// A file being read.
pub(super) struct Source<'a> {
    text: &'a str,
    file: Place,
    line_ends: Vec<usize>,
    pub problems: RefCell<Problems>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, file: Place) -> Self {
        let line_ends = text.match_indices('\n').map(|(index, _)| index).collect();
        Self { text, file, line_ends, problems: RefCell::default() }
    }

    pub fn parse(&self) -> Result<DeTable<'a>, FileError> {
        DeTable::parse(self.text).map(Spanned::into_inner).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = self.text.lines().nth(self.line(&span) - 1).unwrap_or_default();
            let hint = if line.contains(['“', '”', '‘', '’']) {
                ": use straight quotes (\")"
            } else if line.contains('\u{a0}') {
                ": this line has a no-break space, so type its spaces again"
            } else if line.contains('\\') {
                ": put a Windows path in single quotes ('C:\\bots')"
            } else {
                ""
            };
            let shown: String = printable(line.trim()).chars().take(60).collect();
            self.place(&span).error(format!("{}, in `{shown}`{hint}", error.message()))
        })
    }

    pub fn top(&'a self, table: &'a DeTable<'a>) -> Keys<'a> {
        Keys { source: self, table, place: self.file.clone() }
    }

    fn line(&self, span: &Range<usize>) -> usize {
        1 + self.line_ends.partition_point(|&end| end < span.start)
    }

    fn place(&self, span: &Range<usize>) -> Place {
        self.file.at(self.line(span))
    }
}

/// One table. A getter gives `None` for a key that is absent, or is wrong and has been reported.
pub(super) struct Keys<'a> {
    source: &'a Source<'a>,
    table: &'a DeTable<'a>,
    pub place: Place,
}

impl<'a> Keys<'a> {
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.table.keys().map(|key| key.get_ref().as_ref())
    }

    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    /// Where `key` is written, or else where the table is.
    pub fn place_of(&self, key: &str) -> Place {
        let value = self.table.get(key);
        value.map_or_else(|| self.place.clone(), |value| self.source.place(&value.span()))
    }

    pub fn refuse(&self, key: &str, message: impl Display) {
        self.problems().add(&self.place_of(key), message);
    }

    pub fn problems(&self) -> std::cell::RefMut<'a, Problems> {
        self.source.problems.borrow_mut()
    }

    /// Reports every key that is not `known`. `elsewhere` explains those that have another home.
    pub fn allow(&self, known: &[&str], elsewhere: impl Fn(&str) -> Option<String>) {
        for key in self.names().filter(|key| !known.contains(key)) {
            let unknown = || format!("unknown key {key:?}: {}", suggest(key, known));
            self.refuse(key, elsewhere(key).unwrap_or_else(unknown));
        }
    }

    fn get<T>(
        &self,
        key: &str,
        wanted: impl Display,
        read: impl FnOnce(&'a DeValue<'a>) -> Option<T>,
    ) -> Option<T> {
        let value = self.table.get(key)?;
        let read = read(value.get_ref());
        if read.is_none() {
            let found = match value.get_ref() {
                DeValue::Table(_) => "a table".to_owned(),
                DeValue::Array(_) => "a list".to_owned(),
                DeValue::String(text) => format!("{text:?}"),
                _ => self.source.text[value.span()].to_owned(),
            };
            self.refuse(key, format!("{key} must be {wanted}, not {found}"));
        }
        read
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.get(key, "some text in quotes", |value| {
            value.as_str().map(str::trim).filter(|text| !text.is_empty())
        })
    }

    /// Text or a number, as text.
    pub fn word(&self, key: &str) -> Option<String> {
        self.get(key, "a number, or some text in quotes", |value| match value {
            DeValue::String(text) => Some(text.trim().to_owned()),
            DeValue::Float(number) => Some(number.as_str().to_owned()),
            _ => whole(value).map(|number| number.to_string()),
        })
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key, "true or false, without quotes", DeValue::as_bool)
    }

    pub fn number<T>(&self, key: &str, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let wanted = format!("a whole number from {} to {}", range.start(), range.end());
        self.get(key, wanted, |value| {
            T::try_from(whole(value)?).ok().filter(|number| range.contains(number))
        })
    }

    pub fn table(&self, key: &str) -> Option<Self> {
        let table = self.get(key, format!("a table, headed [{key}]"), DeValue::as_table)?;
        Some(Self { source: self.source, table, place: self.place_of(key) })
    }

    pub fn tables(&self, key: &str) -> Vec<Self> {
        let wanted = format!("a list of tables, each headed [[{key}]]");
        let tables = self.get(key, wanted, |value| {
            let each = value.as_array()?.iter().map(|item| {
                let place = self.source.place(&item.span());
                Some(Self { source: self.source, table: item.get_ref().as_table()?, place })
            });
            each.collect()
        });
        tables.unwrap_or_default()
    }
}

/// A whole number. Quotes do no harm, and a seed is shown in them.
fn whole(value: &DeValue<'_>) -> Option<i128> {
    match value {
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix()).ok(),
        DeValue::String(text) => text.trim().parse().ok(),
        _ => None,
    }
}
