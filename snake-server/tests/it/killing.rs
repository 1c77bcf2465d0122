//! Moments for `kill -9`, which a seed chooses.

use std::{env, time::Duration};

use snake_shared::Seed;

/// The time to let each run live: `SNAKE_KILLS` of them, or else `usual`, none over `longest`.
/// `SNAKE_KILL_SEED` repeats the times of a failing test, which prints its seed.
pub fn lifetimes(usual: u64, longest: Duration) -> impl Iterator<Item = Duration> {
    let number = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let seed = Seed(number("SNAKE_KILL_SEED").unwrap_or_else(rand::random));
    println!("SNAKE_KILL_SEED={seed}");
    (0..number("SNAKE_KILLS").unwrap_or(usual))
        .map(move |kill| longest.mul_f64(seed.derive("kill", kill).0 as f64 / u64::MAX as f64))
}
