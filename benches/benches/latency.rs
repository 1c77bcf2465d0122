//! How late ticks start, and how late they reach players. Criterion has no percentiles, so this
//! prints its own tables.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use snake_benches::{
    latency::Latency,
    load::{Executable, Load},
};
use snake_server::game::Clock;

const PERIOD: Duration = Duration::from_millis(16);
/// The two clocks alternate, so that a period of noise affects both.
const ROUNDS: usize = 5;
const TICKS_PER_ROUND: u32 = 200;

fn main() -> anyhow::Result<()> {
    // `cargo bench FILTER` is for another benchmark unless it names this one.
    let mut filters = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let filter = filters.next().unwrap_or_default();
    if "clock".contains(&filter) {
        tokio::runtime::Runtime::new()?.block_on(clocks())?;
    }
    if "sockets".contains(&filter) {
        sockets()?;
    }
    Ok(())
}

async fn clocks() -> anyhow::Result<()> {
    let (mut ours, mut tokios) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.extend(Clock::Precise.run(on_our_clock()).await);
        tokios.extend(tokio::spawn(on_an_interval()).await?);
    }
    let (ours, tokios) = (Latency::from_iter(ours), Latency::from_iter(tokios));
    println!("How late {} ticks of 16 ms start      p50 ms  p99 ms", ours.samples());
    for (name, latency) in [("the server's clock", &ours), ("tokio::time::interval", &tokios)] {
        println!("  {name:<36} {:>7.3} {:>7.3}", latency.ms(50.0), latency.ms(99.0));
    }
    println!("  p99 ratio: {:.2} (target: at most 0.25)\n", ours.ms(99.0) / tokios.ms(99.0));
    Ok(())
}

/// Lateness is measured from a grid, so any drift would show as lateness.
async fn on_our_clock() -> Vec<Duration> {
    let (began, mut lateness) = (Instant::now(), Vec::new());
    for tick in 1..=TICKS_PER_ROUND {
        let deadline = began + PERIOD * tick;
        Clock::Precise.sleep_until(deadline).await;
        lateness.push(Instant::now().checked_duration_since(deadline).expect("it is never early"));
    }
    lateness
}

async fn on_an_interval() -> Vec<Duration> {
    let (mut interval, mut lateness) = (tokio::time::interval(PERIOD), Vec::new());
    interval.tick().await;
    for _ in 0..TICKS_PER_ROUND {
        lateness.push(interval.tick().await.elapsed());
    }
    lateness
}

fn sockets() -> anyhow::Result<()> {
    let programs = Executable::at(Path::new(env!("CARGO_BIN_EXE_snake-load")));
    println!("From a tick's deadline to the last player's receipt, at 50 Hz");
    println!("  players  p50 ms  p99 ms   bare p50  bare p99");
    for players in [1, 8, 64] {
        let load = Load { players, seats: players, hz: 50, seconds: 8, ..Load::default() };
        let (run, frames) = load.on_server(&programs)?;
        let bare = load.on_bare_sockets(&programs, &frames)?;
        assert!(run.counts() && bare.counts(), "snakes died or snapshots were lost: {run:?}");
        let [p50, p99, bare_p50, bare_p99] =
            [(&run, 50.0), (&run, 99.0), (&bare, 50.0), (&bare, 99.0)]
                .map(|(run, percent)| run.last_in_a_pit.ms(percent));
        println!("  {players:>7} {p50:>7.3} {p99:>7.3} {bare_p50:>10.3} {bare_p99:>9.3}");
    }
    Ok(())
}
