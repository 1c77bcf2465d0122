use std::process::ExitCode;

use clap::{
    Parser,
    builder::{PossibleValuesParser, TypedValueParser},
};
use snake_bot::Strategy;
use snake_client::program::Flags;

const EXAMPLES: &str = "\
Examples:
  snake-bot                                  Play on this machine's server, game after game
  snake-bot 192.168.1.20 --name Ada          Join a server in the room
  snake-bot --strategy greedy --games 10     Play ten games and stop";

/// Plays Snakes on a Snake Fest server with one of the built-in bots
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Program {
    /// How to play
    #[arg(long, default_value_t = Strategy::Pathfinder, value_parser = strategy())]
    strategy: Strategy,
    #[command(flatten)]
    flags: Flags,
}

fn strategy() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(Strategy::ALL.iter().map(|strategy| strategy.name()))
        .try_map(|name| name.parse::<Strategy>())
}

fn main() -> ExitCode {
    let Program { strategy, flags } = Program::parse();
    flags.play(strategy.player(), strategy.name())
}
