//! A whole command line for a bot.
//!
//! Only [`run`] is promised. The rest is for the workspace alone.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::Parser;
use snake_shared::names;

use crate::{Client, Error, Lobby, Notice, Options, Outcome, Player, SnakeInterface};

/// Makes `player` a program. It reads the command line, connects, and plays game after game.
///
/// The command line is `[HOST[:PORT]] [--name NAME] [--pit PIT] [--token TOKEN] [--games N]
/// [--stdio]`. Return the result from `main`: 0 is done, 1 failed and 2 bad usage.
pub fn run(player: impl Player) -> ExitCode {
    #[derive(Parser)]
    #[command(about = "A Snake Fest bot", long_about = None)]
    struct Program {
        #[command(flatten)]
        flags: Flags,
    }

    let path = std::env::current_exe().unwrap_or_default();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name: String = stem.chars().take(names::MAX_NAME).collect();
    Program::parse().flags.play(player, names::check(&name).unwrap_or("bot"))
}

/// Where to connect, and as whom.
#[derive(Debug, clap::Args)]
pub struct ConnectionFlags {
    /// The server
    #[arg(value_name = "HOST[:PORT]", default_value = "127.0.0.1")]
    pub host: String,
    /// The name to play under
    #[arg(long, value_parser = name)]
    pub name: Option<String>,
    /// The pit to join; those who name the same one play together [default: main]
    #[arg(long, value_parser = name)]
    pub pit: Option<String>,
    /// An entrant's token, for a fest or ladder
    #[arg(long)]
    pub token: Option<String>,
}

/// A bot's flags.
#[derive(Debug, clap::Args)]
pub struct Flags {
    #[command(flatten)]
    pub connection: ConnectionFlags,
    /// Stop after this many games [default: play on]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub games: Option<u64>,
    /// Play on standard input and output, as `snake-server match --bot cmd:…` expects
    #[arg(long, conflicts_with = "host")]
    pub stdio: bool,
}

fn name(text: &str) -> Result<String, names::NameError> {
    names::check(text).map(String::from)
}

impl ConnectionFlags {
    pub fn options(&self, default_name: &str) -> Options {
        let mut options = Options::new().name(self.name.as_deref().unwrap_or(default_name));
        options.pit = self.pit.clone();
        options.token = self.token.clone();
        options
    }
}

impl Flags {
    /// Plays as the flags say, and reports on the way.
    pub fn play(&self, player: impl Player, default_name: &str) -> ExitCode {
        match self
            .play_games(&mut Reporting { player, quiet: self.stdio, is_void: false }, default_name)
        {
            Ok(()) | Err(Error::Closed) => ExitCode::SUCCESS,
            Err(Error::Shutdown(reason)) if self.games.is_none() => {
                print_to_stderr(format!("{reason}\n"));
                ExitCode::SUCCESS
            }
            Err(error) => {
                print_to_stderr(format!("error: {error}\n"));
                ExitCode::FAILURE
            }
        }
    }

    fn play_games(&self, player: &mut impl Player, default_name: &str) -> Result<(), Error> {
        let host = &self.connection.host;
        let options = self.connection.options(default_name);
        let mut client =
            if self.stdio { Client::stdio(options) } else { Client::connect(host, options) }?;
        if !self.stdio {
            print_to_stderr(format!(
                "Connected to {host} as {}. Waiting for a game.\n",
                client.name()
            ));
        }
        for _ in 0..self.games.unwrap_or(u64::MAX) {
            client.start_game();
            client.play(player)?;
            if let Some(url) = client.drawings_url() {
                print_to_stderr(format!("See what it drew: {url}\n"));
            }
        }
        Ok(())
    }
}

/// Writes to standard error. Unlike `eprint!` it does not panic, so a bot outlives a closed pipe.
fn print_to_stderr(text: String) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// Prints results and notices for the player inside.
struct Reporting<P> {
    player: P,
    /// Standard output is the connection.
    quiet: bool,
    /// The current game does not count, so its outcome is not printed.
    is_void: bool,
}

impl<P: Player> Player for Reporting<P> {
    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        self.player.update_state(snake);
    }

    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.player.game_started(snake);
    }

    fn game_over(&mut self, snake: &mut dyn SnakeInterface, outcome: &Outcome) {
        self.player.game_over(snake, outcome);
        let own = outcome.results.iter().find(|placing| placing.id == snake.id());
        let is_void = std::mem::take(&mut self.is_void);
        let Some(own) = own.filter(|_| !self.quiet && !is_void) else { return };
        let fate = own.death.map_or("alive at the end".into(), |death| {
            format!("{} at tick {}", death.describe(|id| snake.nth_name(id)), death.tick)
        });
        let late = if own.late > 0 { format!(", late {}", own.late) } else { String::new() };
        let game = outcome.game;
        let rank = own.rank;
        let snakes = outcome.results.len();
        let score = own.score;
        // A closed pipe is no reason to stop playing.
        _ = writeln!(
            io::stdout(),
            "game {game}: rank {rank} of {snakes}, score {score}{late}, {fate}"
        );
    }

    fn lobby_changed(&mut self, lobby: &Lobby) {
        self.player.lobby_changed(lobby);
    }

    fn notice(&mut self, notice: &Notice) {
        self.is_void |= matches!(notice, Notice::Void(_));
        print_to_stderr(format!("{notice}\n"));
        self.player.notice(notice);
    }
}
