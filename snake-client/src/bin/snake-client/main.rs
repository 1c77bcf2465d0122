//! The terminal game: play, watch or replay. It reaches a server through the public library alone.

mod displayed_game;
mod error;
mod keys;
mod live;
mod replay;
mod replay_viewer;
mod screen;
mod seekable_replay;
mod state;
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
use snake_client::{Client, Options};

use crate::{
    error::ExitError,
    keys::Arrows,
    state::{ClientState, Role},
};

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
    /// The server
    #[arg(value_name = "HOST[:PORT]", default_value = "127.0.0.1")]
    host: String,
    /// The name to play under [default: your login name]
    #[arg(long)]
    name: Option<String>,
    /// The pit to join; those who name the same one play together [default: main]
    #[arg(long)]
    pit: Option<String>,
    /// An entrant's token, for a fest or ladder; with --pit, to practise
    #[arg(long)]
    token: Option<String>,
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

fn main() -> ExitCode {
    let (status, message) = match Program::parse().run() {
        Ok(()) => return ExitCode::SUCCESS,
        Err(ExitError::Signal(number)) => return ExitCode::from(128 + number),
        Err(ExitError::Failed(message)) => (1, message),
        Err(ExitError::Usage(message)) => (2, message),
    };
    _ = writeln!(io::stderr(), "error: {}", message.replace(char::is_control, "\u{FFFD}"));
    ExitCode::from(status)
}

impl Program {
    fn run(self) -> Result<(), ExitError> {
        if let Some(path) = self.replay {
            return replay::run(&path);
        }
        let role = match (&self.token, &self.pit) {
            _ if self.watch => Role::Spectator,
            (Some(_), None) => Role::Entrant,
            _ => Role::Guest,
        };
        let pit = self.pit.as_deref().unwrap_or("main").trim().into();
        let mut options = Options::new().human().name(self.name.unwrap_or_else(login_name));
        if let Some(pit) = self.pit {
            options = options.pit(pit);
        }
        if let Some(token) = self.token {
            options = options.token(token);
        }
        let client = Client::connect(self.host, options)?;
        let arrows = if self.compass { Arrows::Compass } else { Arrows::Relative };
        let state = ClientState::new(role, arrows, client.name().into(), pit);
        live::run(client, state)
    }
}

/// The login name, reduced to the characters and length that every server accepts.
fn login_name() -> String {
    let login = env::var("USER").or_else(|_| env::var("USERNAME")).unwrap_or_default();
    let plain = |character: &char| character.is_alphanumeric() || "._-".contains(*character);
    let name: String = login.chars().filter(plain).take(24).collect();
    if name.is_empty() { "player".into() } else { name }
}
