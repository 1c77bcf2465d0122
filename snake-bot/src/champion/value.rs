//! The scale on which positions are valued.

/// The value of a position for the champion. Higher is better. Under `score`, 1,000 is one apple.
/// Inside its search, a crowd under `survival` has the scale of [`super::crowd_value`].
pub type Value = i32;

/// Under `survival`, this much more multiplies the odds of winning by e.
pub const LOG_ODDS: f32 = 1000.0;

pub const WIN: Value = 1 << 30;

/// A value above this, or below its negative, is a game's result and not an estimate.
pub const DECIDED: Value = WIN / 2;
