//! A small neural network that turns the features of a position into the odds of surviving it.

use std::{fmt, sync::LazyLock};

use super::features::{FEATURES, Features};

pub const HIDDEN: usize = 32;

/// A row of weights for each feature, then the hidden layer's biases, then the output's weights.
#[derive(Clone)]
#[repr(align(64))]
pub struct Net(pub [[f32; HIDDEN]; FEATURES + 2]);

pub const BIASES: usize = FEATURES;
pub const OUTPUT: usize = FEATURES + 1;

/// What `examples/train.rs` last wrote.
pub static TRAINED: LazyLock<Net> =
    LazyLock::new(|| Net::read(include_str!("net.txt")).expect("net.txt has the net's shape"));

impl Net {
    pub const ZERO: Self = Self([[0.0; HIDDEN]; FEATURES + 2]);

    /// Parses the format that `Display` writes: a row on each line, in thousandths.
    pub fn read(text: &str) -> Option<Self> {
        let mut net = Self::ZERO;
        let mut words = text.split_whitespace();
        for weight in net.0.as_flattened_mut() {
            *weight = words.next()?.parse::<f32>().ok()? / 1000.0;
        }
        words.next().is_none().then_some(net)
    }

    #[inline]
    pub fn hidden(&self, features: &Features) -> [f32; HIDDEN] {
        let mut sums = self.0[BIASES];
        for (row, feature) in self.0.iter().zip(features) {
            for (sum, weight) in sums.iter_mut().zip(row) {
                *sum += weight * feature;
            }
        }
        sums.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
        sums
    }

    /// The natural logarithm of the odds of winning.
    #[inline]
    pub fn output(&self, hidden: &[f32; HIDDEN]) -> f32 {
        // Four sums side by side: the compiler may not reorder one long sum to vectorise it.
        let mut sums = [0.0; 4];
        for (index, (unit, weight)) in hidden.iter().zip(&self.0[OUTPUT]).enumerate() {
            sums[index % 4] += unit * weight;
        }
        sums.iter().sum()
    }
}

impl fmt::Display for Net {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|row| {
            let words = row.map(|weight| ((weight * 1000.0).round() as i32).to_string());
            writeln!(f, "{}", words.join(" "))
        })
    }
}
