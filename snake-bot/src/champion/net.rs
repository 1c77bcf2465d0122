//! A small neural network, with one hidden layer, that turns the features of a position into estimates.

use std::{
    fmt,
    ops::{Deref, DerefMut},
};

use multiversion::multiversion;

pub const HIDDEN: usize = 32;

/// A net's outputs, then zeros.
pub type Outputs = [f32; 2];

#[derive(Clone, Copy)]
pub struct Shape {
    pub inputs: usize,
    pub outputs: usize,
}

#[derive(Clone)]
pub struct Net {
    shape: Shape,
    /// A row of weights for each input, then the hidden layer's biases, then a row for each output.
    rows: Box<[Row]>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row([f32; HIDDEN]);

impl Net {
    pub fn zero(shape: Shape) -> Self {
        Self { shape, rows: vec![Row([0.0; HIDDEN]); shape.inputs + 1 + shape.outputs].into() }
    }

    /// Parses the format that `Display` writes: a row on each line, in thousandths.
    pub fn read(shape: Shape, text: &str) -> Option<Self> {
        let mut net = Self::zero(shape);
        let mut words = text.split_whitespace();
        for weight in net.weights_mut() {
            *weight = words.next()?.parse::<f32>().ok()? / 1000.0;
        }
        words.next().is_none().then_some(net)
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.rows.iter_mut().flat_map(|row| &mut row.0)
    }

    /// The inputs' rows, the biases, and the outputs' rows.
    pub fn parts_mut(&mut self) -> (&mut [Row], &mut Row, &mut [Row]) {
        let (inputs, rest) = self.rows.split_at_mut(self.shape.inputs);
        let [biases, outputs @ ..] = rest else { unreachable!("a net has biases") };
        (inputs, biases, outputs)
    }

    #[inline]
    pub fn output_weights(&self) -> &[Row] {
        &self.rows[self.shape.inputs + 1..]
    }

    /// The first output.
    #[inline(always)]
    pub fn value(&self, features: &[f32]) -> f32 {
        self.rows[features.len() + 1].dot(&self.hidden(features))
    }

    #[inline]
    pub fn hidden(&self, features: &[f32]) -> [f32; HIDDEN] {
        hidden_layer(&self.rows[..features.len()], &self.rows[features.len()], features)
    }

    #[inline]
    pub fn outputs(&self, hidden: &[f32; HIDDEN]) -> Outputs {
        [0, 1].map(|output| self.output_weights().get(output).map_or(0.0, |row| row.dot(hidden)))
    }
}

// With AVX2 it works on eight numbers at a time, and otherwise on four. Inlined, it has been
// compiled to work on only two.
#[multiversion(targets("x86_64+avx2"), attrs(inline(never)))]
fn hidden_layer(weights: &[Row], biases: &Row, features: &[f32]) -> [f32; HIDDEN] {
    let mut sums = biases.0;
    for (row, feature) in weights.iter().zip(features) {
        for (sum, weight) in sums.iter_mut().zip(&row.0) {
            *sum += weight * feature;
        }
    }
    sums.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
    sums
}

impl Row {
    #[inline]
    fn dot(&self, hidden: &[f32; HIDDEN]) -> f32 {
        // Four sums side by side: the compiler may not reorder one long sum to vectorise it.
        let mut sums = [0.0; 4];
        for (index, (unit, weight)) in hidden.iter().zip(&self.0).enumerate() {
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
        self.rows.iter().try_for_each(|row| {
            let words = row.map(|weight| ((weight * 1000.0).round() as i32).to_string());
            writeln!(f, "{}", words.join(" "))
        })
    }
}

#[inline]
pub fn chance_from_log_odds(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
