//! Quotes another program's text in a message.

use snake_client::shared::names;

/// The characters of a wrong reply that are quoted.
const MAX_QUOTED_CHARS: usize = 80;

/// The start of a bot's text, safe to print.
pub(super) fn quote(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text);
    let mut characters = text.trim().chars();
    let start: String = characters.by_ref().take(MAX_QUOTED_CHARS).collect();
    format!("`{}{}`", names::printable(&start), if characters.next().is_some() { "…" } else { "" })
}
