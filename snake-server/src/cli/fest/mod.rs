//! `snake-server fest`: its flags, and the terminal from which the host runs it.

mod changes;
mod commands;
mod plan;
mod tables;
mod terminal;

use std::{path::PathBuf, process::ExitCode, sync::Arc};

use serde_json::json;

pub use self::terminal::Terminal;
use super::{
    CliError, Interrupt, ServerFlags,
    course::OpenCourse,
    input::stdin_lines,
    output::{print, print_stderr, print_until_interrupted, warn},
    startup::{ContestResources, ServedContest},
};
use crate::{
    contest::{EntrantRegistry, TokenKey},
    fest::{Driver, Fest, FestConfig, History, Mode, OpenError, View},
    lobby::Arena,
    store::{Store, StoreError},
    web,
};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  snake-server fest fest.toml --plan            the heats, and how long they can take
  snake-server fest fest.toml --rehearse        play it through with house bots
  snake-server fest fest.toml --bind 0.0.0.0    host it for the room; then type `help`
  snake-server fest bots.toml --auto --json     run it unattended

The smallest file:
  name = \"First Fest\"
  [[entrant]]
  name = \"Ada\"
  bot = \"pathfinder\"
  [[entrant]]
  name = \"Bo\"
  bot = \"greedy\"

However it was stopped, the same command goes on from where it was.")]
pub struct Flags {
    /// The fest's TOML file
    file: PathBuf,
    /// Wait for no host, play host-run bots at full speed, print the standings and exit
    #[arg(long)]
    auto: bool,
    /// Print the heats and how long they can take, and play nothing
    #[arg(long, conflicts_with_all = ["rehearse", "json"])]
    plan: bool,
    /// Play it through at full speed with house bots in every seat, and store nothing
    #[arg(long)]
    rehearse: bool,
    /// Print the standings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerFlags,
}

impl From<OpenError> for CliError {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::Store(error) => error.into(),
            changed @ OpenError::Changed { .. } => Self::usage(changed),
        }
    }
}

pub async fn run(flags: Flags) -> Result<ExitCode, CliError> {
    let mode = match flags {
        Flags { rehearse: true, .. } => Mode::Rehearsal,
        Flags { auto: true, .. } => Mode::Auto,
        _ => Mode::Hosted,
    };
    let file = super::contest_file::load_fest(&flags.file, &flags.server.db)?;
    let config = FestConfig::new(&flags.file, file, mode)?;
    warn(config.warning());
    warn(config.names_warning());
    if (flags.plan || flags.rehearse) && config.file.submissions.is_some() {
        warn(Some("this has every team, unseeded. The real fest leaves out those with no accepted hand-in".into()));
    }
    if flags.plan {
        print(format!("{}\n", plan::describe(&config.file)))?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut interrupt = Interrupt::catch()?;
    let view = match mode {
        Mode::Rehearsal => rehearse(config, &mut interrupt).await?,
        _ => host(config, &flags.file, &flags.server, &mut interrupt).await?,
    };
    if !view.over && mode != Mode::Rehearsal {
        print_stderr("Stopped. The same command goes on from here.\n");
    }
    if !view.over && view.auto {
        return Err(CliError::failed("the fest was interrupted before its end"));
    }
    let table = if flags.json { as_json(&view) } else { tables::standings(&view) };
    print_until_interrupted(table, &mut interrupt).await?;
    Ok(ExitCode::SUCCESS)
}

async fn host(
    mut config: FestConfig,
    path: &std::path::Path,
    flags: &ServerFlags,
    interrupt: &mut Interrupt,
) -> Result<View, CliError> {
    let ContestResources { ports, store, registry } =
        ContestResources::open(flags, &config.file.name, &config.file.entrants).await?;
    let mut hand_ins = None;
    // Hand-ins are judged as on the ladder, whatever rules the fest's division has.
    let as_ladder = config.file.submissions.as_ref().map(|_| {
        let file =
            crate::contest::LadderFile::load_stored(path, |_| config.file.roster_reading.is_plain)?;
        crate::ladder::FileWatcher::new(path, file)
    });
    if let Some(course) = as_ladder.transpose()?.and_then(|watcher| watcher.course()) {
        let name = &config.file.name;
        let secrets = [path, &flags.db].into_iter().chain(config.file.tests.as_deref()).collect();
        let opened =
            OpenCourse::open(name, name.clone(), course, secrets, &store, &registry).await?;
        opened.enter_in_fest(&mut config, &store, interrupt).await?;
        hand_ins = Some(opened);
    }
    let practice = config.practice_settings();
    let (driver, fest) = match Driver::open(config, store.clone(), registry.clone()).await {
        Ok(opened) => opened,
        Err(error) => {
            store.close().await;
            return Err(error.into());
        }
    };
    let contest = web::RunningContest::Fest(fest.clone());
    let submissions = hand_ins.as_ref().map(|course| course.submissions.clone());
    let served = ServedContest { contest, registry, submissions };
    let server = ports.open(practice, store.clone(), Some(served))?;
    let banner = server.banner();
    let web = server.web_url();
    print_stderr(format!(
        "{banner}\nAn entrant adds --token TOKEN to those, or signs in at {web}/me\n\n"
    ));
    let result = tokio::select! {
        errors = driver.try_bots() => {
            errors.iter().for_each(|error| warn(Some(error.to_string())));
            run_at_terminal(driver, &fest, &server.arena, Some(&server.app), interrupt).await
        }
        () = interrupt.wait() => Ok(()),
    };
    server.close().await;
    store.check_in_place()?;
    result.map(|()| View::clone(&fest.view()))
}

async fn rehearse(config: FestConfig, interrupt: &mut Interrupt) -> Result<View, CliError> {
    let store = Store::in_memory()?;
    let file = config.file.clone();
    let arena = Arena::open(config.practice_settings(), store.clone());
    let registry = EntrantRegistry::new(&file.name, TokenKey::random());
    let (driver, fest) = Driver::open(config, store.clone(), registry).await?;
    print_stderr("A rehearsal: house bots take every seat, and nothing is stored.\n\n");
    run_at_terminal(driver, &fest, &arena, None, interrupt).await?;
    let timing = store.read(move |db| {
        let contest = db.contest(&file.stored_name())?.ok_or(StoreError::Closed)?;
        Ok(plan::rehearsal_duration(&file, &History::read(db, &contest)?))
    });
    let view = fest.view();
    if view.over {
        print_stderr(timing.await? + "\n");
    }
    Ok(View::clone(&view))
}

/// Runs the fest at the terminal until it is told to stop or, with no host, is over. Then closes the arena.
async fn run_at_terminal(
    driver: Driver,
    fest: &Fest,
    arena: &Arc<Arena>,
    pages: Option<&web::AppState>,
    interrupt: &mut Interrupt,
) -> Result<(), CliError> {
    let mut terminal = Terminal::new(fest.clone());
    let mut views = fest.watch();
    let running = tokio::spawn(driver.run(arena.clone()));
    let interaction = async {
        let auto = fest.view().auto;
        // An unattended fest leaves its input alone, so that it can run in the background or in a script.
        let mut lines = (!auto).then(stdin_lines);
        print_stderr(terminal.greeting().await.unwrap_or_default());
        while !(auto && views.borrow_and_update().over) {
            tokio::select! {
                changed = views.changed() => if changed.is_err() { break },
                Some(line) = async { lines.as_mut()?.recv().await } => match terminal.execute(&line).await {
                    Some(reply) => print_stderr(reply),
                    None => break,
                },
            }
            print_stderr(terminal.report_changes().await);
        }
        // Otherwise the server would be gone before the big screen had heard of the podium.
        if let Some(pages) = pages.filter(|_| auto && fest.view().over) {
            pages.let_pages_catch_up().await;
        }
    };
    tokio::select! {
        () = interaction => {}
        () = interrupt.wait() => {}
    }
    arena.close().await;
    let result = running.await.map_err(CliError::failed)?;
    print_stderr(terminal.report_changes().await + "\n");
    result.map_err(CliError::failed)
}

/// The report's `standings` lists one division after the other, each best first.
fn as_json(view: &View) -> String {
    let standings: Vec<_> = view.divisions.iter().flat_map(|it| &it.standings).collect();
    let champions = view.divisions.iter().filter_map(|division| {
        let champion = division.podium.first().filter(|first| first.rank == 1)?;
        Some((division.division.to_string(), json!(champion.name)))
    });
    let report = json!({
        "name": view.name,
        "over": view.over,
        "games": view.games,
        "champions": serde_json::Map::from_iter(champions),
        "standings": standings,
    });
    format!("{report:#}\n")
}
