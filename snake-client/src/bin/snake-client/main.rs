//! The terminal game: play, watch or replay. It reaches a server through the public library alone.

mod best_score;
mod displayed_game;
mod error;
mod keys;
mod live;
mod replay;
mod replay_drawings;
mod replay_viewer;
mod screen;
mod seekable_replay;
mod solo;
mod solo_game;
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
use snake_client::{Client, Options, shared::wire::Level};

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
  P             Pause, with --solo
  Esc           Quit

Examples:
  snake-client                               Play on this machine's server
  snake-client 192.168.1.20 --name Ada       Join a server in the room
  snake-client --level easy --compass        Play easy bots, with compass arrows
  snake-client --solo                        Play the classic game alone, with no server
  snake-client --pit ours --friends          Wait for friends, and start with Enter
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
    /// How well the house bots play: easy, normal or hard [default: the host's choice]
    #[arg(long, conflicts_with = "watch")]
    level: Option<Level>,
    /// Make the pit wait until one of its players starts it, and keep a tally
    #[arg(long, requires = "pit", conflicts_with = "watch")]
    friends: bool,
    /// Play the classic game alone, with no server
    #[arg(long)]
    #[arg(conflicts_with_all = ["host", "pit", "level", "friends", "token", "watch"])]
    solo: bool,
    /// An entrant's token, for a fest or ladder; with --pit, to practise
    #[arg(long)]
    token: Option<String>,
    /// Make the arrows steer by the compass, as W, A, S and D do
    #[arg(long)]
    compass: bool,
    /// Watch the pit's games instead of playing
    #[arg(long, conflicts_with_all = ["token", "compass"])]
    watch: bool,
    /// Play back a .replay file, with no server. A .drawings file beside it is shown too
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["host", "name", "pit", "level", "friends", "solo", "token", "compass", "watch"])]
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
        let arrows = if self.compass { Arrows::Compass } else { Arrows::Relative };
        let name = self.name.unwrap_or_else(login_name);
        if self.solo {
            return solo::run(&name, arrows);
        }
        let role = match (&self.token, &self.pit) {
            _ if self.watch => Role::Spectator,
            (Some(_), None) => Role::Entrant,
            _ => Role::Guest,
        };
        let pit = self.pit.as_deref().unwrap_or("main").trim().into();
        let mut options = Options::new().human().name(name).level(self.level).friends(self.friends);
        if let Some(pit) = self.pit {
            options = options.pit(pit);
        }
        if let Some(token) = self.token {
            options = options.token(token);
        }
        let client = Client::connect(self.host, options)?;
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
