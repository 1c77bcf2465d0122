//! What self-play produces and the optimizer learns from.

use crate::champion::{net::Outputs, nets::NetKind};

/// One training sample: a position's features, and what a net should make of them.
pub struct Sample {
    pub net: NetKind,
    pub features: Box<[f32]>,
    pub targets: Outputs,
}
