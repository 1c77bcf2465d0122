//! Comparing the names that people type, and suggesting a correction for a misspelt one.

use std::collections::HashMap;

use snake_shared::names::printable;

use crate::lobby::visible_form;
pub use crate::text::name_key;
pub(super) use crate::text::normalize_spaces;

/// The Jaro-Winkler similarity below which a choice is not suggested.
const MIN_SIMILARITY: f64 = 0.82;
const MAX_QUOTED_CHARS: usize = 60;

/// Names that a reader would take for the same name have the same look-alike key.
pub fn look_alike_key(name: &str) -> String {
    name_key(&visible_form(name))
}

/// Tells the host of names that cannot be seen or told apart. They are not refused, since a stored
/// contest may have them.
pub fn look_alike_warning<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let mut seen = HashMap::new();
    let mut lines = Vec::new();
    for name in names {
        let key = look_alike_key(name);
        let is_invisible = key.is_empty();
        let first = *seen.entry(key).or_insert(name);
        let (name_escaped, first_escaped) = (name.escape_default(), first.escape_default());
        if is_invisible {
            lines.push(format!("the name \"{name_escaped}\" cannot be seen"));
        } else if name_key(first) != name_key(name) {
            lines.push(format!(
                "the names \"{first_escaped}\" and \"{name_escaped}\" look the same"
            ));
        }
    }
    (!lines.is_empty()).then(|| lines.join("; "))
}

/// Whether `text` is as safe to show as a snake's name, though it may be longer.
pub(super) fn is_printable(text: &str, max_chars: usize) -> bool {
    text.chars().count() <= max_chars && printable(text) == text
}

/// The start of a text, in quotes and safe to print.
pub(super) fn quoted(cell: &str) -> String {
    let mut characters = cell.chars();
    let start: String = characters.by_ref().take(MAX_QUOTED_CHARS).collect();
    let more = if characters.next().is_some() { "…" } else { "" };
    format!("\"{}{more}\"", printable(&start.replace('\n', " ")))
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
        others.push((id, name));
    }
    let key = look_alike_key(typed);
    let names: Vec<_> = others.iter().map(|&(_, name)| name).collect();
    others.retain(|(_, name)| look_alike_key(name) == key);
    let only = others.pop().filter(|_| others.is_empty());
    only.ok_or_else(|| closest_match(typed, names))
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
