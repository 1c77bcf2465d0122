//! Comparing the names that people type, and suggesting a correction for a misspelt one.

use snake_shared::names::printable;

/// The Jaro-Winkler similarity below which a choice is not suggested.
const MIN_SIMILARITY: f64 = 0.82;

/// Trims `text`, and makes each run of spaces of any kind one plain space.
pub(super) fn normalize_spaces(text: &str) -> String {
    let visible = text.replace(['\u{200b}', '\u{feff}'], "");
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Two names are the same name when their keys are equal. Curly apostrophes count as straight
/// ones, because a spreadsheet types the first kind and a terminal the second.
pub fn name_key(name: &str) -> String {
    normalize_spaces(name).to_lowercase().replace(['’', '‘'], "'")
}

/// Whether `text` is as safe to show as a snake's name, though it may be longer.
pub(super) fn is_printable(text: &str, max_chars: usize) -> bool {
    text.chars().count() <= max_chars && printable(text) == text
}

/// Finds the entrant that `typed` names. The error is the name to suggest instead, if one is close.
pub fn find_by_name<'a, Id>(
    typed: &str,
    entrants: impl IntoIterator<Item = (Id, &'a str)>,
) -> Result<(Id, &'a str), Option<&'a str>> {
    let key = name_key(typed);
    let mut others = Vec::new();
    for (id, name) in entrants {
        if name_key(name) == key {
            return Ok((id, name));
        }
        others.push(name);
    }
    Err(closest_match(typed, others))
}

/// The choice that `typed` is most likely a misspelling of.
pub fn closest_match<'a>(
    typed: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed: String = typed.chars().take(64).flat_map(char::to_lowercase).collect();
    choices
        .into_iter()
        .map(|choice| (strsim::jaro_winkler(&typed, &choice.to_lowercase()), choice))
        .filter(|(similarity, _)| *similarity >= MIN_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, choice)| choice)
}

/// The end of a message about a word that is none of `choices`.
pub(super) fn suggest(typed: &str, choices: &[&str]) -> String {
    match (closest_match(typed, choices.iter().copied()), choices) {
        (Some(choice), _) => format!("did you mean {choice:?}?"),
        (None, [rest @ .., last]) if !rest.is_empty() => {
            format!("use {} or {last}", rest.join(", "))
        }
        (None, _) => format!("use {}", choices.concat()),
    }
}
