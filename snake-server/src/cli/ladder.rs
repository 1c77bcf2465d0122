use std::{net::SocketAddr, path::PathBuf, process::ExitCode};

use tokio_util::sync::CancellationToken;

use super::{
    Failure, HostingFlags, Interrupt,
    output::{print, tell, tell_line, warn},
    venue::Venue,
    worker::Link,
};
use crate::{
    bots::BotSpec,
    contest::LadderFile,
    ladder::{Background, Director, Edits, Options, Stopped, terminal},
    lobby::Settings,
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
    hosting: HostingFlags,
}

pub async fn run(flags: Flags) -> Result<ExitCode, Failure> {
    let edits = Edits::open(&flags.file)?;
    let LadderFile { name, rules, seats, entrants, .. } = edits.file().clone();
    let bots: Vec<_> = entrants.iter().filter_map(|it| it.bot.as_ref()?.spec().ok()).collect();
    warn(BotSpec::rules_warning(&bots, &rules));
    let link = match &flags.nats {
        Some(url) => Some(Link::connect(url, edits.file()).await?),
        None => None,
    };
    let mut interrupt = Interrupt::catch()?;
    let background = Background::new().map_err(Failure::failed)?;
    let Venue { ports, store, registry } = Venue::book(&flags.hosting, &name)?;
    let options =
        Options { games: flags.games, cores: flags.cores.map_or_else(crate::cores, usize::from) };
    let opened = Director::open(edits, store.clone(), registry.clone(), options).await;
    if opened.is_err() {
        store.close().await;
    }
    let (mut director, ladder) = opened?;
    if let Some(link) = link {
        background.within(|| link.serve(&mut director));
    }
    let practice = Settings { rules, players: seats, ..Settings::default() };
    let hosting = ports.open(practice, store, Some(registry))?;
    hosting.present(web::Contest::Ladder(ladder.clone()));
    tell(format!("{}\nCtrl-C stops it.\n", hosting.banner()));

    let join = SocketAddr::new(hosting.host(), hosting.game.port());
    // On a thread of its own, so that a terminal which takes no output holds up no game.
    let (showing, runtime) = (
        terminal::follow(ladder.clone(), director.news(), join, tell_line),
        tokio::runtime::Handle::current(),
    );
    let showing = tokio::task::spawn_blocking(move || runtime.block_on(showing));
    let stop = CancellationToken::new();
    let mut running =
        background.spawn(director.run(hosting.arena.clone(), stop.clone().cancelled_owned()));
    let stopped = tokio::select! {
        stopped = &mut running => stopped,
        () = interrupt.wait() => {
            stop.cancel();
            running.await
        }
    };
    tokio::join!(background.close(), hosting.close());
    _ = showing.await;
    stopped.map_err(Failure::failed)?.map_err(|why| match why {
        Stopped::Store(error) => Failure::from(error),
        Stopped::Stuck(why) => Failure::failed(why),
    })?;

    let view = ladder.view();
    let json =
        || serde_json::to_string_pretty(&*view).expect("a view has only plain values") + "\n";
    print(if flags.json { json() } else { terminal::standings(&view) })?;
    match flags.games {
        Some(all) if view.played < all => {
            Err(Failure::failed(format!("interrupted after {} of {all} games", view.played)))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}
