//! The command line. It translates flags and prints results, and holds no game logic.

mod backup;
mod check;
mod contest_file;
mod course;
mod database;
mod descriptors;
mod error;
mod export;
pub mod fest;
mod grade;
mod input;
mod ladder;
mod matches;
mod new;
mod output;
mod output_file;
mod replay;
mod rules;
mod sandbox;
mod serve;
mod signal;
mod startup;
mod stderr;
mod submit;
mod worker;

use std::{
    io::{IsTerminal, Write},
    process::ExitCode,
    time::Duration,
};

use clap::{Parser, Subcommand};
use futures_util::FutureExt;
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

use self::stderr::QueuedStderr;
pub use self::{
    error::CliError,
    rules::RulesFlags,
    signal::Interrupt,
    startup::{BoundPorts, RunningServer, ServerFlags},
};
use crate::{game::Clock, priority::Priority};

/// How long blocking work, such as a bot's thinking, may hold up the exit.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

/// Hosts multiplayer Snakes. With no command, it serves.
#[derive(Parser)]
#[command(name = "snake-server", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Host casual games for people and bots
    Serve(serve::Flags),
    /// Write a starter bot in Python, Java, JavaScript, C or Rust
    New(new::Flags),
    /// Play many headless games between bots, and compare them
    Match(matches::Flags),
    /// Put a bot through a contest's entry test
    Check(check::Flags),
    /// Summarise, verify or print a stored game, or ask a bot about it
    Replay(replay::Flags),
    /// Say what confines other people's bots here, and which languages are installed
    Sandbox(sandbox::Flags),
    /// Host a tournament, from the draw to the podium
    Fest(fest::Flags),
    /// Keep a rated ladder of bots, around the clock
    Ladder(ladder::Flags),
    /// Play a ladder's games for it, from a NATS work queue
    Worker(worker::Flags),
    /// Hand a bot in to a course, and wait for its verdict
    Submit(submit::Flags),
    /// Write a course's grade sheet, with a row for each student
    Grade(grade::Flags),
    /// Write stored games, standings or ratings as CSV or JSON
    Export(export::Flags),
    /// Copy the database, even while a server is using it
    Backup(backup::Flags),
}

const EXAMPLES: &str = "\
Examples:
  snake-server                                   play on this computer
  snake-server --bind 0.0.0.0                    let the room join
  snake-server match --bot pathfinder --bot \"cmd:python3 bot.py\"
  snake-server check \"cmd:python3 bot.py\"
  snake-server fest fest.toml

Set RUST_LOG=info or RUST_LOG=debug for logs.";

/// The whole program. Exit status: 0 done, 1 failed, 2 bad usage or a bad file.
pub fn main() -> ExitCode {
    if let Some(status) = crate::bots::run_if_helper() {
        return status;
    }
    let cli = Cli::parse();
    start_logging();
    let command = cli.command.unwrap_or(Command::Serve(cli.serve));
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    if matches!(command, Command::Serve(_) | Command::Fest(_) | Command::Ladder(_)) {
        // With a worker for every core, a tick would often have to wait for one of them.
        runtime.worker_threads(Clock::split_cores().1);
        // Start the clock first, or its threads would inherit a worker's lower priority.
        Clock::start();
        runtime.on_thread_start(|| Priority::Connections.apply());
    }
    let result = runtime.enable_all().build().map_err(CliError::failed).and_then(|runtime| {
        // Unless its type is erased, every command's code is compiled several times over.
        let result = runtime.block_on(run(command).boxed_local());
        // This drops every task, and with them every child process.
        runtime.shutdown_timeout(EXIT_TIMEOUT);
        result
    });
    _ = QueuedStderr.flush();
    result.unwrap_or_else(|error| {
        output::print_stderr(format!("error: {}\n", error.message));
        error.status.into()
    })
}

async fn run(command: Command) -> Result<ExitCode, CliError> {
    match command {
        Command::Serve(flags) => serve::run(flags).await,
        Command::New(flags) => new::run(flags),
        Command::Match(flags) => matches::run(flags).await,
        Command::Check(flags) => check::run(flags).await,
        Command::Fest(flags) => fest::run(flags).await,
        Command::Replay(flags) => replay::run(flags).await,
        Command::Ladder(flags) => ladder::run(flags).await,
        Command::Worker(flags) => worker::run(flags).await,
        Command::Sandbox(flags) => sandbox::run(flags),
        Command::Submit(flags) => submit::run(flags),
        Command::Grade(flags) => grade::run(flags),
        Command::Export(flags) => export::run(flags),
        Command::Backup(flags) => backup::run(flags),
    }
}

fn start_logging() {
    let filter =
        EnvFilter::builder().with_default_directive(LevelFilter::WARN.into()).from_env_lossy();
    let colour = std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_ansi(colour)
        .with_writer(|| QueuedStderr)
        .init();
}
