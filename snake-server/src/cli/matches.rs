use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::value_parser;
use snake_shared::{Seed, replay::Playback};
use tokio_util::sync::CancellationToken;

use super::{CliError, Interrupt, RulesFlags, output, replay, sandbox::SandboxFlag};
use crate::{
    bots::BotSpec,
    game::Timing,
    tools::{
        NamedSpec, Sprt,
        matches::{self, MatchPlan},
    },
};

const DEFAULT_GAMES: u64 = 100;
const SPRT_GAMES: u64 = 20_000;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
A cmd: bot is a program that runs with your rights. Run only those that you trust.
A src: bot is a source file, folder or zip, which is built and run in a sandbox.

Examples:
  snake-server match --bot pathfinder --bot greedy
  snake-server match --bot \"mine=cmd:python3 bot.py\" --bot greedy --replays games --logs logs
  snake-server match --bot \"new=cmd:python3 new.py\" --bot \"old=cmd:python3 old.py\" --sprt
  snake-server match --bot champion --bot greedy --from games/7.replay --tick 135")]
pub struct Flags {
    /// A built-in bot, src:PATH, cmd:COMMAND LINE or a Battlesnake's URL. Give one for each snake
    #[arg(long = "bot", value_name = "[NAME=]BOT", required = true)]
    bots: Vec<String>,
    /// Games in all [default: 100, rounded up to seat each bot alike; with --sprt, up to 20000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// Games at once [default: as many as leave a core for each thinking bot]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Repeat the same games [default: random, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// The time to answer; 0 is no limit
    #[arg(long, value_name = "MS", default_value_t = 500)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Timing::MAX_TICK_MS)))]
    tick_ms: u32,
    /// Stop as soon as the first of two bots is shown better than the second, or no better
    #[arg(long)]
    sprt: bool,
    /// The gain that --sprt looks for; half of it takes four times the games
    #[arg(long, value_name = "ELO", default_value_t = 20, requires = "sprt")]
    #[arg(value_parser = value_parser!(u16).range(1..=400))]
    sprt_elo: u16,
    /// Play on from this replay, at --tick. The bots take its snakes in order
    #[arg(long, value_name = "FILE", requires = "tick", conflicts_with_all = ["sprt", "RulesFlags"])]
    from: Option<PathBuf>,
    /// The tick of --from
    #[arg(long, value_name = "N", requires = "from")]
    tick: Option<u32>,
    /// Keep each game as DIR/GAME.replay, and what its bots drew and printed as DIR/GAME.drawings
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    /// Keep what each program prints as DIR/NAME.log, marked by game and tick
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sandbox: SandboxFlag,
    #[command(flatten)]
    rules: RulesFlags,
}

pub async fn run(flags: Flags) -> Result<ExitCode, CliError> {
    flags.sandbox.apply();
    let (json, plan) = (flags.json, flags.plan()?);
    let mut interrupt = Interrupt::catch()?;
    let stop = CancellationToken::new();
    let stopped = stop.clone();
    let mut playing = tokio::task::spawn_blocking(move || {
        matches::play(&plan, &output::progress(plan.games, "games"), &stopped)
    });
    let report = loop {
        tokio::select! {
            result = &mut playing => break result.map_err(CliError::failed)?,
            () = interrupt.wait() => stop.cancel(),
        }
    };
    let report = report.map_err(|error| CliError::failed(format!("{error:#}")))?;
    let text = if json { format!("{:#}\n", report.json()) } else { report.to_string() };
    let printed = output::print_until_interrupted(text, &mut interrupt).await;
    report.error.map_or(printed, |error| Err(CliError::failed(error)))?;
    Ok(if report.interrupted { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Flags {
    fn plan(self) -> Result<MatchPlan, CliError> {
        let bots = NamedSpec::parse_all(&self.bots).map_err(CliError::usage)?;
        let from = self.from.as_deref().zip(self.tick);
        let from = from.map(|(path, tick)| position(path, tick, bots.len())).transpose()?;
        let rules = match &from {
            Some(from) => *from.pit().rules(),
            None => self.rules.rules(bots.len())?,
        };
        let seats = bots.len() as u64;
        if self.sprt && seats != 2 {
            return Err(CliError::usage(format!("--sprt compares two bots, not {seats}")));
        }
        output::warn(BotSpec::rules_warning(bots.iter().map(|bot| &bot.spec), &rules));
        let default = if self.sprt { SPRT_GAMES } else { DEFAULT_GAMES.next_multiple_of(seats) };
        let games = self.games.unwrap_or(default);
        if from.is_none() && games > seats && !games.is_multiple_of(seats) {
            let even = games.next_multiple_of(seats);
            output::print_stderr(format!(
                "note: --games {even} would give each bot each seat equally often\n"
            ));
        }
        let jobs = self.jobs.map_or_else(|| matches::default_jobs(&bots), usize::from);
        Ok(MatchPlan {
            bots,
            rules,
            from,
            // Short, since people copy it from the report.
            seed: self.seed.unwrap_or_else(|| Seed(rand::random::<u32>().into())),
            tick_ms: self.tick_ms,
            games,
            jobs: jobs.min(games as usize),
            sprt: self.sprt.then_some(Sprt { elo: self.sprt_elo.into() }),
            replays: self.replays,
            logs: self.logs,
        })
    }
}

/// The game in the file at `path`, played up to `tick`.
fn position(path: &Path, tick: u32, bots: usize) -> Result<Playback, CliError> {
    let in_file = |error: String| CliError::usage(format!("{}: {error}", path.display()));
    let replay = replay::open(path)?;
    replay.verify().map_err(|error| in_file(error.to_string()))?;
    let outcome = replay.outcome();
    if outcome.results.len() != bots {
        let names: Vec<_> = outcome.results.iter().map(|placing| placing.name.as_str()).collect();
        return Err(in_file(format!(
            "give one --bot for each snake, in this order: {}",
            names.join(", ")
        )));
    }
    if tick >= outcome.ticks {
        return Err(in_file(format!(
            "the game is over at tick {}, so --tick must be less",
            outcome.ticks
        )));
    }
    let mut playback = replay.play();
    playback.advance_to(tick).map_err(|error| in_file(error.to_string()))?;
    Ok(playback)
}
