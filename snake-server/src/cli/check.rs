use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::value_parser;
use serde_json::json;
use snake_shared::{MAX_SNAKES, Rules};

use super::{CliError, Interrupt, RulesFlags, output, sandbox::SandboxFlag};
use crate::{
    bots::{BotLog, BotSpec},
    contest::{
        DEFAULT_SEATS, Division, FestFile, FileError, LadderFile,
        qualification::{CaseResult, CheckSuite},
    },
    game::Timing,
    tools::NamedSpec,
};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
The exit status is 0 if the bot qualifies, and 1 if it does not.
A cmd: bot is a program that runs with your rights. Run only those that you trust.
A src: bot is a source file, folder or zip, which is built and run in a sandbox.

Examples:
  snake-server check \"cmd:python3 bot.py\"
  snake-server check \"cmd:python3 bot.py\" --contest class.toml --json
  snake-server check \"cmd:python3 bot.py\" --tests secret.txt --tick-ms 100 --preset battlesnake")]
pub struct Flags {
    /// A built-in bot, src:PATH, cmd:COMMAND LINE or a Battlesnake's URL
    bot: String,
    /// Take the rules, seats, time to answer and tests from a fest's or a ladder's file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seats", "tick_ms", "RulesFlags"])]
    contest: Option<PathBuf>,
    /// More positions to pass: boards drawn as text, each with a goal
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    /// The time to answer
    #[arg(long, value_name = "MS", default_value_t = 500)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Timing::MAX_TICK_MS)))]
    tick_ms: u32,
    /// Snakes in a pit [default: 4, or as many as the board has room for]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_SNAKES as i64))]
    seats: Option<u8>,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sandbox: SandboxFlag,
    #[command(flatten)]
    rules: RulesFlags,
}

/// What the bot is tested under.
struct Conditions {
    rules: Rules,
    seats: usize,
    tick_ms: u32,
    tests: Option<PathBuf>,
}

impl Conditions {
    fn of_flags(flags: &Flags) -> Result<Self, CliError> {
        let seats = flags.seats.map(usize::from);
        let rules = flags.rules.rules(seats.unwrap_or(1))?;
        let seats = seats.unwrap_or(DEFAULT_SEATS);
        Ok(Self { rules, seats, tick_ms: flags.tick_ms, tests: None })
    }

    /// A file that is valid as both a fest's and a ladder's gives the same conditions as either.
    fn of_contest(path: &Path) -> Result<Self, FileError> {
        match (FestFile::load_unstored(path), LadderFile::load_unstored(path)) {
            (_, Ok(LadderFile { rules, seats, tick_ms, tests, .. })) => {
                Ok(Self { rules, seats, tick_ms, tests })
            }
            (Ok(fest), _) => {
                let bots = fest.settings(Division::Automated);
                let tests = fest.tests.clone();
                Ok(Self { rules: bots.rules, seats: bots.seats, tick_ms: bots.tick_ms, tests })
            }
            (Err(as_fest), Err(as_ladder)) => {
                let is_ladder = as_fest.to_string().contains("is a key of a ladder");
                Err(if is_ladder { as_ladder } else { as_fest })
            }
        }
    }
}

pub async fn run(flags: Flags) -> Result<ExitCode, CliError> {
    flags.sandbox.apply();
    let named = NamedSpec::parse(&flags.bot).map_err(CliError::usage)?;
    let Conditions { rules, seats, tick_ms, tests } = match &flags.contest {
        Some(path) => Conditions::of_contest(path)?,
        None => Conditions::of_flags(&flags)?,
    };
    output::warn(BotSpec::rules_warning([&named.spec], &rules));
    let mut bot = named.bot(BotLog::default());
    let suite = CheckSuite::new(rules, seats, tick_ms, flags.tests.or(tests).as_deref())?;
    let mut interrupt = Interrupt::catch()?;
    let print_case = |result: &CaseResult| {
        if !flags.json {
            // Output that fails here fails again below, where it is reported.
            _ = output::print(result);
        }
    };
    let verdict = tokio::select! {
        verdict = suite.run(&mut bot, print_case) => Some(verdict),
        () = interrupt.wait() => None,
    };
    bot.stop().await;
    let verdict = verdict.ok_or_else(|| CliError::failed("stopped before the end of the test"))?;
    let qualifies = verdict.qualifies();
    if flags.json {
        let json = json!({"bot": verdict.bot, "qualifies": qualifies, "cases": verdict.cases});
        output::print(format_args!("{json:#}\n"))?;
    } else {
        output::print(format_args!("\n{verdict}\n"))?;
    }
    Ok(if qualifies { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
