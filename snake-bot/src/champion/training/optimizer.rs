//! Gradient descent on cross-entropy, by the Adam method.

use super::{chances::from_log_odds, sample::Sample};
use crate::champion::net::{HIDDEN, Net};

pub struct Optimizer {
    /// Running means of each weight's gradient, and of its square.
    mean: Net,
    square: Net,
}

impl Optimizer {
    pub fn new(inputs: usize) -> Self {
        let mut square = Net::zero(inputs);
        // Keeps the first steps short, while the means are based on few batches.
        square.weights_mut().for_each(|weight| *weight = 1.0);
        Self { mean: Net::zero(inputs), square }
    }

    /// Takes one step towards the chances of `batch`.
    pub fn step<'a>(&mut self, net: &mut Net, batch: impl Iterator<Item = &'a Sample>, rate: f32) {
        let mut gradient = Net::zero(net.inputs());
        let (inputs, biases, output) = gradient.parts_mut();
        for sample in batch {
            let hidden = net.hidden(&sample.features);
            let error = from_log_odds(net.output(&hidden)) - sample.chance;
            let hidden_gradient: [f32; HIDDEN] = std::array::from_fn(|unit| {
                if hidden[unit] > 0.0 { error * net.output_weights()[unit] } else { 0.0 }
            });
            add(output, &hidden, error);
            add(biases, &hidden_gradient, 1.0);
            for (row, &feature) in inputs.iter_mut().zip(&sample.features) {
                add(row, &hidden_gradient, feature);
            }
        }
        let weights = net.weights_mut().zip(gradient.weights_mut());
        let means = self.mean.weights_mut().zip(self.square.weights_mut());
        for ((weight, slope), (mean, square)) in weights.zip(means) {
            // Weight decay, which keeps the net's output moderate on boards that it has never seen.
            let slope = *slope + 1e-3 * *weight;
            *mean += 0.1 * (slope - *mean);
            *square += 0.002 * (slope * slope + 1e-8 - *square);
            *weight -= rate * *mean / square.sqrt();
        }
    }
}

/// By how much `net` overrates a sample's chance of winning.
pub fn error(net: &Net, sample: &Sample) -> f32 {
    from_log_odds(net.value(&sample.features)) - sample.chance
}

fn add(sums: &mut [f32; HIDDEN], terms: &[f32; HIDDEN], factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * factor);
}
