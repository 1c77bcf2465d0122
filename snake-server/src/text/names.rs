//! When two names are the same name.

/// Trims `text`, and makes each run of spaces of any kind one plain space.
pub fn normalize_spaces(text: &str) -> String {
    let visible = text.replace(['\u{200b}', '\u{feff}'], "");
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Two names are the same name when their keys are equal. Curly apostrophes count as straight
/// ones, because a spreadsheet types the first kind and a terminal the second.
///
/// Tokens, draws and stored contests depend on this key, so it can never change.
pub fn name_key(name: &str) -> String {
    normalize_spaces(name).to_lowercase().replace(['’', '‘'], "'")
}
