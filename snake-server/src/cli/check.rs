use std::{path::PathBuf, process::ExitCode};

use clap::value_parser;
use snake_shared::GameId;

use super::{CliError, Interrupt, RulesFlags, output};
use crate::{
    bots::{BotLog, BotSpec},
    contest::qualification::{CaseResult, CheckSuite},
    game::Timing,
    tools::NamedSpec,
};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
The exit status is 0 if the bot qualifies, and 1 if it does not.
A cmd: bot is a program that runs with your rights. Run only those that you trust.

Examples:
  snake-server check \"cmd:python3 bot.py\"
  snake-server check \"cmd:python3 bot.py\" --tests secret.txt --tick-ms 100 --preset battlesnake")]
pub struct Flags {
    /// A built-in bot, cmd:COMMAND LINE or a Battlesnake's URL
    bot: String,
    /// More positions to pass: boards drawn as text, each with a goal
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    /// The time to answer
    #[arg(long, value_name = "MS", default_value_t = 500)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Timing::MAX_TICK_MS)))]
    tick_ms: u32,
    #[command(flatten)]
    rules: RulesFlags,
}

pub async fn run(flags: Flags) -> Result<ExitCode, CliError> {
    let named = NamedSpec::parse(&flags.bot).map_err(CliError::usage)?;
    let rules = flags.rules.rules(1)?;
    output::warn(BotSpec::rules_warning([&named.spec], &rules));
    let mut bot = named.bot(BotLog::default());
    let suite = CheckSuite::new(rules, flags.tick_ms, flags.tests.as_deref());
    let suite = suite.map_err(CliError::usage)?;
    let mut interrupt = Interrupt::catch()?;
    let mut games = 0;
    let next_id = || {
        games += 1;
        GameId(games)
    };
    let verdict = tokio::select! {
        // Output that fails here fails again below, where it is reported.
        verdict = suite.run(&mut bot, next_id, |result: &CaseResult| _ = output::print(result)) => Some(verdict),
        () = interrupt.wait() => None,
    };
    bot.stop().await;
    let verdict = verdict.ok_or_else(|| CliError::failed("stopped before the end of the test"))?;
    output::print(format_args!("\n{verdict}\n"))?;
    Ok(if verdict.qualifies() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
