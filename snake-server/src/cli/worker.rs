//! `snake-server worker`, and the ladder's connection to its workers (`--nats`).

use std::path::PathBuf;

#[cfg(feature = "nats")]
pub use self::with_nats::{connect_ladder, run};
#[cfg(not(feature = "nats"))]
pub use self::without_nats::{connect_ladder, run};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  nats-server -js -p 4223                                           the broker
  snake-server ladder ladder.toml --nats nats://127.0.0.1:4223      the ladder
  snake-server worker ladder.toml --nats nats://127.0.0.1:4223      on each machine

It needs a build with the nats feature. Credentials come from NATS_USER and NATS_PASSWORD,
NATS_TOKEN or NATS_CREDS; certificates from NATS_CA, NATS_CERT and NATS_KEY.")]
pub struct Flags {
    /// This machine's copy of the ladder's file
    file: PathBuf,
    /// The NATS broker that the ladder uses
    #[arg(long, value_name = "URL")]
    nats: String,
    /// The games to play at once [default: as many as give each bot a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// What the ladder calls this worker [default: the computer's name]
    #[arg(long)]
    name: Option<String>,
}

#[cfg(feature = "nats")]
mod with_nats {
    use std::process::ExitCode;

    use snake_shared::names::printable;

    use super::Flags;
    use crate::{
        cli::{
            CliError, Interrupt,
            output::{print_stderr, print_stderr_line},
        },
        contest::LadderFile,
        ladder::{
            Driver, FileWatcher,
            workers::{Broker, ConnectError, Worker},
        },
        play::{CpuBudget, SeatLoad},
        text::count,
    };

    /// Connects to the broker, and returns a function that makes a driver use it.
    pub async fn connect_ladder(
        url: &str,
        name: &str,
    ) -> Result<impl FnOnce(&mut Driver) + use<>, CliError> {
        let broker = Broker::connect(url, name).await?;
        Ok(|driver: &mut Driver| _ = driver.use_workers(broker))
    }

    pub async fn run(flags: Flags) -> Result<ExitCode, CliError> {
        let watcher =
            FileWatcher::without_tests(&flags.file, LadderFile::load_unstored(&flags.file)?);
        crate::cli::contest_file::report_roster(&watcher.file().roster_reading);
        if let Some(config) = &watcher.file().submissions {
            let builder =
                crate::bots::Builder::new(config.sandbox.clone(), config.languages.clone());
            print_stderr(crate::cli::sandbox::describe(&builder));
            builder.check_sandbox().map_err(|why| {
                CliError::failed(format!("this worker cannot run hand-ins: {why}"))
            })?;
            builder.install();
        }
        let broker = Broker::connect(&flags.nats, &watcher.file().name).await?;
        let mut interrupt = Interrupt::catch()?;
        let computer = || hostname::get().unwrap_or_default().to_string_lossy().into_owned();
        let name = printable(&flags.name.unwrap_or_else(computer));
        let jobs = flags.jobs.map_or_else(|| default_jobs(watcher.file()), usize::from);
        print_stderr(format!(
            "Worker {name} plays {} at once. Ctrl-C stops it.\n",
            count(jobs, "game")
        ));
        let worker = Worker::new(broker, name, jobs, print_stderr_line);
        let stopping = async {
            interrupt.wait().await;
            worker.stop.cancel();
        };
        tokio::join!(worker.clone().run(watcher), stopping);
        print_stderr(format!(
            "Stopped after {}.\n",
            count(worker.progress.borrow().played, "game")
        ));
        Ok(ExitCode::SUCCESS)
    }

    /// How many of the file's heaviest games fit on this machine at once.
    fn default_jobs(file: &LadderFile) -> usize {
        let active = file.entrants.iter().filter(|entrant| !entrant.retired);
        let bots = active.filter_map(|entrant| entrant.bot.as_ref()?.spec().ok());
        let heaviest = bots.filter(|bot| !bot.is_built_in()).take(file.seats);
        CpuBudget::of_this_machine().games_at_once(heaviest.map(|bot| SeatLoad::of(&bot)))
    }

    impl From<ConnectError> for CliError {
        fn from(error: ConnectError) -> Self {
            match error {
                ConnectError::Usage(_) => Self::usage(error),
                _ => Self::failed(error),
            }
        }
    }
}

#[cfg(not(feature = "nats"))]
mod without_nats {
    use std::process::ExitCode;

    use super::Flags;
    use crate::{cli::CliError, ladder::Driver};

    const HOW_TO_GET_IT: &str = "this snake-server was built without NATS. For --nats, install it \
        again with the feature: cargo install --path snake-server --features nats";

    pub async fn connect_ladder(_: &str, _: &str) -> Result<fn(&mut Driver), CliError> {
        Err(CliError::usage(HOW_TO_GET_IT))
    }

    pub async fn run(_: Flags) -> Result<ExitCode, CliError> {
        Err(CliError::usage(HOW_TO_GET_IT))
    }
}
