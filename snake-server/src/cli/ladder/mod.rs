//! `snake-server ladder`.

mod terminal;

use std::{net::SocketAddr, path::PathBuf, process::ExitCode};

use tokio_util::sync::CancellationToken;

use super::{
    CliError, Interrupt, ServerFlags,
    course::OpenCourse,
    output::{OUTPUT_TIMEOUT, print_stderr, print_until_interrupted, warn},
    startup::{ContestResources, ServedContest},
    worker::connect_ladder,
};
use crate::{
    bots::BotSpec,
    contest::{FEST_SUFFIX, LadderFile, look_alike_warning},
    ladder::{Driver, DriverError, FileWatcher, Options},
    lobby::Settings,
    play::CpuBudget,
    play::LowPriorityRuntime,
    web,
};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  snake-server ladder ladder.toml                       around the clock
  snake-server ladder ladder.toml --games 500 --json    500 more games, at full speed
  snake-server ladder ladder.toml --bind 0.0.0.0        let bots connect from elsewhere

The smallest file:
  name = \"First Ladder\"
  [[entrant]]
  name = \"Ada\"
  bot = \"pathfinder\"
  [[entrant]]
  name = \"Bo\"
  bot = \"greedy\"

The file is read again whenever it is saved. However the ladder was stopped,
the same command goes on from where it was.")]
pub struct Flags {
    /// The ladder's TOML file
    file: PathBuf,
    /// Play this many more games at full speed, print the standings and exit
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Print the standings as JSON
    #[arg(long)]
    json: bool,
    /// The cores that games may use [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    cores: Option<u16>,
    /// Have workers play the games of host-run bots, through this NATS broker
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    #[command(flatten)]
    server: ServerFlags,
}

pub async fn run(flags: Flags) -> Result<ExitCode, CliError> {
    let file = super::contest_file::load_ladder(&flags.file, &flags.server.db)?;
    let mut watcher = FileWatcher::new(&flags.file, file)?;
    let LadderFile { name, rules, seats, entrants, .. } = watcher.file().clone();
    let bots: Vec<_> =
        entrants.iter().filter_map(|entrant| entrant.bot.as_ref()?.spec().ok()).collect();
    warn(BotSpec::rules_warning(&bots, &rules));
    warn(look_alike_warning(entrants.iter().map(|entrant| entrant.name.as_str())));
    let use_workers = match &flags.nats {
        Some(url) => Some(connect_ladder(url, &name).await?),
        None => None,
    };
    let mut interrupt = Interrupt::catch()?;
    let background = LowPriorityRuntime::new("ladder").map_err(CliError::failed)?;
    let ContestResources { ports, store, registry } =
        ContestResources::open(&flags.server, &name, &entrants).await?;
    let cpu = flags.cores.map_or_else(CpuBudget::of_this_machine, |n| CpuBudget::new(n.into()));
    let mut hand_ins = None;
    if let Some(course) = watcher.course() {
        let LadderFile { tests, roster, .. } = watcher.file();
        let secrets = [&flags.file, &flags.server.db].into_iter().chain(tests).chain(roster);
        let secrets = secrets.map(PathBuf::as_path).collect();
        let fest = format!("{name}{FEST_SUFFIX}");
        let opened = OpenCourse::open(&name, fest, course, secrets, &store, &registry).await?;
        match &opened.no_sandbox {
            Some(reason) => warn(Some(format!("hand-ins are refused, because {reason}"))),
            None => _ = background.handle.spawn(opened.submissions.clone().run(cpu.cores())),
        }
        // A fixed number of games should be played by every bot that has been handed in.
        if flags.games.is_some() && opened.no_sandbox.is_none() {
            opened.all_judged(&mut interrupt).await?;
        }
        watcher.follow_hand_ins(opened.submissions.clone());
        hand_ins = Some(opened);
    }
    let options = Options { games: flags.games, cpu };
    let opened = Driver::open(watcher, store.clone(), registry.clone(), options).await;
    if opened.is_err() {
        store.close().await;
    }
    let (mut driver, ladder) = opened?;
    if let Some(use_workers) = use_workers {
        let _entered = background.handle.enter();
        use_workers(&mut driver);
    }
    let practice = Settings { rules, players: seats, ..Settings::default() };
    let contest = web::RunningContest::Ladder(ladder.clone());
    let submissions = hand_ins.as_ref().map(|course| course.submissions.clone());
    let served = ServedContest { contest, registry, submissions };
    let server = ports.open(practice, store.clone(), Some(served))?;
    print_stderr(format!("{}\nCtrl-C stops it.\n", server.banner()));

    if hand_ins.is_some() {
        let page = format!("{}/me", server.web_url());
        print_stderr(format!(
            "Entrants hand in at {page}, with a token from the console's slips.\n"
        ));
    }
    if ladder.view().paused.is_some() {
        print_stderr("The ladder was paused when it stopped. Resume it in the console.\n");
    }

    let join = SocketAddr::new(server.host(), server.game.port());
    // On a thread of its own, so that a terminal which takes no output holds up no game.
    let showing = terminal::show(ladder.clone(), driver.messages(), join);
    let runtime = tokio::runtime::Handle::current();
    let showing = tokio::task::spawn_blocking(move || runtime.block_on(showing));
    let stop = CancellationToken::new();
    let mut running = background
        .handle
        .spawn(driver.run(server.arena.running_games().clone(), stop.clone().cancelled_owned()));
    let stopped = tokio::select! {
        stopped = &mut running => stopped,
        () = interrupt.wait() => {
            stop.cancel();
            running.await
        }
    };
    tokio::join!(background.close(), server.close());
    _ = tokio::time::timeout(OUTPUT_TIMEOUT, showing).await;
    store.check_in_place()?;
    stopped.map_err(CliError::failed)?.map_err(|why| match why {
        DriverError::Store(error) => CliError::from(error),
        DriverError::Stuck(why) => CliError::failed(why),
    })?;

    let view = ladder.view();
    let json =
        || serde_json::to_string_pretty(&*view).expect("a view has only plain values") + "\n";
    let table = if flags.json { json() } else { terminal::standings(&view) };
    print_until_interrupted(table, &mut interrupt).await?;
    match flags.games {
        Some(target) if view.played < target => {
            Err(CliError::failed(format!("interrupted after {} of {target} games", view.played)))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}
