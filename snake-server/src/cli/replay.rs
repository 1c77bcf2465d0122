use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::value_parser;
use snake_shared::{
    Placing,
    replay::{Replay, ReplayError},
};

use super::{CliError, Interrupt, output, sandbox::SandboxFlag};
use crate::{
    bots::BotLog,
    contest::ticks_lived,
    game::Timing,
    text::name_key,
    tools::{
        NamedSpec,
        replay::{Question, explain, last_chances, messages, position_at, summary, test_case},
    },
};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
To watch a game, use snake-client --replay FILE.

Examples:
  snake-server replay games/7.replay
  snake-server replay games/7.replay --why
  snake-server replay games/7.replay --tick 212 --test >> tests.txt
  snake-server replay games/7.replay --tick 212 --ask \"mine=cmd:python3 bot.py\"")]
pub struct Flags {
    /// A .replay file
    file: PathBuf,
    /// Play the game again, and fail unless it has the recorded result
    #[arg(long)]
    verify: bool,
    /// Print the game as a spectator gets it, a message a line
    #[arg(long, conflicts_with = "tick")]
    json: bool,
    /// For each death, find the last tick at which another turn would have saved the snake
    #[arg(long, conflicts_with_all = ["json", "tick"])]
    why: bool,
    /// Show the position at this tick
    #[arg(long, value_name = "N")]
    tick: Option<u32>,
    /// Feed this bot the game up to --tick, and show its turn and what it printed
    #[arg(long, value_name = "[NAME=]BOT", requires = "tick", group = "for_a_snake")]
    ask: Option<String>,
    /// Print the position at --tick as a test for check --tests, which expects a saving turn
    #[arg(long, requires = "tick", group = "for_a_snake")]
    test: bool,
    /// The snake, by name or number [default: the namesake of --ask, or the first alive; with --test, the next to die]
    #[arg(long, requires = "for_a_snake")]
    snake: Option<String>,
    /// Its time to answer; 0 is no limit, for a debugger [default: the game's]
    #[arg(long, value_name = "MS", requires = "ask")]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Timing::MAX_TICK_MS)))]
    tick_ms: Option<u32>,
    #[command(flatten)]
    sandbox: SandboxFlag,
}

pub async fn run(flags: Flags) -> Result<ExitCode, CliError> {
    flags.sandbox.apply();
    let replay = open(&flags.file)?;
    // A forged replay must never reach a search or a bot.
    if flags.verify || flags.why || flags.test || flags.ask.is_some() {
        replay.verify().map_err(|error| flags.error(error))?;
    }
    let last = replay.outcome().ticks;
    match (flags.tick, &flags.ask) {
        (Some(tick), _) if tick > last => {
            return Err(CliError::usage(format!("--tick {tick} is past the game's last, {last}")));
        }
        (Some(tick), Some(bot)) => return flags.ask(&replay, tick, bot).await,
        (Some(tick), None) if flags.test => output::print(flags.test_case(&replay, tick)?)?,
        (Some(tick), None) => {
            output::print(position_at(&replay, tick).map_err(|error| flags.error(error))?)?;
        }
        (None, _) if flags.json => flags.print_messages(&replay)?,
        (None, _) if flags.why => {
            let findings = last_chances(&replay).map_err(|error| flags.error(error))?;
            output::print(explain(replay.outcome(), &findings))?;
        }
        (None, _) => {
            let verified = "\nVerified: playing it again gives this result.\n";
            output::print(summary(&replay) + if flags.verify { verified } else { "" })?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn open(path: &Path) -> Result<Replay, CliError> {
    let in_file = |error: String| CliError::usage(format!("{}: {error}", path.display()));
    let file = File::open(path).map_err(|error| in_file(error.to_string()))?;
    Replay::read(file).map_err(|error| in_file(error.to_string()))
}

impl Flags {
    fn test_case(&self, replay: &Replay, tick: u32) -> Result<String, CliError> {
        let dying = replay.outcome().results.iter().filter_map(|it| Some((it.death?.tick, it)));
        let next_to_die = dying.filter(|&(dies, _)| dies > tick).min_by_key(|&(dies, _)| dies);
        let name = next_to_die.map_or("", |(_, snake)| &snake.name);
        let snake = self.snake_for(name, replay, tick).map_err(CliError::usage)?;
        let mut playback = replay.play();
        playback.advance_to(tick).map_err(|error| self.error(error))?;
        test_case(playback, snake).map_err(CliError::failed)
    }

    fn print_messages(&self, replay: &Replay) -> Result<(), CliError> {
        let mut out = BufWriter::new(io::stdout().lock());
        for line in messages(replay) {
            if let failed @ Err(_) = out.write_all(&line.map_err(|error| self.error(error))?) {
                return output::check_write(failed);
            }
        }
        output::check_write(out.flush())
    }

    async fn ask(&self, replay: &Replay, tick: u32, bot: &str) -> Result<ExitCode, CliError> {
        let named = NamedSpec::parse(bot).map_err(CliError::usage)?;
        let snake = self.snake_for(&named.name, replay, tick).map_err(CliError::usage)?;
        let tick_ms = self.tick_ms.unwrap_or(replay.start().tick_ms);
        let question = Question { from: replay.play(), tick, snake, tick_ms };
        let mut bot = named.bot(BotLog::default());
        let mut interrupt = Interrupt::catch()?;
        let asking = async {
            bot.prepare().await.map_err(CliError::failed)?;
            let progress = output::progress(tick.into(), "ticks");
            question.ask(&mut bot, &progress).await.map_err(|error| self.error(error))
        };
        let answer = tokio::select! {
            answer = asking => answer,
            () = interrupt.wait() => Err(CliError::failed("stopped before the bot had answered")),
        };
        bot.stop().await;
        let answer = answer?;
        let position = position_at(replay, tick).map_err(|error| self.error(error))?;
        output::print(format_args!("{position}\n{answer}"))?;
        Ok(if answer.was_given() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// The id of the snake that `--snake` names, or else that called `name`. It must have a move to make.
    fn snake_for(&self, name: &str, replay: &Replay, tick: u32) -> Result<usize, String> {
        let snakes = &replay.outcome().results;
        let moves_until = |snake: &Placing| ticks_lived(snake, replay.outcome());
        let named = |name: &str| {
            let exact = snakes.iter().find(|snake| snake.name == name);
            exact.or_else(|| snakes.iter().find(|snake| name_key(&snake.name) == name_key(name)))
        };
        let snake = match &self.snake {
            Some(wanted) => {
                named(wanted).or_else(|| snakes.iter().find(|s| s.id.to_string() == *wanted))
            }
            None => {
                let alive = snakes.iter().find(|snake| tick < moves_until(snake));
                named(name).or(alive).or_else(|| snakes.iter().max_by_key(|s| moves_until(s)))
            }
        };
        let snake = snake.ok_or_else(|| {
            let known: Vec<_> = snakes.iter().map(|s| format!("{} ({})", s.id, s.name)).collect();
            format!("--snake must be one of {}", known.join(", "))
        })?;
        if tick >= moves_until(snake) {
            let (name, last_move) = (&snake.name, moves_until(snake).saturating_sub(1));
            return Err(format!(
                "{name} has no move at tick {tick}: its last is --tick {last_move}"
            ));
        }
        Ok(snake.id)
    }

    /// A replay that does not give its recorded result is status 1. Any other error is a bad file.
    fn error(&self, error: ReplayError) -> CliError {
        match error {
            ReplayError::Mismatch(_) => CliError::failed(self.with_path(error)),
            _ => CliError::usage(self.with_path(error)),
        }
    }

    fn with_path(&self, error: impl Display) -> String {
        format!("{}: {error}", self.file.display())
    }
}
