//! Trains one of the champion's nets by self-play, and prints it.
//!
//! ```text
//! cargo run --release -p snake-bot --example train -- duel > net.txt
//! mv net.txt snake-bot/src/champion/nets/duel.txt
//! ```

use clap::Parser;
use snake_bot::internal::{NetKind, Trainer};

const GAMES_IN_A_ROUND: usize = 20;

/// The learning rate falls from the first of these to the second.
const RATES: [f32; 2] = [0.003, 0.0003];

/// Trains one of the champion's nets by self-play, and prints it
#[derive(Parser)]
struct Training {
    /// The net to train
    #[arg(value_parser = ["duel", "crowd"])]
    net: String,
    /// Rounds of 20 games
    #[arg(long, default_value_t = 100)]
    rounds: u32,
    /// Positions searched for each move
    #[arg(long, default_value_t = 200)]
    positions: u64,
    /// Start from random weights, and not from the champion's
    #[arg(long)]
    afresh: bool,
    /// The same seed gives the same games
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() {
    let Training { net, rounds, positions, afresh, seed } = Training::parse();
    let kind = if net == "duel" { NetKind::Duel } else { NetKind::Crowd };
    let mut trainer = Trainer::new(kind, seed, afresh);
    for round in 1..=rounds {
        let rate = RATES[0] * (RATES[1] / RATES[0]).powf(round as f32 / rounds as f32);
        let error = trainer.round(GAMES_IN_A_ROUND, positions, rate);
        eprintln!("round {round} of {rounds}: mean squared error {error:.4}");
    }
    print!("{trainer}");
}
