use std::{process::ExitCode, time::Duration};

use snake_shared::{MAX_SNAKES, Seed, wire::Pace};

use super::{
    CliError, Interrupt, RulesFlags, ServerFlags, database, output::print_stderr,
    sandbox::SandboxFlag,
};
use crate::{
    game::Timing,
    lobby::{House, Settings},
};

const MAX_SECONDS: f64 = 86_400.0;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  snake-server serve --players 2 --house none --wait 60    a duel between two people
  snake-server serve --pace lockstep --tick-ms 0           wait for a bot in a debugger
  snake-server serve --preset battlesnake --bind 0.0.0.0")]
pub struct Flags {
    /// A pit starts when this many are ready
    #[arg(long, value_name = "N", default_value_t = 4)]
    players: usize,
    /// Or this long after the first is
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, allow_negative_numbers = true)]
    wait: f64,
    /// The built-in bot that fills empty seats, or none; a player's level replaces the bot [default: pathfinder]
    #[arg(long, value_name = "BOT")]
    house: Option<String>,
    /// The wait before the first move
    #[arg(long, value_name = "SECONDS", default_value_t = 3.0, allow_negative_numbers = true)]
    countdown: f64,
    /// fixed ticks on the clock; lockstep ticks once everyone has answered
    #[arg(long, default_value = "fixed", value_parser = ["fixed", "lockstep"])]
    pace: String,
    /// The time to answer; in lockstep, 0 is no limit
    #[arg(long, value_name = "MS", default_value_t = 100)]
    tick_ms: u32,
    /// In lockstep, the least time between ticks
    #[arg(long, value_name = "MS", default_value_t = 0)]
    min_tick_ms: u32,
    /// Repeat the same games, in order [default: secret and random]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    #[command(flatten)]
    server: ServerFlags,
    #[command(flatten)]
    sandbox: SandboxFlag,
    #[command(flatten)]
    rules: RulesFlags,
}

pub async fn run(flags: Flags) -> Result<ExitCode, CliError> {
    let settings = flags.settings()?;
    flags.sandbox.apply();
    let mut interrupt = Interrupt::catch()?;
    let ports = flags.server.bind(&[])?;
    let store = database::open_store(&flags.server.db)?;
    let server = ports.open(settings, store.clone(), None)?;
    print_stderr(format!("{}\nCtrl-C stops it.\n", server.banner()));
    interrupt.wait().await;
    server.close().await;
    store.check_in_place()?;
    print_stderr("Stopped.\n");
    Ok(ExitCode::SUCCESS)
}

impl Flags {
    fn settings(&self) -> Result<Settings, CliError> {
        let Self { players, tick_ms, min_tick_ms, .. } = *self;
        if !(1..=MAX_SNAKES).contains(&players) {
            return Err(CliError::usage(format!(
                "--players must be from 1 to {MAX_SNAKES}, not {players}"
            )));
        }
        let pace = if self.pace == "fixed" { Pace::Fixed } else { Pace::Lockstep };
        let countdown = seconds("--countdown", self.countdown)?;
        let timing = Timing { pace, tick_ms, min_tick_ms, countdown, is_solo: false };
        let as_flags = |error: String| {
            error.replace("min_tick_ms", "--min-tick-ms").replace("tick_ms", "--tick-ms")
        };
        timing.check().map_err(as_flags).map_err(CliError::usage)?;
        let house = match self.house.as_deref() {
            None => Ok(House::Default),
            Some("none") => Ok(House::None),
            Some(name) => name.parse().map(House::Bot),
        };
        let house = house.map_err(|error| CliError::usage(format!("--house: {error}, or none")))?;
        let defaults = Settings::default();
        let rules = self.rules.rules(players)?;
        let wait = seconds("--wait", self.wait)?;
        let seed = self.seed.unwrap_or(defaults.seed);
        Ok(Settings { rules, timing, players, wait, house, seed, ..defaults })
    }
}

fn seconds(flag: &str, seconds: f64) -> Result<Duration, CliError> {
    let within = (0.0..=MAX_SECONDS).contains(&seconds).then(|| Duration::from_secs_f64(seconds));
    within.ok_or_else(|| {
        CliError::usage(format!("{flag} must be from 0 to {MAX_SECONDS} seconds, not {seconds}"))
    })
}
