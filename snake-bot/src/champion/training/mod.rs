//! Trains one of the nets by self-play, under the `battlesnake` preset.

mod chances;
mod leaf;
mod optimizer;
mod sample;
mod self_play;

use std::{collections::VecDeque, fmt};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use self::{optimizer::Optimizer, sample::Sample};
use super::nets::{NetKind, Nets, TRAINED};

/// Samples are drawn from this many of the newest: about 160 MB.
const SAMPLES_KEPT: usize = 600_000;
const BATCH: usize = 128;
/// How often each sample is trained on, on average.
const REPEATS: usize = 6;

/// A net in training. It prints as the contents of its file.
pub struct Trainer {
    kind: NetKind,
    nets: Nets,
    optimizer: Optimizer,
    samples: VecDeque<Sample>,
    rng: Xoshiro256PlusPlus,
}

impl Trainer {
    /// Goes on from the champion's net, or starts from random weights if `from_scratch`.
    pub fn new(kind: NetKind, seed: u64, from_scratch: bool) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut nets = TRAINED.clone();
        if from_scratch {
            nets.0[kind as usize].weights_mut().for_each(|it| *it = rng.random_range(-0.15..0.15));
        }
        Self { kind, nets, optimizer: Optimizer::new(kind.inputs()), samples: VecDeque::new(), rng }
    }

    /// Plays `games` games, searching `positions` for each move, and learns from them at `rate`.
    /// Returns the mean squared error of what the net predicted before it had seen them.
    pub fn round(&mut self, games: usize, positions: u64, rate: f32) -> f32 {
        let mut new = Vec::new();
        for _ in 0..games {
            self_play::play(self.kind, &self.nets, positions, &mut self.rng, &mut new);
        }
        let (count, net) = (new.len(), &mut self.nets.0[self.kind as usize]);
        let error: f32 = new.iter().map(|it| optimizer::error(net, it).powi(2)).sum();
        self.samples.extend(new);
        self.samples.drain(..self.samples.len().saturating_sub(SAMPLES_KEPT));
        for _ in 0..count * REPEATS / BATCH {
            let pick = |_| &self.samples[self.rng.random_range(0..self.samples.len())];
            self.optimizer.step(net, (0..BATCH).map(pick), rate);
        }
        error / count.max(1) as f32
    }
}

impl fmt::Display for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.nets.0[self.kind as usize].fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::{super::net::Net, *};

    #[test]
    fn a_net_that_starts_afresh_learns_and_can_be_read_back() {
        for kind in [NetKind::Duel, NetKind::Crowd] {
            let mut trainer = Trainer::new(kind, 1, true);
            let before = trainer.nets.0[kind as usize].clone();
            trainer.round(10, 30, 0.01);
            let after = Net::read(kind.inputs(), &trainer.to_string()).unwrap();
            let error = |net| -> f32 {
                trainer.samples.iter().map(|it| optimizer::error(net, it).powi(2)).sum()
            };
            let (before, after) = (error(&before), error(&after));
            assert!(after < 0.8 * before, "{kind:?}: {after} from {before}");
        }
    }
}
