//! How soon the real schedule and ratings sort out bots whose strength is known.
//! The ladder's benchmark includes this file too.

use std::{
    f64::consts::TAU,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng, seq::index};
use snake_server::{
    ladder::{
        ratings::{Rating, rate},
        schedule::{Limits, PlayerState, Scheduler},
    },
    play::CpuBudget,
};
use snake_shared::{GameId, Seed};

pub const BOTS: usize = 32;
const SEATS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matchmaking {
    Ladder,
    Random,
}

/// The rank correlation of the table with the truth, after one game for each bot, after two, and so
/// on. Bot `n` plays to a strength of `n × step`, give or take a standard normal amount.
pub fn correlations(matchmaking: Matchmaking, step: f64, seed: Seed) -> impl Iterator<Item = f64> {
    let time_to_answer = Duration::from_secs(1);
    let limits = Limits {
        seats: SEATS,
        time_to_answer,
        games_per_hour: 0,
        cpu: CpuBudget::new(1),
        worker_jobs: None,
    };
    let mut rng = ChaCha12Rng::seed_from_u64(seed.0);
    let mut scheduler = Scheduler::new(seed.derive("pairing", 0));
    scheduler.players.extend((0..BOTS as u32).map(|player| (player, PlayerState::default())));
    let mut ratings = [Rating::default(); BOTS];
    let now = Instant::now();
    std::iter::from_fn(move || {
        for _ in 0..BOTS / SEATS {
            let players = if matchmaking == Matchmaking::Random {
                index::sample(&mut rng, BOTS, SEATS).into_vec()
            } else {
                scheduler
                    .players
                    .values_mut()
                    .zip(ratings)
                    .for_each(|(bot, rating)| bot.rating = rating.mean);
                let pairing = scheduler.next(&limits, now)?;
                scheduler.begin(GameId(0), pairing.clone(), &limits, now);
                scheduler.end(GameId(0), now);
                pairing.players.into_iter().map(|player| player as usize).collect()
            };
            let performance = players.iter().map(|&bot| bot as f64 * step + normal(&mut rng));
            let performance: Vec<_> = performance.collect();
            let rank = |mine| 1 + performance.iter().filter(|&other| other > mine).count();
            let seats =
                players.iter().zip(&performance).map(|(&bot, mine)| (ratings[bot], rank(mine)));
            for (&bot, rating) in players.iter().zip(rate(&seats.collect::<Vec<_>>())) {
                ratings[bot] = rating;
            }
        }
        Some(spearman(&ratings))
    })
}

/// Equal ratings are put in the wrong order, so that they earn nothing.
fn spearman(ratings: &[Rating; BOTS]) -> f64 {
    let mut order: Vec<_> = (0..BOTS).rev().collect();
    order.sort_by(|&a, &b| ratings[a].floor().total_cmp(&ratings[b].floor()));
    let squares: usize = order.iter().enumerate().map(|(at, bot)| bot.abs_diff(at).pow(2)).sum();
    1.0 - 6.0 * squares as f64 / (BOTS * (BOTS * BOTS - 1)) as f64
}

fn normal(rng: &mut ChaCha12Rng) -> f64 {
    (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt() * (TAU * rng.random::<f64>()).cos()
}

#[test]
fn the_table_finds_the_true_order_within_a_hundred_games_and_sooner_than_by_random_pairing() {
    let needed = |matchmaking| -> Vec<usize> {
        let run = |seed| correlations(matchmaking, 0.1, Seed(seed)).position(|rho| rho >= 0.95);
        (0..30).map(|seed| 1 + run(seed).unwrap()).collect()
    };
    let (ladder, random) = (needed(Matchmaking::Ladder), needed(Matchmaking::Random));
    assert!(ladder.iter().all(|&games| games <= 100), "{ladder:?}");
    assert!(ladder.iter().sum::<usize>() < random.iter().sum(), "{ladder:?} {random:?}");
}
