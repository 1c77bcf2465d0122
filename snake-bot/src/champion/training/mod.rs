//! Trains the net by self-play, in duels under the `battlesnake` preset.

mod optimizer;
mod sample;
mod self_play;

use std::{collections::VecDeque, fmt};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use self::{optimizer::Optimizer, sample::Sample};
use super::net::{Net, TRAINED};

/// Samples are drawn from this many of the newest: about 110 MB.
const SAMPLES_KEPT: usize = 600_000;
const BATCH: usize = 128;
/// How often each sample is trained on, on average.
const REPEATS: usize = 6;

/// A net in training. It prints as the contents of `net.txt`.
pub struct Trainer {
    net: Net,
    optimizer: Optimizer,
    samples: VecDeque<Sample>,
    rng: Xoshiro256PlusPlus,
}

impl Trainer {
    /// Goes on from the champion's net, or starts from random weights if `from_scratch`.
    pub fn new(seed: u64, from_scratch: bool) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut net = Net::ZERO;
        if from_scratch {
            net.0.as_flattened_mut().fill_with(|| rng.random_range(-0.15..0.15));
        } else {
            net.clone_from(&TRAINED);
        }
        Self { net, optimizer: Optimizer::new(), samples: VecDeque::new(), rng }
    }

    /// Plays `games` duels, searching `positions` for each move, and learns from them at `rate`.
    /// Returns the mean squared error of the chances that the net gave before it had seen them.
    pub fn round(&mut self, games: usize, positions: u64, rate: f32) -> f32 {
        let mut new = Vec::new();
        for _ in 0..games {
            self_play::duel(&self.net, positions, &mut self.rng, &mut new);
        }
        let count = new.len();
        let error: f32 = new.iter().map(|sample| optimizer::error(&self.net, sample).powi(2)).sum();
        self.samples.extend(new);
        self.samples.drain(..self.samples.len().saturating_sub(SAMPLES_KEPT));
        for _ in 0..count * REPEATS / BATCH {
            let pick = |_| &self.samples[self.rng.random_range(0..self.samples.len())];
            self.optimizer.step(&mut self.net, (0..BATCH).map(pick), rate);
        }
        error / count.max(1) as f32
    }
}

impl fmt::Display for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.net.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_net_that_starts_afresh_learns_and_can_be_read_back() {
        let mut trainer = Trainer::new(1, true);
        let before = trainer.net.clone();
        trainer.round(10, 30, 0.01);
        let after = Net::read(&trainer.to_string()).unwrap();
        let error = |net| -> f32 {
            trainer.samples.iter().map(|sample| optimizer::error(net, sample).powi(2)).sum()
        };
        assert!(error(&after) < 0.8 * error(&before), "{} from {}", error(&after), error(&before));
    }
}
