use std::{net::SocketAddr, process::ExitCode};

use clap::{
    Parser,
    builder::{PossibleValuesParser, TypedValueParser},
};
use snake_bot::{Strategy, battlesnake};
use snake_client::program::Flags;

const EXAMPLES: &str = "\
Examples:
  snake-bot                                  Play on this machine's server, game after game
  snake-bot 192.168.1.20 --name Ada          Join a server in the room
  snake-bot --strategy greedy --games 10     Play ten games and stop
  snake-bot --http 8000                      Be a Battlesnake at http://127.0.0.1:8000";

/// Plays Snakes on a Snake Fest server with one of the built-in bots
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Program {
    /// How to play
    #[arg(long, default_value_t = Strategy::Pathfinder, value_parser = strategy())]
    strategy: Strategy,
    #[command(flatten)]
    flags: Flags,
    /// Serve Battlesnake's HTTP API on PORT or HOST:PORT, instead of joining a server
    #[arg(long, value_name = "ADDR", value_parser = battlesnake::address)]
    #[arg(conflicts_with_all = ["host", "name", "pit", "token", "games", "stdio"])]
    http: Option<SocketAddr>,
}

fn strategy() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(Strategy::ALL.iter().map(|strategy| strategy.name()))
        .try_map(|name| name.parse::<Strategy>())
}

fn main() -> ExitCode {
    let Program { strategy, flags, http } = Program::parse();
    match http {
        Some(address) => battlesnake::run(address, strategy),
        None => flags.play(strategy.player(), strategy.name()),
    }
}
