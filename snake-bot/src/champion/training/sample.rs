//! What self-play produces and the optimizer learns from.

/// One training sample: a position's features, and the chance of winning it.
pub struct Sample {
    pub features: Box<[f32]>,
    pub chance: f32,
}
