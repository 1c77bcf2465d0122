//! Keeps one net's newest samples, and trains it on them.

use std::collections::VecDeque;

use rand::{RngExt, rngs::Xoshiro256PlusPlus};

use super::{optimizer::Optimizer, sample::Sample};
use crate::champion::{net::Net, nets::NetKind};

/// Samples are drawn from this many of the newest: about 200 MB.
const SAMPLES_KEPT: usize = 600_000;
const BATCH: usize = 128;
/// How often each sample is trained on, on average. Under `score` they take less searching to make.
const SURVIVAL_REPEATS: usize = 6;
const SCORE_REPEATS: usize = 2;

pub struct Learner {
    pub kind: NetKind,
    pub samples: VecDeque<Sample>,
    optimizer: Optimizer,
}

impl Learner {
    pub fn new(kind: NetKind) -> Self {
        Self { kind, samples: VecDeque::new(), optimizer: Optimizer::new(kind.shape()) }
    }

    /// Returns the error of `net` on the `new` samples, before it learns from them.
    pub fn learn(
        &mut self,
        net: &mut Net,
        new: Vec<Sample>,
        rate: f32,
        rng: &mut Xoshiro256PlusPlus,
    ) -> f32 {
        let error = mean_squared_error(net, new.iter());
        let repeats = match self.kind {
            NetKind::Duel | NetKind::Crowd => SURVIVAL_REPEATS,
            NetKind::Apples | NetKind::Deaths => SCORE_REPEATS,
        };
        let batches = new.len() * repeats / BATCH;
        self.samples.extend(new);
        self.samples.drain(..self.samples.len().saturating_sub(SAMPLES_KEPT));
        for _ in 0..batches {
            let pick = |_| &self.samples[rng.random_range(0..self.samples.len())];
            self.optimizer.step(net, (0..BATCH).map(pick), rate);
        }
        error
    }
}

pub fn mean_squared_error<'a>(
    net: &Net,
    samples: impl ExactSizeIterator<Item = &'a Sample>,
) -> f32 {
    let count = samples.len().max(1);
    let squared_error = |sample: &Sample| -> f32 {
        let predictions = sample.net.predict(net, &sample.features);
        (0..net.shape().outputs).map(|it| (predictions[it] - sample.targets[it]).powi(2)).sum()
    };
    samples.map(squared_error).sum::<f32>() / count as f32
}
