//! What users may call players and pits, and how their text is made safe to show.
//!
//! For the workspace alone: nothing here is promised.

/// The most characters in a name.
pub const MAX_NAME: usize = 24;

/// Why a name was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("a name needs at least one character")]
    Empty,
    #[error("a name has at most {MAX_NAME} characters, and this one has {0}")]
    TooLong(usize),
    #[error("a name cannot hold the control or direction-override character {0:?}")]
    Unprintable(char),
}

/// Trims a name and checks it.
pub fn check(name: &str) -> Result<&str, NameError> {
    let name = name.trim();
    if let Some(character) = name.chars().find(|&character| is_unprintable(character)) {
        return Err(NameError::Unprintable(character));
    }
    match name.chars().count() {
        0 => Err(NameError::Empty),
        1..=MAX_NAME => Ok(name),
        length => Err(NameError::TooLong(length)),
    }
}

/// `name`, or the first of "name 2", "name 3"… that is not `taken`, shortened to fit.
pub fn unique(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while taken(&candidate) {
        number += 1;
        let suffix = format!(" {number}");
        let stem: String = name.chars().take(MAX_NAME - suffix.len()).collect();
        candidate = stem.trim_end().to_owned() + &suffix;
    }
    candidate
}

/// One line of `text` that cannot move a terminal's cursor or reorder what follows it.
pub fn printable(text: &str) -> String {
    let safe = |character| match character {
        '\t' => ' ',
        _ if is_unprintable(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(safe).collect()
}

fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_trimmed_and_counted_in_characters() {
        assert_eq!(check("  Ada \n"), Ok("Ada"));
        assert_eq!(check(&"🐍".repeat(24)), Ok("🐍".repeat(24).as_str()));
        assert_eq!(check(&"a".repeat(25)), Err(NameError::TooLong(25)));
        assert_eq!(check(" \t"), Err(NameError::Empty));
    }

    #[test]
    fn text_that_controls_a_terminal_is_refused_or_replaced() {
        for character in ['\u{1b}', '\u{9b}', '\n', '\u{202E}', '\u{2066}', '\u{2028}'] {
            let text = format!("a{character}b");
            assert_eq!(check(&text), Err(NameError::Unprintable(character)));
            assert_eq!(printable(&text), "a\u{FFFD}b");
        }
    }

    #[test]
    fn a_suffix_never_makes_a_name_too_long() {
        assert_eq!(unique("Ada", |name| ["Ada", "Ada 2"].contains(&name)), "Ada 3");
        let long = "é".repeat(24);
        assert_eq!(unique(&long, |name| name == long), "é".repeat(22) + " 2");
    }
}
