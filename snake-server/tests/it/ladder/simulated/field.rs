//! Simulated bots, and how their games end.

use std::f64::consts::{SQRT_2, TAU};

use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng, seq::index};

/// The rating points in one unit of log-odds.
const SCALE: f64 = SQRT_2 * 25.0 / 6.0;
/// In log-odds, so that rock beats scissors in 88% of duels.
const CYCLE_ADVANTAGE: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Equal,
    /// Evenly spaced from 10 to 40.
    Spread,
    /// Three groups of equals, at 13, 25 and 37.
    Clustered,
    /// Three kinds, each of which beats the next.
    RockPaperScissors,
    /// This many standard deviations apart, with normal noise, which the ratings do not assume.
    NormalSteps(f64),
}

pub struct Field {
    shape: Shape,
    pub seats: usize,
    /// Each bot's true rating, with a mean of 25. Unless they form a cycle, the weakest is first.
    pub truth: Vec<f64>,
}

impl Field {
    pub fn new(shape: Shape, bots: usize, seats: usize) -> Self {
        let strength = |bot: usize| match shape {
            Shape::Equal | Shape::RockPaperScissors => 0.0,
            Shape::Spread => 30.0 * bot as f64 / (bots - 1) as f64,
            Shape::Clustered => 12.0 * (3 * bot / bots) as f64,
            Shape::NormalSteps(step) => SCALE * step * bot as f64,
        };
        let mut field =
            Self { shape, seats: seats.min(bots), truth: (0..bots).map(strength).collect() };
        if shape == Shape::RockPaperScissors {
            field.truth = field.cycle_truth();
        }
        let mean = field.truth.iter().sum::<f64>() / bots as f64;
        field.truth.iter_mut().for_each(|rating| *rating += 25.0 - mean);
        field
    }

    /// Each player with its rank. A performance is a strength plus noise, and Gumbel noise makes
    /// the odds between any two exactly what their true ratings say.
    pub fn play(&self, players: &[u32], rng: &mut ChaCha12Rng) -> Vec<(u32, usize)> {
        let performance = |&bot: &u32| {
            let exponential = -(1.0 - rng.random::<f64>()).ln();
            let strength = self.truth[bot as usize] / SCALE;
            match self.shape {
                Shape::NormalSteps(_) => {
                    strength + (2.0 * exponential).sqrt() * (TAU * rng.random::<f64>()).cos()
                }
                Shape::RockPaperScissors => {
                    let edge =
                        |rival: &u32| [0.0, 0.5, -0.5][((3 + rival % 3 - bot % 3) % 3) as usize];
                    let edges: f64 = players.iter().map(edge).sum();
                    CYCLE_ADVANTAGE * edges / (players.len() - 1) as f64 - exponential.ln()
                }
                _ => strength - exponential.ln(),
            }
        };
        let performances: Vec<_> = players.iter().map(performance).collect();
        let rank = |own| 1 + performances.iter().filter(|&other| other > own).count();
        players.iter().zip(&performances).map(|(&bot, own)| (bot, rank(own))).collect()
    }

    /// A cycle has no true order. Its true ratings are those that predict each kind's total of wins
    /// when rivals are drawn evenly, found here by Zermelo's iteration over many such games.
    fn cycle_truth(&self) -> Vec<f64> {
        let mut rng = ChaCha12Rng::seed_from_u64(0);
        let mut wins = [[0.0; 3]; 3];
        for _ in 0..200_000 / self.seats {
            let drawn = index::sample(&mut rng, self.truth.len(), self.seats);
            let players: Vec<_> = drawn.iter().map(|bot| bot as u32).collect();
            let ranked = self.play(&players, &mut rng);
            for &(bot, rank) in &ranked {
                for &(rival, _) in ranked.iter().filter(|&&(_, other)| rank < other) {
                    wins[bot as usize % 3][rival as usize % 3] += 1.0;
                }
            }
        }
        let mut odds = [1.0_f64; 3];
        for kind in (0..3).cycle().take(600) {
            let met =
                |other: usize| (wins[kind][other] + wins[other][kind]) / (odds[kind] + odds[other]);
            odds[kind] = wins[kind].iter().sum::<f64>() / (0..3).map(met).sum::<f64>();
        }
        (0..self.truth.len()).map(|bot| SCALE * odds[bot % 3].ln()).collect()
    }
}
