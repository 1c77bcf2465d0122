//! How fast `snake-server match` plays, and in how much memory.
//!
//! This program is also its own bot and its own memory probe, so that both run in fresh processes.

use std::{
    env, fs,
    io::{self, BufRead, BufReader, Write},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use snake_server::{
    bots::BotSpec,
    tools::{
        NamedSpec,
        matches::{self, MatchPlan, MatchReport},
    },
};
use snake_shared::{
    Game, GameId, Rules, Seed,
    wire::{Encoding, encode_snapshot},
};
use tokio_util::sync::CancellationToken;

const BOTS: usize = 4;
const ROUNDS: usize = 7;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--be-a-bot"] => circle(),
        ["--peak-memory", games] => print_peak_memory(games.parse()?),
        words if words.contains(&"--bench") => {
            over_pipes()?;
            built_in()?;
            memory()
        }
        _ => Ok(()),
    }
}

/// Rounds alternate, so that a change in the machine's speed affects both alike.
fn over_pipes() -> Result<()> {
    let words = vec![env::current_exe()?.to_string_lossy().into(), "--be-a-bot".into()];
    let bot = BotSpec::Command { words, folder: ".".into() };
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let report = play(&bot, Rules::BATTLESNAKE, 150)?;
        let (ours, bare) = (ticks_per_second(&report), bare_round_trips(report.results.ticks)?);
        rounds.push([ours, bare, 100.0 * ours / bare]);
    }
    let [ours, bare, share] = [0, 1, 2].map(|at| median(rounds.iter().map(|round| round[at])));
    let shares = || rounds.iter().map(|round| round[2]);
    let (least, most) = (shares().fold(f64::MAX, f64::min), shares().fold(0.0, f64::max));
    println!(
        "four programs: {ours:.0} ticks/s, bare round trips {bare:.0}/s: \
         {share:.0}% ({least:.0} to {most:.0}%)"
    );
    Ok(())
}

fn built_in() -> Result<()> {
    for (preset, rules) in [("snakes", small_board()), ("battlesnake", Rules::BATTLESNAKE)] {
        let round = |_| play(&random()?, rules, 10_000).map(|report| ticks_per_second(&report));
        let speed = median((0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?);
        println!("four random bots, 11×11, {preset} rules: {speed:.0} ticks/s");
    }
    Ok(())
}

fn memory() -> Result<()> {
    if !cfg!(target_os = "linux") {
        println!("peak memory is measured only on Linux");
        return Ok(());
    }
    for games in ["10000", "100000"] {
        let probe = Command::new(env::current_exe()?).args(["--peak-memory", games]).status()?;
        ensure!(probe.success(), "the memory probe failed");
    }
    Ok(())
}

fn print_peak_memory(games: u64) -> Result<()> {
    play(&random()?, small_board(), games)?;
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    println!("peak memory over {games} games: {}", peak.trim());
    Ok(())
}

/// A whole match on one job, as the command plays it.
fn play(bot: &BotSpec, rules: Rules, games: u64) -> Result<MatchReport> {
    let named = |seat| NamedSpec { name: format!("bot {seat}"), spec: bot.clone(), is_named: true };
    let plan = MatchPlan {
        from: None,
        bots: (1..=BOTS).map(named).collect(),
        rules,
        seed: Seed(1),
        tick_ms: 500,
        games,
        jobs: 1,
        sprt: None,
        replays: None,
        logs: None,
    };
    let report = matches::play(&plan, &ProgressBar::hidden(), &CancellationToken::new())?;
    let no_faults =
        report.results.bots.iter().all(|bot| bot.conduct.late + bot.conduct.faults == 0);
    ensure!(no_faults && report.results.games == games, "the match went wrong:\n{report}");
    Ok(report)
}

/// The baseline: it writes one ready-made snapshot to the same bots, and reads their answers.
fn bare_round_trips(ticks: u64) -> Result<f64> {
    let (game, mut snapshot) = (Game::new(Rules::BATTLESNAKE, BOTS, Seed(1))?, Vec::new());
    encode_snapshot(GameId(1), game.pit(), Some(500), Encoding::Json, &mut snapshot);
    let (mut children, mut pipes, mut line) = (Vec::new(), Vec::new(), String::new());
    for _ in 0..BOTS {
        let mut command = Command::new(env::current_exe()?);
        command.arg("--be-a-bot").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn()?;
        let mut output = BufReader::new(child.stdout.take().context("no pipe")?);
        output.read_line(&mut line)?;
        pipes.push((child.stdin.take().context("no pipe")?, output));
        children.push(child);
    }
    let began = Instant::now();
    for _ in 0..ticks {
        pipes.iter_mut().try_for_each(|(input, _)| input.write_all(&snapshot))?;
        for (_, output) in &mut pipes {
            line.clear();
            output.read_line(&mut line)?;
        }
    }
    let speed = ticks as f64 / began.elapsed().as_secs_f64();
    ensure!(line.contains("\"turn\""), "a bot answered {line:?}");
    drop(pipes);
    children.iter_mut().try_for_each(|child| child.wait().map(drop))?;
    Ok(speed)
}

/// Turns left for ever. It copies the game and tick without parsing, so that it costs next to nothing.
fn circle() -> Result<()> {
    let (mut input, mut output, mut line) =
        (io::stdin().lock(), io::stdout().lock(), String::new());
    output.write_all(b"{\"type\":\"hello\",\"protocol\":1}\n")?;
    while input.read_line(&mut line)? > 0 {
        let answer = match line.strip_prefix(r#"{"type":"snapshot","#) {
            Some(fields) => {
                let end = fields.find(r#","due_in_ms""#).context("an unexpected snapshot")?;
                [r#"{"type":"turn","to":"left","#, &fields[..end], "}\n"].concat()
            }
            None if line.starts_with(r#"{"type":"start""#) => String::new(),
            None => "{\"type\":\"ready\"}\n".into(),
        };
        output.write_all(answer.as_bytes())?;
        line.clear();
    }
    Ok(())
}

fn random() -> Result<BotSpec> {
    Ok(NamedSpec::parse("random")?.spec)
}

fn small_board() -> Rules {
    let mut rules = Rules::SNAKES;
    (rules.width, rules.height) = (11, 11);
    rules
}

fn ticks_per_second(report: &MatchReport) -> f64 {
    report.results.ticks as f64 / report.elapsed.as_secs_f64()
}

fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    let mut figures: Vec<_> = figures.into_iter().collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
