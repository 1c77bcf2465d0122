//! The terminal game: play, watch or replay.

mod keys;
mod live;
mod reel;
mod replay;
mod scene;
mod screen;
mod session;
mod view;

#[cfg(test)]
mod tests;

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::Parser;
use snake_client::{program::Identity, shared::names};

use crate::{keys::Arrows, session::Role};

const AFTER_HELP: &str = "\
Keys:
  Left, Right   Turn to the snake's own left or right
  W, A, S, D    Head north, west, south or east
  Enter         Play again
  Esc           Quit

Examples:
  snake-client                               Play on this machine's server
  snake-client 192.168.1.20 --name Ada       Join a server in the room
  snake-client --pit friends --compass       Play in a pit of your own, with compass arrows
  snake-client 192.168.1.20 --token TOKEN    Play your heats in a fest
  snake-client --watch                       Watch the pit `main`
  snake-client --replay 7.replay             Play back a stored game

Set NO_COLOR to draw without colour.";

/// Plays Snakes in the terminal, on a Snake Fest server
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Program {
    #[command(flatten)]
    identity: Identity,
    /// Make the arrows steer by the compass, as W, A, S and D do
    #[arg(long)]
    compass: bool,
    /// Watch the pit's games instead of playing
    #[arg(long, conflicts_with_all = ["token", "compass"])]
    watch: bool,
    /// Play back a .replay file, with no server
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["host", "name", "pit", "token", "compass", "watch"])]
    replay: Option<PathBuf>,
}

/// Why the program stops early.
#[derive(Debug)]
enum Failure {
    /// Bad usage or a bad file.
    Usage(String),
    Failed(String),
    Signal(u8),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("cannot use the terminal: {error}"))
    }
}

fn main() -> ExitCode {
    let Program { identity, compass, watch, replay } = Program::parse();
    let role = match (&identity.token, &identity.pit) {
        _ if watch => Role::Spectator,
        (Some(_), None) => Role::Entrant,
        _ => Role::Guest,
    };
    let arrows = if compass { Arrows::Compass } else { Arrows::Relative };
    let ending = match replay {
        Some(path) => replay::run(&path),
        None => live::run(&identity, &login_name(), role, arrows),
    };
    let (status, message) = match ending {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Signal(number)) => return ExitCode::from(128 + number),
        Err(Failure::Failed(message)) => (1, message),
        Err(Failure::Usage(message)) => (2, message),
    };
    _ = writeln!(io::stderr(), "error: {}", names::printable(&message));
    ExitCode::from(status)
}

fn login_name() -> String {
    let login = env::var("USER").or_else(|_| env::var("USERNAME")).unwrap_or_default();
    names::check(&login).unwrap_or("player").into()
}
