//! Gradient descent by the Adam method: on cross-entropy for chances, and on squared error for apples.

use super::sample::Sample;
use crate::champion::net::{HIDDEN, Net, Shape};

pub struct Optimizer {
    /// Running means of each weight's gradient, and of its square.
    mean: Net,
    square: Net,
}

impl Optimizer {
    pub fn new(shape: Shape) -> Self {
        let mut square = Net::zero(shape);
        // Keeps the first steps short, while the means are based on few batches.
        square.weights_mut().for_each(|weight| *weight = 1.0);
        Self { mean: Net::zero(shape), square }
    }

    /// Takes one step towards the targets of `batch`.
    pub fn step<'a>(&mut self, net: &mut Net, batch: impl Iterator<Item = &'a Sample>, rate: f32) {
        let mut gradient = Net::zero(net.shape());
        let (inputs, biases, outputs) = gradient.parts_mut();
        for sample in batch {
            let hidden = net.hidden(&sample.features);
            let predictions = sample.net.to_estimates(net.outputs(&hidden));
            let mut hidden_gradient = [0.0; HIDDEN];
            for (output, weights) in net.output_weights().iter().enumerate() {
                let error = predictions[output] - sample.targets[output];
                add(&mut outputs[output], &hidden, error);
                add(&mut hidden_gradient, weights, error);
            }
            for (slope, unit) in hidden_gradient.iter_mut().zip(hidden) {
                *slope = if unit > 0.0 { *slope } else { 0.0 };
            }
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

fn add(sums: &mut [f32; HIDDEN], terms: &[f32; HIDDEN], factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * factor);
}
