//! The `snake-load` program.

use std::{path::PathBuf, process::ExitCode, time::Duration};

use anyhow::{Result, ensure};
use clap::{Parser, value_parser};

use super::{
    Executable, Load, baseline, plot,
    process::ROLE_VARIABLE,
    report::{Row, median_round, ratios, table},
    soak::{self, Reading},
};

/// Measures tick latency under load. It starts its own server, on loopback.
#[derive(Parser)]
#[command(
    name = "snake-load",
    version,
    after_help = "\
Examples:
  snake-load                                  1,000 players in pits of 8, at 20 Hz
  snake-load --players 496,5000 --hz 10 --plot latency.svg
  snake-load --pests 200
  snake-load --players 64 --seats 64 --hz 10 --long --spectators 1000
  snake-load --soak --players 300 --seconds 600

Exit status 1 means that a run does not count: under 90% of snakes lived, or under 99% of
snapshots arrived."
)]
struct Flags {
    /// Players, rounded down to whole pits; give several for a run of each
    #[arg(long, value_name = "N,…", default_value = "1000", value_delimiter = ',')]
    #[arg(value_parser = value_parser!(u16).range(1..=25_000))]
    players: Vec<u16>,
    /// Players in a pit
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u8).range(1..=64))]
    seats: u8,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(4..=200))]
    hz: u32,
    /// How long to measure in each round
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// How many times the server and the baseline are each measured, in turn
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u8).range(1..=99))]
    rounds: u8,
    /// What players and spectators speak
    #[arg(long, default_value = "binary", value_parser = ["binary", "json"])]
    encoding: String,
    /// Let snakes grow to 500 cells on 256×256 first, which takes about 500 ticks
    #[arg(long)]
    long: bool,
    /// Add spectators, and compare with none
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(..=10_000))]
    spectators: u16,
    /// Add clients that never read, flood or trickle, and compare with none
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(..=1000))]
    pests: u16,
    /// Play in the practice pits of a ladder that is busy on every core, and compare with an idle one
    #[arg(long, conflicts_with_all = ["seats", "hz", "long"])]
    ladder: bool,
    /// Have players come and go, and report memory, tasks and descriptors
    #[arg(long, conflicts_with_all = ["seats", "hz", "long", "spectators", "pests", "ladder", "plot", "rounds"])]
    soak: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also draw an SVG plot of the round with the median ratio
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub fn main() -> ExitCode {
    _ = rlimit::increase_nofile_limit(65_536);
    let result = match std::env::var(ROLE_VARIABLE).as_deref() {
        Ok("server") => return snake_server::cli::main(),
        Ok("bare") => baseline::main(),
        _ => Flags::parse().run(),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

impl Flags {
    fn run(&self) -> Result<()> {
        if cfg!(debug_assertions) {
            eprintln!("warning: this is a debug build, so its figures mean little; use --release");
        }
        let executable = Executable::at(&std::env::current_exe()?);
        if self.soak {
            return self.soak(&executable);
        }
        let mut loads = Vec::new();
        for &players in &self.players {
            let load = self.load(players.into());
            let mut rounds = Vec::new();
            for round in 1..=self.rounds {
                eprintln!("Measuring {} players, round {round} of {}…", load.players, self.rounds);
                let rows = measure_round(&load, round, &executable)?;
                if !self.json {
                    println!("{}", table(&rows));
                }
                rounds.push(rows);
            }
            if !self.json {
                println!("{}", ratios(&rounds));
            }
            loads.push(rounds);
        }
        let rows: Vec<_> = loads.iter().flatten().flatten().collect();
        if self.json {
            println!("{}", serde_json::to_string_pretty(&rows)?);
        }
        if let Some(file) = &self.plot {
            plot::draw(
                &Vec::from_iter(loads.iter().flat_map(|rounds| median_round(rounds))),
                file,
            )?;
        }
        ensure!(rows.iter().all(|row| row.counts), "a run does not count: the load is too great");
        Ok(())
    }

    fn load(&self, players: usize) -> Load {
        // A ladder's practice pits are as `serve` makes them by default.
        let (seats, hz) = if self.ladder { (4, 10) } else { (self.seats.into(), self.hz) };
        Load {
            players: (players / seats).max(1) * seats,
            seats,
            hz,
            seconds: self.seconds,
            json: self.encoding == "json",
            long: self.long,
            spectators: self.spectators.into(),
            pests: self.pests.into(),
            ladder_busy: self.ladder.then_some(true),
        }
    }

    fn soak(&self, executable: &Executable) -> Result<()> {
        let length = Duration::from_secs(self.seconds.into());
        let mut readings = Vec::new();
        if !self.json {
            println!("{}", Reading::HEADER);
        }
        soak::run(executable, self.players[0].into(), length, |reading| match self.json {
            true => readings.push(reading),
            false => println!("{}", reading.line()),
        })?;
        if self.json {
            println!("{}", serde_json::to_string_pretty(&readings)?);
        }
        Ok(())
    }
}

/// The server, then the server with nothing else going on if that differs, then the baseline.
fn measure_round(load: &Load, round: u8, executable: &Executable) -> Result<Vec<Row>> {
    let (run, recording) = load.on_server(executable)?;
    let mut rows = vec![Row::new("server", round, load, run)];
    let undisturbed = load.undisturbed();
    if undisturbed != *load {
        let (run, _) = undisturbed.on_server(executable)?;
        rows.push(Row::new("undisturbed", round, &undisturbed, run));
    }
    rows.push(Row::new("bare sockets", round, load, load.on_bare_sockets(executable, &recording)?));
    Ok(rows)
}
