//! The scale on which positions are valued.

/// The value of a position for the champion. Higher is better. Under `survival`, 1,000 more
/// multiplies the odds of winning by e. Under `score`, 1,000 is one apple.
pub type Value = i32;

pub const WIN: Value = 1 << 30;

/// A value above this, or below its negative, is a game's result and not an estimate.
pub const DECIDED: Value = WIN / 2;
