//! What self-play produces and the optimizer learns from.

use crate::champion::features::Features;

/// One training sample: a position's features, and the chance of winning it.
pub struct Sample {
    pub features: Features,
    pub chance: f32,
}
