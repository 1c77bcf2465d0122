//! Teaches the net by self-play, in duels under the `battlesnake` preset.

mod fitting;
mod self_play;

use std::{collections::VecDeque, fmt};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use self::fitting::Fitter;
use super::{
    net::{Net, TRAINED},
    survival::Features,
};

/// Lessons are drawn from this many of the newest: about 110 MB.
const LESSONS_KEPT: usize = 600_000;
const BATCH: usize = 128;
/// How often each lesson is studied, on average.
const REPEATS: usize = 6;

type Random = Xoshiro256PlusPlus;

/// A position, and the chance of winning it.
struct Lesson {
    features: Features,
    chance: f32,
}

/// A net in training. It prints as the contents of `net.txt`.
pub struct Trainer {
    net: Net,
    fitter: Fitter,
    lessons: VecDeque<Lesson>,
    random: Random,
}

impl Trainer {
    /// Goes on from the champion's net, or starts from random weights if `afresh`.
    pub fn new(seed: u64, afresh: bool) -> Self {
        let (mut random, mut net) = (Random::seed_from_u64(seed), Net::ZERO);
        if afresh {
            net.0.as_flattened_mut().fill_with(|| random.random_range(-0.15..0.15));
        } else {
            net.clone_from(&TRAINED);
        }
        Self { net, fitter: Fitter::new(), lessons: VecDeque::new(), random }
    }

    /// Plays `games` duels, searching `positions` for each move, and learns from them at `rate`.
    /// Returns the mean squared error of the chances that the net gave before it had seen them.
    pub fn round(&mut self, games: usize, positions: u64, rate: f32) -> f32 {
        let mut new = Vec::new();
        for _ in 0..games {
            self_play::duel(&self.net, positions, &mut self.random, &mut new);
        }
        let count = new.len();
        let error: f32 = new.iter().map(|lesson| fitting::error(&self.net, lesson).powi(2)).sum();
        self.lessons.extend(new);
        self.lessons.drain(..self.lessons.len().saturating_sub(LESSONS_KEPT));
        for _ in 0..count * REPEATS / BATCH {
            let pick = |_| &self.lessons[self.random.random_range(0..self.lessons.len())];
            self.fitter.study(&mut self.net, (0..BATCH).map(pick), rate);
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
            trainer.lessons.iter().map(|lesson| fitting::error(net, lesson).powi(2)).sum()
        };
        assert!(error(&after) < 0.8 * error(&before), "{} from {}", error(&after), error(&before));
    }
}
