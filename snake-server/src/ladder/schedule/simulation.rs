//! How soon the real schedule and ratings sort out bots whose strength is known.

use std::{
    f64::consts::TAU,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng, seq::index};
use snake_shared::{GameId, Seed};

use super::{Member, Schedule, Terms};
use crate::ladder::records::{Rating, rate};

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
    let limit = Duration::from_secs(1);
    let terms = Terms { seats: SEATS, limit, games_per_hour: 0, cores: 1, jobs: None };
    let mut luck = ChaCha12Rng::seed_from_u64(seed.0);
    let mut schedule = Schedule::new(seed.derive("pairing", 0));
    schedule.members.extend((0..BOTS as u32).map(|player| (player, Member::default())));
    let (mut ratings, now) = ([Rating::default(); BOTS], Instant::now());
    std::iter::from_fn(move || {
        for _ in 0..BOTS / SEATS {
            let players = if matchmaking == Matchmaking::Random {
                index::sample(&mut luck, BOTS, SEATS).into_vec()
            } else {
                schedule.members.values_mut().zip(ratings).for_each(|(it, r)| it.rating = r.mean);
                let pairing = schedule.next(&terms, now)?;
                schedule.begin(GameId(0), pairing.clone(), &terms, now);
                schedule.end(GameId(0), now);
                pairing.players.into_iter().map(|player| player as usize).collect()
            };
            let form = players.iter().map(|&bot| bot as f64 * step + normal(&mut luck));
            let form: Vec<_> = form.collect();
            let rank = |mine| 1 + form.iter().filter(|&other| other > mine).count();
            let seats = players.iter().zip(&form).map(|(&bot, mine)| (ratings[bot], rank(mine)));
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

fn normal(luck: &mut ChaCha12Rng) -> f64 {
    (-2.0 * (1.0 - luck.random::<f64>()).ln()).sqrt() * (TAU * luck.random::<f64>()).cos()
}
