//! A small neural network that turns the features of a position into the odds of surviving it.

use std::{
    fmt,
    ops::{Deref, DerefMut},
};

pub const HIDDEN: usize = 32;

/// The hidden layer's biases and the output's weights follow the rows of the inputs.
const EXTRA_ROWS: usize = 2;

/// A row of weights for each input, then the hidden layer's biases, then the output's weights.
#[derive(Clone)]
pub struct Net(Box<[Row]>);

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row([f32; HIDDEN]);

impl Net {
    pub fn zero(inputs: usize) -> Self {
        Self(vec![Row([0.0; HIDDEN]); inputs + EXTRA_ROWS].into())
    }

    /// Parses the format that `Display` writes: a row on each line, in thousandths.
    pub fn read(inputs: usize, text: &str) -> Option<Self> {
        let mut net = Self::zero(inputs);
        let mut words = text.split_whitespace();
        for weight in net.weights_mut() {
            *weight = words.next()?.parse::<f32>().ok()? / 1000.0;
        }
        words.next().is_none().then_some(net)
    }

    pub fn inputs(&self) -> usize {
        self.0.len() - EXTRA_ROWS
    }

    pub fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.0.iter_mut().flat_map(|row| &mut row.0)
    }

    /// The inputs' rows, the biases, and the output's weights.
    pub fn parts_mut(&mut self) -> (&mut [Row], &mut Row, &mut Row) {
        let [inputs @ .., biases, output] = &mut *self.0 else { unreachable!("a net has both") };
        (inputs, biases, output)
    }

    #[inline]
    pub fn output_weights(&self) -> &Row {
        &self.0[self.0.len() - 1]
    }

    /// The natural logarithm of the odds of winning.
    #[inline(always)]
    pub fn value(&self, features: &[f32]) -> f32 {
        self.output(&self.hidden(features))
    }

    #[inline(always)]
    pub fn hidden(&self, features: &[f32]) -> [f32; HIDDEN] {
        let mut sums = self.0[features.len()].0;
        for (row, feature) in self.0[..features.len()].iter().zip(features) {
            for (sum, weight) in sums.iter_mut().zip(&row.0) {
                *sum += weight * feature;
            }
        }
        sums.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
        sums
    }

    #[inline]
    pub fn output(&self, hidden: &[f32; HIDDEN]) -> f32 {
        // Four sums side by side: the compiler may not reorder one long sum to vectorise it.
        let mut sums = [0.0; 4];
        for (index, (unit, weight)) in hidden.iter().zip(&self.output_weights().0).enumerate() {
            sums[index % 4] += unit * weight;
        }
        sums.iter().sum()
    }
}

impl Deref for Row {
    type Target = [f32; HIDDEN];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Row {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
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
