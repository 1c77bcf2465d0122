//! Gradient descent on cross-entropy, by the Adam method.

use super::sample::Sample;
use crate::champion::net::{BIASES, HIDDEN, Net, OUTPUT};

pub struct Optimizer {
    /// Running means of each weight's gradient, and of its square.
    mean: Net,
    square: Net,
}

impl Optimizer {
    pub fn new() -> Self {
        let mut square = Net::ZERO;
        // Keeps the first steps short, while the means are based on few batches.
        square.0.as_flattened_mut().fill(1.0);
        Self { mean: Net::ZERO, square }
    }

    /// Takes one step towards the chances of `batch`.
    pub fn step<'a>(&mut self, net: &mut Net, batch: impl Iterator<Item = &'a Sample>, rate: f32) {
        let mut gradient = Net::ZERO;
        for sample in batch {
            let hidden = net.hidden(&sample.features);
            let error = chance(net.output(&hidden)) - sample.chance;
            let hidden_gradient: [f32; HIDDEN] = std::array::from_fn(|unit| {
                if hidden[unit] > 0.0 { error * net.0[OUTPUT][unit] } else { 0.0 }
            });
            add(&mut gradient.0[OUTPUT], &hidden, error);
            add(&mut gradient.0[BIASES], &hidden_gradient, 1.0);
            for (row, &feature) in gradient.0.iter_mut().zip(&sample.features) {
                add(row, &hidden_gradient, feature);
            }
        }
        let weights = net.0.as_flattened_mut().iter_mut().zip(gradient.0.as_flattened());
        let means = self.mean.0.as_flattened_mut().iter_mut().zip(self.square.0.as_flattened_mut());
        for ((weight, slope), (mean, square)) in weights.zip(means) {
            // Weight decay, which keeps the net's output moderate on boards that it has never seen.
            let slope = slope + 1e-3 * *weight;
            *mean += 0.1 * (slope - *mean);
            *square += 0.002 * (slope * slope + 1e-8 - *square);
            *weight -= rate * *mean / square.sqrt();
        }
    }
}

/// By how much `net` overrates a sample's chance of winning.
pub fn error(net: &Net, sample: &Sample) -> f32 {
    chance(net.output(&net.hidden(&sample.features))) - sample.chance
}

pub fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn add(sums: &mut [f32; HIDDEN], terms: &[f32; HIDDEN], factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * factor);
}
