//! `snake-server worker`, and the other end of it: a ladder's `--nats`.

use std::path::PathBuf;

pub use self::with_or_without::{Link, run};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  nats-server -js                                                   the broker
  snake-server ladder ladder.toml --nats nats://127.0.0.1:4222      the ladder
  snake-server worker ladder.toml --nats nats://127.0.0.1:4222      on each machine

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
mod with_or_without {
    use std::{process::ExitCode, sync::Arc};

    use snake_shared::names::printable;
    use tokio::sync::watch;
    use tokio_util::sync::CancellationToken;

    use super::Flags;
    use crate::{
        bots::BotSpec,
        cli::{
            Failure, Interrupt,
            output::{tell, tell_line},
        },
        contest::LadderFile,
        cores,
        ladder::{
            Director, Edits,
            workers::{Broker, Dispatch, LoginError, Tally, Worker},
        },
        lobby::{Arena, Settings},
        store::Store,
        text::count,
    };

    /// A ladder's connection to its workers.
    pub struct Link(Broker, LadderFile);

    impl Link {
        pub async fn connect(url: &str, file: &LadderFile) -> Result<Self, Failure> {
            Ok(Self(Broker::connect(url, &file.name).await?, file.clone()))
        }

        pub fn serve(self, director: &mut Director) {
            director.employ(Arc::new(Dispatch::start(self.0, &self.1, director.credentials())));
        }
    }

    pub async fn run(flags: Flags) -> Result<ExitCode, Failure> {
        let edits = Edits::open(&flags.file)?;
        let broker = Broker::connect(&flags.nats, &edits.file().name).await?;
        let (mut interrupt, stop) = (Interrupt::catch()?, CancellationToken::new());
        let computer = || hostname::get().unwrap_or_default().to_string_lossy().into_owned();
        let name = printable(&flags.name.unwrap_or_else(computer));
        let jobs = flags.jobs.map_or_else(|| usual_jobs(edits.file()), usize::from);
        tell(format!("Worker {name} plays {} at once. Ctrl-C stops it.\n", count(jobs, "game")));
        let arena = Arena::open(Settings::default(), Store::in_memory()?);
        let (tally, played) = watch::channel(Tally::default());
        let worker = Worker { broker, arena, name, jobs, tally, say: tell_line };
        let stopping = async {
            interrupt.wait().await;
            stop.cancel();
        };
        tokio::join!(worker.run(edits, stop.clone()), stopping);
        tell(format!("Stopped after {}.\n", count(played.borrow().played, "game")));
        Ok(ExitCode::SUCCESS)
    }

    /// Built-in bots take turns on one core. Any other may want one to itself.
    fn usual_jobs(file: &LadderFile) -> usize {
        let playing = file.entrants.iter().filter(|it| !it.retired);
        let bots = playing.filter_map(|it| it.bot.as_ref()?.spec().ok());
        let thinkers = bots.filter(|bot| !matches!(bot, BotSpec::BuiltIn(_))).count();
        (cores() / thinkers.clamp(1, file.seats)).max(1)
    }

    impl From<LoginError> for Failure {
        fn from(error: LoginError) -> Self {
            match error {
                LoginError::Usage(_) => Self::usage(error),
                _ => Self::failed(error),
            }
        }
    }
}

#[cfg(not(feature = "nats"))]
mod with_or_without {
    use std::process::ExitCode;

    use super::Flags;
    use crate::{cli::Failure, contest::LadderFile, ladder::Director};

    const HOW_TO_GET_IT: &str = "this snake-server was built without NATS. For --nats, install it \
        again with the feature: cargo install --path snake-server --features nats";

    pub enum Link {}

    impl Link {
        pub async fn connect(_: &str, _: &LadderFile) -> Result<Self, Failure> {
            Err(Failure::usage(HOW_TO_GET_IT))
        }

        pub fn serve(self, _: &mut Director) {
            match self {}
        }
    }

    pub async fn run(_: Flags) -> Result<ExitCode, Failure> {
        Err(Failure::usage(HOW_TO_GET_IT))
    }
}
