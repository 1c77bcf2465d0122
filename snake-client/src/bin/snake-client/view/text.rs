//! Formats text for a screen of limited width.

use std::time::Duration;

use unicode_width::UnicodeWidthStr;

/// `text`, cut with an ellipsis if it is wider than `columns`.
pub fn fit(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    let starts = text.char_indices().map(|(end, _)| &text[..end]);
    let longest = starts.take_while(|start| start.width() < columns).last();
    longest.map_or_else(String::new, |start| format!("{start}…"))
}

/// Whole seconds, rounded up for a countdown.
pub fn seconds(time: Duration) -> u128 {
    time.as_millis().div_ceil(1000)
}
