//! Gradient descent on cross-entropy, by the Adam method.

use super::Lesson;
use crate::champion::net::{BIASES, HIDDEN, Net, OUTPUT};

pub struct Fitter {
    /// Running means of each weight's gradient, and of its square.
    mean: Net,
    square: Net,
}

impl Fitter {
    pub fn new() -> Self {
        let mut square = Net::ZERO;
        // Keeps the first steps short, while the means rest on few batches.
        square.0.as_flattened_mut().fill(1.0);
        Self { mean: Net::ZERO, square }
    }

    /// Takes one step towards the chances of `batch`.
    pub fn study<'a>(&mut self, net: &mut Net, batch: impl Iterator<Item = &'a Lesson>, rate: f32) {
        let mut gradient = Net::ZERO;
        for lesson in batch {
            let hidden = net.hidden(&lesson.features);
            let error = chance(net.output(&hidden)) - lesson.chance;
            let blame: [f32; HIDDEN] = std::array::from_fn(|unit| {
                if hidden[unit] > 0.0 { error * net.0[OUTPUT][unit] } else { 0.0 }
            });
            add(&mut gradient.0[OUTPUT], &hidden, error);
            add(&mut gradient.0[BIASES], &blame, 1.0);
            for (row, &feature) in gradient.0.iter_mut().zip(&lesson.features) {
                add(row, &blame, feature);
            }
        }
        let weights = net.0.as_flattened_mut().iter_mut().zip(gradient.0.as_flattened());
        let means = self.mean.0.as_flattened_mut().iter_mut().zip(self.square.0.as_flattened_mut());
        for ((weight, slope), (mean, square)) in weights.zip(means) {
            // The pull towards zero keeps the net tame on boards that it has never seen.
            let slope = slope + 1e-3 * *weight;
            *mean += 0.1 * (slope - *mean);
            *square += 0.002 * (slope * slope + 1e-8 - *square);
            *weight -= rate * *mean / square.sqrt();
        }
    }
}

/// By how much `net` overrates a lesson's chance.
pub fn error(net: &Net, lesson: &Lesson) -> f32 {
    chance(net.output(&net.hidden(&lesson.features))) - lesson.chance
}

pub fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn add(sums: &mut [f32; HIDDEN], terms: &[f32; HIDDEN], factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * factor);
}
