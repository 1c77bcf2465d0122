//! Trains the nets for one kind of game by self-play.

mod chances;
mod leaf;
mod learner;
mod optimizer;
mod sample;
mod score_samples;
mod self_play;
mod survival_samples;

use std::{num::NonZero, thread};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use self::{learner::Learner, sample::Sample};
use super::nets::{GameKind, Nets, TRAINED};

/// The nets for one kind of game, in training.
pub struct Trainer {
    game: GameKind,
    nets: Nets,
    /// One for each net that is trained.
    learners: Vec<Learner>,
    rng: Xoshiro256PlusPlus,
}

impl Trainer {
    /// Goes on from the champion's nets, or starts from random weights if `from_scratch`.
    pub fn new(game: GameKind, seed: u64, from_scratch: bool) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut nets = TRAINED.clone();
        for &kind in game.nets().iter().filter(|_| from_scratch) {
            nets[kind].weights_mut().for_each(|weight| *weight = rng.random_range(-0.15..0.15));
        }
        Self { game, nets, learners: game.nets().iter().copied().map(Learner::new).collect(), rng }
    }

    /// Plays `games` games, searching `positions` for each move, and learns from them at `rate`.
    /// Returns, for each net, the mean squared error of what it predicted before it had seen them.
    pub fn round(&mut self, games: usize, positions: u64, rate: f32) -> Vec<f32> {
        let seeds: Vec<u64> = (0..games).map(|_| self.rng.random()).collect();
        let mut samples = self.play(&seeds, positions);
        let learn = |learner: &mut Learner| {
            let kind = learner.kind;
            let new = samples.extract_if(.., |sample| sample.net == kind).collect();
            learner.learn(&mut self.nets[kind], new, rate, &mut self.rng)
        };
        self.learners.iter_mut().map(learn).collect()
    }

    /// The name and the contents of each trained net's file.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.game.nets().iter().map(|&kind| (kind.file_name(), self.nets[kind].to_string()))
    }

    /// Plays a game for each seed, on every core. The samples do not depend on the number of cores.
    fn play(&self, seeds: &[u64], positions: u64) -> Vec<Sample> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let play_all = |seeds: &[u64]| -> Vec<Sample> {
            let play = |&seed| self_play::play(self.game, &self.nets, positions, seed);
            seeds.iter().flat_map(play).collect()
        };
        thread::scope(|scope| {
            let shares = seeds.chunks(seeds.len().div_ceil(cores).max(1));
            let threads: Vec<_> =
                shares.map(|seeds| scope.spawn(move || play_all(seeds))).collect();
            threads
                .into_iter()
                .flat_map(|it| it.join().expect("self-play does not panic"))
                .collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{super::net::Net, *};

    #[test]
    fn a_net_that_starts_afresh_learns_and_can_be_read_back() {
        for (game, games) in [(GameKind::Duel, 10), (GameKind::Crowd, 10), (GameKind::Score, 3)] {
            let mut trainer = Trainer::new(game, 1, true);
            let before = trainer.nets.clone();
            trainer.round(games, 30, 0.01);
            for (learner, (_, text)) in trainer.learners.iter().zip(trainer.files()) {
                let kind = learner.kind;
                let error = |net| learner::mean_squared_error(net, learner.samples.iter());
                let after = Net::read(kind.shape(), &text).unwrap();
                let (before, after) = (error(&before[kind]), error(&after));
                assert!(after < 0.8 * before, "{kind:?}: {after} from {before}");
            }
        }
    }
}
