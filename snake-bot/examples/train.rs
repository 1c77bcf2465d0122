//! Trains the champion's nets for one kind of game by self-play, and writes their files.
//!
//! ```text
//! cargo run --release -p snake-bot --example train -- duel snake-bot/src/champion/nets
//! ```

use std::{fs, path::PathBuf, process::ExitCode};

use clap::Parser;
use snake_bot::internal::{GameKind, Trainer};

const GAMES_IN_A_ROUND: usize = 20;

/// The learning rate falls by this factor from the first round to the last.
const RATE_FALL: f32 = 10.0;

/// Trains the champion's nets for one kind of game by self-play, and writes their files
#[derive(Parser)]
struct Training {
    /// The kind of game
    #[arg(value_parser = ["duel", "crowd", "score"])]
    game: String,
    /// The folder for the nets' files, which replace those of the same names
    #[arg(value_parser = existing_folder)]
    folder: PathBuf,
    /// Rounds of 20 games
    #[arg(long, default_value_t = 100)]
    rounds: u32,
    /// Positions searched for each move, in a duel or a crowd
    #[arg(long, default_value_t = 200)]
    positions: u64,
    /// The learning rate of the first round. That of the last is a tenth of it
    #[arg(long, default_value_t = 0.003, value_parser = rate)]
    rate: f32,
    /// Start from random weights, and not from the champion's
    #[arg(long)]
    afresh: bool,
    /// The same seed gives the same games
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> ExitCode {
    let Training { game, folder, rounds, positions, rate, afresh, seed } = Training::parse();
    let game = match game.as_str() {
        "duel" => GameKind::Duel,
        "crowd" => GameKind::Crowd,
        _ => GameKind::Score,
    };
    let mut trainer = Trainer::new(game, seed, afresh);
    for round in 1..=rounds {
        let rate = rate / RATE_FALL.powf(round as f32 / rounds as f32);
        let errors = trainer.round(GAMES_IN_A_ROUND, positions, rate);
        eprintln!("round {round} of {rounds}: mean squared errors {errors:.4?}");
    }
    for (name, weights) in trainer.files() {
        let path = folder.join(name);
        if let Err(error) = fs::write(&path, weights) {
            eprintln!("cannot write {}: {error}", path.display());
            return ExitCode::FAILURE;
        }
        eprintln!("wrote {}", path.display());
    }
    ExitCode::SUCCESS
}

/// Checked first, so that a mistyped path does not waste the training.
fn existing_folder(path: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(path)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn rate(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|&rate| 0.0 < rate && rate < 1.0).ok_or("it must be between 0 and 1")
}
