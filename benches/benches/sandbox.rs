//! What the sandbox costs a Python bot, and how soon a class's hand-ins have their verdicts.
//!
//! This program is also the server and the sandbox's helper. It needs Python and Landlock.

use std::{
    env, fs,
    path::Path,
    process::{Command, ExitCode, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use serde_json::Value;
use snake_server::bots::{Bot, BotLog, BotSpec, Builder};

const ROUNDS: usize = 7;
const CLASS_ROUNDS: usize = 5;
const HAND_INS: usize = 60;
const STARTER: &str = include_str!("../../starters/python/bot.py");

fn main() -> Result<ExitCode> {
    if let Some(status) = snake_server::bots::run_if_helper() {
        return Ok(status);
    } else if env::var_os("BE_THE_SERVER").is_some() {
        return Ok(snake_server::cli::main());
    } else if env::args().any(|argument| argument == "--bench") {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("bot.py"), STARTER)?;
        speed(folder.path())?;
        tokio::runtime::Runtime::new()?.block_on(start_up(folder.path()))?;
        let seconds = (0..CLASS_ROUNDS).map(|_| class(tempfile::tempdir()?.path()));
        report(&format!("judging {HAND_INS} Python hand-ins (s)"), seconds.collect::<Result<_>>()?);
    }
    Ok(ExitCode::SUCCESS)
}

fn server(folder: &Path, arguments: &str) -> Result<Value> {
    let mut command = Command::new(env::current_exe()?);
    command.args(arguments.split(' ')).env("BE_THE_SERVER", "1").current_dir(folder);
    let output = command.stderr(Stdio::null()).output()?;
    ensure!(output.status.success(), "snake-server {arguments} failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// Rounds alternate, so that a change in the machine's speed affects both alike.
fn speed(folder: &Path) -> Result<()> {
    let ticks_a_second = |sandbox: &str| {
        let games = "--games 6 --jobs 1 --seed 1 --json";
        let report = server(
            folder,
            &format!("match --bot src:bot.py --bot src:bot.py {games} --sandbox {sandbox}"),
        )?;
        ensure!(report["standings"][0]["late"] == 0, "a bot was late");
        let figure = |value: &Value| value.as_f64().unwrap_or_default();
        Ok(figure(&report["ticks"]) / figure(&report["timing"]["seconds"]))
    };
    let shares = (0..ROUNDS).map(|_| Ok(100.0 * ticks_a_second("auto")? / ticks_a_second("none")?));
    report("sandboxed ticks a second, as a share of bare (%)", shares.collect::<Result<_>>()?);
    Ok(())
}

/// From launching a bot that is already built until it is ready.
async fn start_up(folder: &Path) -> Result<()> {
    let builder = Builder::current();
    let python = builder.languages().next().and_then(|python| python.tools.as_ref().ok());
    let python = python.map_or("python3", |tools| &tools.run[0]);
    let bare = BotSpec::parse(&format!("cmd:'{python}' -B bot.py"), folder)?;
    let sandboxed = BotSpec::parse("src:bot.py", folder)?;
    let millis = async |spec: &BotSpec| {
        let (mut bot, began) = (Bot::new("bot", spec.clone(), BotLog::default()), Instant::now());
        bot.prepare().await?;
        let took = began.elapsed();
        bot.stop().await;
        anyhow::Ok(took.as_secs_f64() * 1000.0)
    };
    millis(&sandboxed).await?;
    let mut delays = Vec::new();
    for _ in 0..3 * ROUNDS {
        delays.push(millis(&sandboxed).await? - millis(&bare).await?);
    }
    report("a sandboxed start, less a bare one (ms)", delays);
    Ok(())
}

/// All the hand-ins arrive at once. Each is built, tested and played against the two usual rivals.
fn class(folder: &Path) -> Result<f64> {
    fs::create_dir(folder.join("in"))?;
    let mut file = "name = 'Class'\n[submissions]\nfolder = 'in'\n".to_owned();
    for team in 0..HAND_INS {
        file += &format!("[[entrant]]\nname = 'Team {team}'\n");
        fs::write(folder.join(format!("in/Team {team}.py")), format!("{STARTER}# {team}\n"))?;
    }
    fs::write(folder.join("course.toml"), file)?;
    let began = Instant::now();
    server(folder, "ladder course.toml --port 0 --games 1 --json")?;
    let seconds = began.elapsed().as_secs_f64();
    let grades = server(folder, "grade course.toml --format json")?;
    let accepted = grades.as_array().into_iter().flatten().filter(|row| row["qualified"] == true);
    ensure!(accepted.count() == HAND_INS, "a hand-in was rejected: {grades}");
    eprintln!("a class took {seconds:.0} s");
    Ok(seconds)
}

fn report(what: &str, mut figures: Vec<f64>) {
    figures.sort_by(f64::total_cmp);
    let [low, median, high] = [0, figures.len() / 2, figures.len() - 1].map(|at| figures[at]);
    println!("{what}: median {median:.1}, from {low:.1} to {high:.1}");
}
