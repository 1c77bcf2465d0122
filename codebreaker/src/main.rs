//! MooNet and Hit & Blow: two code-breaking games over one line protocol.

mod cli;
mod client;
mod code;
mod game;
mod hit_and_blow;
mod moonet;
mod protocol;
mod server;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::cli::Command;
use crate::code::CodeGenerator;
use crate::hit_and_blow::HitAndBlow;
use crate::moonet::MooNet;

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> anyhow::Result<()> {
    // With one thread, no other session can run between a session checking its queue of responses
    // and acting on a line.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(dispatch(command));
    // A read of standard input cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    result
}

async fn dispatch(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Moonet { port, username, password, code, random_code, flags } => {
            let make_code: CodeGenerator = if random_code {
                Box::new(|| moonet::random_code(&mut rand::rng()))
            } else {
                Box::new(move || code)
            };
            let game = MooNet::new(username, password, make_code);
            server::run(game, port, flags).await
        }
        Command::Server { port, flags } => {
            let game = HitAndBlow::new(Box::new(|| hit_and_blow::pegs::random(&mut rand::rng())));
            server::run(game, port, flags).await
        }
        Command::Client { host, port, auto } => client::run(&host, port, auto).await,
    }
}
