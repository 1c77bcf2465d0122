//! Typed reading of a TOML table, with a line and a suggestion for every mistake.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use snake_shared::names::printable;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::contest::file_error::{FileError, Location};
use crate::contest::names::suggest;

/// The text of a TOML file, and the errors found in it so far.
pub(super) struct TomlSource<'a> {
    text: &'a str,
    file: Location,
    line_ends: Vec<usize>,
    pub errors: RefCell<FileError>,
}

impl<'a> TomlSource<'a> {
    pub fn new(text: &'a str, file: Location) -> Self {
        let line_ends = text.match_indices('\n').map(|(index, _)| index).collect();
        Self { text, file, line_ends, errors: RefCell::default() }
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
            let excerpt: String = printable(line.trim()).chars().take(60).collect();
            self.location(&span).error(format!("{}, in `{excerpt}`{hint}", error.message()))
        })
    }

    pub fn root(&'a self, table: &'a DeTable<'a>) -> TableReader<'a> {
        TableReader { source: self, table, location: self.file.clone() }
    }

    fn line(&self, span: &Range<usize>) -> usize {
        1 + self.line_ends.partition_point(|&end| end < span.start)
    }

    fn location(&self, span: &Range<usize>) -> Location {
        self.file.at(self.line(span))
    }
}

/// One table. A getter gives `None` for a key that is absent, or is wrong and has been reported.
pub(super) struct TableReader<'a> {
    source: &'a TomlSource<'a>,
    table: &'a DeTable<'a>,
    pub location: Location,
}

impl<'a> TableReader<'a> {
    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.table.keys().map(|key| key.get_ref().as_ref())
    }

    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    /// Where `key` is written, or else where the table is.
    pub fn location_of(&self, key: &str) -> Location {
        let value = self.table.get(key);
        value.map_or_else(|| self.location.clone(), |value| self.source.location(&value.span()))
    }

    pub fn report(&self, key: &str, message: impl Display) {
        self.errors().add(&self.location_of(key), message);
    }

    pub fn errors(&self) -> std::cell::RefMut<'a, FileError> {
        self.source.errors.borrow_mut()
    }

    /// Reports every key that is not `known`. `explain_misplaced` gives the message for a key
    /// that would be valid somewhere else.
    pub fn check_keys(&self, known: &[&str], explain_misplaced: impl Fn(&str) -> Option<String>) {
        for key in self.keys().filter(|key| !known.contains(key)) {
            let unknown = || format!("unknown key {key:?}: {}", suggest(key, known));
            self.report(key, explain_misplaced(key).unwrap_or_else(unknown));
        }
    }

    fn get<T>(
        &self,
        key: &str,
        expected: impl Display,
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
            self.report(key, format!("{key} must be {expected}, not {found}"));
        }
        read
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.get(key, "some text in quotes", |value| {
            value.as_str().map(str::trim).filter(|text| !text.is_empty())
        })
    }

    /// Text or a number, as text.
    pub fn text_or_number(&self, key: &str) -> Option<String> {
        self.get(key, "a number, or some text in quotes", |value| match value {
            DeValue::String(text) => Some(text.trim().to_owned()),
            DeValue::Float(number) => Some(number.as_str().to_owned()),
            _ => integer(value).map(|number| number.to_string()),
        })
    }

    /// Text that may hold a Windows path. In double quotes, TOML reads the `\b` of `team\bot.py`
    /// as a backspace, and the `\t` of `team\test.py` as a tab.
    pub fn text_with_paths(&self, key: &str) -> Option<&'a str> {
        let text = self.text(key)?;
        let written = &self.source.text[self.table.get(key)?.span()];
        // A command may pass a script of several lines in quotes of its own.
        let may_be_meant = |letter| "tnr".contains(letter) && text.contains(['"', '\'']);
        let mut characters = written.chars().peekable();
        while let Some(character) = characters.next().filter(|_| written.starts_with('"')) {
            if character == '\\'
                && let Some(letter) = characters.next().filter(|&it| "bfetnr".contains(it))
                && characters.peek().is_some_and(|next| !next.is_whitespace())
                && !may_be_meant(letter)
            {
                let advice = "write the path with /, or put it in single quotes ('team\\bot.py')";
                self.report(
                    key,
                    format!("in double quotes, \\{letter} is a control character: {advice}"),
                );
                return None;
            }
        }
        Some(text)
    }

    /// A path, taken from the file's own folder.
    pub fn path(&self, key: &str) -> Option<PathBuf> {
        let path = self.text_with_paths(key)?;
        // Forward slashes work everywhere, so a file from Windows works here too.
        let path = if path.starts_with(r"\\") { path.into() } else { path.replace('\\', "/") };
        Some(self.location.folder().join(path))
    }

    /// A list of texts, or one text alone.
    pub fn texts(&self, key: &str) -> Option<Vec<&'a str>> {
        self.get(key, r#"a list such as ["one", "two"]"#, |value| match value {
            DeValue::Array(items) => items.iter().map(|item| item.get_ref().as_str()).collect(),
            _ => value.as_str().map(|text| vec![text]),
        })
    }

    /// A date and time, with or without quotes, as text.
    pub fn date_time(&self, key: &str) -> Option<String> {
        self.get(key, "a date and time such as 2027-03-04T23:59:00", |value| match value {
            DeValue::Datetime(time) => Some(time.to_string()),
            _ => value.as_str().map(|text| text.trim().into()),
        })
    }

    pub fn boolean(&self, key: &str) -> Option<bool> {
        self.get(key, "true or false, without quotes", DeValue::as_bool)
    }

    pub fn is_false(&self, key: &str) -> bool {
        self.table.get(key).and_then(|value| value.get_ref().as_bool()) == Some(false)
    }

    pub fn number<T>(&self, key: &str, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.get(key, expected, |value| {
            T::try_from(integer(value)?).ok().filter(|number| range.contains(number))
        })
    }

    pub fn table(&self, key: &str) -> Option<Self> {
        let table = self.get(key, format!("a table, headed [{key}]"), DeValue::as_table)?;
        Some(Self { source: self.source, table, location: self.location_of(key) })
    }

    pub fn tables(&self, key: &str) -> Vec<Self> {
        let expected = format!("a list of tables, each headed [[{key}]]");
        let tables = self.get(key, expected, |value| {
            let each = value.as_array()?.iter().map(|item| {
                let location = self.source.location(&item.span());
                Some(Self { source: self.source, table: item.get_ref().as_table()?, location })
            });
            each.collect()
        });
        tables.unwrap_or_default()
    }
}

/// A whole number. It may be in quotes, because that is how a seed is shown.
fn integer(value: &DeValue<'_>) -> Option<i128> {
    match value {
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix()).ok(),
        DeValue::String(text) => text.trim().parse().ok(),
        _ => None,
    }
}
