//! Seeded random times at which tests kill the server.

use std::{env, time::Duration};

use snake_shared::Seed;

/// How long each run lives, up to `longest`. There are `SNAKE_KILLS` runs, or else `default_runs`.
/// `SNAKE_KILL_SEED` repeats the times of a failing test, which prints its seed.
pub fn lifetimes(default_runs: u64, longest: Duration) -> impl Iterator<Item = Duration> {
    let number = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let seed = Seed(number("SNAKE_KILL_SEED").unwrap_or_else(rand::random));
    println!("SNAKE_KILL_SEED={seed}");
    (0..number("SNAKE_KILLS").unwrap_or(default_runs))
        .map(move |kill| longest.mul_f64(seed.derive("kill", kill).0 as f64 / u64::MAX as f64))
}
