//! The constants that identify and bound a replay file.

/// The newest format, which is the one written.
pub const VERSION: u16 = 1;

/// The most bytes in a replay. The longest game of 64 snakes that eat on every tick fits.
pub const MAX_BYTES: usize = 160 << 20;

pub(super) const MAGIC: [u8; 8] = *b"SNAKEPIT";

/// The magic and the version.
pub(super) const PREAMBLE: usize = MAGIC.len() + 2;
