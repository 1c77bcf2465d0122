//! Compares names by how they look, so that nobody can pass for someone else, or have no name.

use snake_shared::wire::{ErrorCode, WireError};
use unicode_normalization::UnicodeNormalization;

/// Two names look the same when this is equal. It is empty for a name that cannot be seen.
///
/// Tokens and stored draws must not depend on it, since it changes with Unicode's version.
pub fn visible_form(name: &str) -> String {
    let seen = name.chars().filter(|&character| !is_ignorable(character));
    let seen: String = seen.map(|it| if is_blank(it) { ' ' } else { it }).nfkc().collect();
    seen.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Refuses a player's or a pit's name that cannot be seen.
pub(super) fn require_visible(name: &str) -> Result<&str, WireError> {
    let error = || WireError::new(ErrorCode::BadName, "a name needs a character that can be seen");
    if visible_form(name).is_empty() { Err(error()) } else { Ok(name) }
}

/// Characters that are not white space, but are drawn as a gap: Hangul fillers and blank Braille.
fn is_blank(character: char) -> bool {
    matches!(character, '\u{115F}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{FFA0}')
}

/// The rest of Unicode's `Default_Ignorable_Code_Point`: characters that are drawn as nothing.
fn is_ignorable(character: char) -> bool {
    matches!(
        u32::from(character),
        0xAD | 0x34F | 0x61C | 0x17B4..=0x17B5 | 0x180B..=0x180F | 0x200B..=0x200F
            | 0x202A..=0x202E | 0x2060..=0x206F | 0xFE00..=0xFE0F | 0xFEFF | 0xFFF0..=0xFFF8
            | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF
    )
}
