//! One server, of a kind that the seed chooses, and its clients, from start to finish.

use std::{cell::RefCell, future::pending, sync::Arc, time::Duration};

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use snake_bot::Strategy;
use snake_server::{
    contest::{Division, EntrantRegistry, TokenKey},
    fest,
    game::{Clock, Timing},
    ladder,
    lobby::{Arena, House, Settings},
    store::{Scope, Seq, Store},
};
use snake_shared::{Seed, replay::Replay, wire::Pace};
use tempfile::TempDir;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    client::{Client, Shared},
    client_log::ClientLog,
};

const RULES: &str = "[rules]\nwidth = 11\nheight = 11\nmax_ticks = 16\n";
/// A contest must end within this time, even if entrants are absent.
const CONTEST_TIMEOUT: Duration = Duration::from_secs(600);
/// Longer than a queue's wait and a whole game.
const DRAIN_TIME: Duration = Duration::from_secs(6);

pub struct History {
    pub log: ClientLog,
    /// Every game in the store.
    pub games: Vec<Replay>,
}

/// A contest's entrant: its token, and whether it is a person.
type Entrant = (String, bool);

pub async fn run(seed: u64) -> History {
    let (mut rng, store) = (ChaCha8Rng::seed_from_u64(seed), Store::in_memory().unwrap());
    let arena = Arena::open(casual_settings(&mut rng), store.clone());
    let registry = EntrantRegistry::new("Test", TokenKey::random());
    arena.set_entrant_auth(registry.clone());
    let (entrants, contest) = match seed % 4 {
        2 => open_fest(&mut rng, &arena, &registry).await,
        3 => open_ladder(&mut rng, &arena, &registry).await,
        _ => (Vec::new(), tokio::spawn(sleep(Duration::from_secs(3)))),
    };
    let (closing, closed) = (CancellationToken::new(), CancellationToken::new());
    let shared = Shared { arena, log: RefCell::default(), closing, closed };
    let guests = if entrants.is_empty() { rng.random_range(2..6) } else { 1 };
    let everyone = entrants.into_iter().map(Some).chain(vec![None; guests]).enumerate();
    let clients = everyone.map(|(number, it)| Client::new(&shared, number, it, rng.random()).run());
    let host = async {
        timeout(CONTEST_TIMEOUT, contest).await.expect("the contest never ended").unwrap();
        shared.closing.cancel();
        sleep(DRAIN_TIME).await;
        assert!(shared.arena.running_games().newest(1).is_empty(), "a game never ended");
        shared.closed.cancel();
    };
    tokio::join!(biased; join_all(clients), host);
    let games = store.read(|db| {
        let stored = db.games(Scope::All, Seq::default()).map(|game| db.replay(game?.outcome.game));
        stored.map(|replay| Ok(Replay::from_bytes(&replay?.unwrap()).unwrap())).collect()
    });
    History { log: shared.log.into_inner(), games: games.await.unwrap() }
}

fn casual_settings(rng: &mut ChaCha8Rng) -> Settings {
    let (pace, min_tick_ms) =
        *[(Pace::Fixed, 0), (Pace::Lockstep, 0), (Pace::Lockstep, 30)].choose(rng).unwrap();
    let countdown = Duration::from_millis(rng.random_range(0..200));
    let mut settings = Settings {
        timing: Timing { pace, tick_ms: 100, min_tick_ms, countdown, is_solo: false },
        players: rng.random_range(1..5),
        wait: Duration::from_millis(300),
        // House bots run on other threads, whose timing would change a lockstep game.
        house: if pace == Pace::Fixed && rng.random_ratio(1, 8) {
            House::Bot(Strategy::Random)
        } else {
            House::None
        },
        seed: Seed(rng.random()),
        clock: Clock::Runtime,
        ..Settings::default()
    };
    (settings.rules.width, settings.rules.height, settings.rules.max_ticks) = (11, 11, 16);
    settings
}

type Opened = (Vec<Entrant>, tokio::task::JoinHandle<()>);

async fn open_fest(
    rng: &mut ChaCha8Rng,
    arena: &Arc<Arena>,
    registry: &Arc<EntrantRegistry>,
) -> Opened {
    let format = ["knockout", "swiss", "round-robin"].choose(rng).unwrap();
    let keys = format!("format = '{format}'\ngames = 1\ngrace = 2\ncountdown = 0\ntick_ms = 100");
    let (division, count) =
        (*[Division::Human, Division::Automated].choose(rng).unwrap(), rng.random_range(2..5));
    let folder = write_file(rng, &keys, count, &format!("division = '{division}'"));
    let config = fest::FestConfig::load(&folder.path().join("file.toml"), fest::Mode::Auto);
    let opening = fest::Driver::open(config.unwrap(), arena.store().clone(), registry.clone());
    let (driver, fest) = opening.await.unwrap();
    let running = driver.run(arena.clone());
    let pauses = pauses(rng);
    let contest = tokio::spawn(async move {
        let mut views = fest.watch();
        let pausing = async {
            for (wait, length) in pauses {
                sleep(wait).await;
                fest.command(fest::Command::Pause).await.unwrap();
                sleep(length).await;
                fest.command(fest::Command::Resume).await.unwrap();
            }
            pending().await
        };
        tokio::select! {
            biased;
            halt = running => panic!("the fest stopped: {halt:?}"),
            _ = views.wait_for(|view| view.over) => {}
            () = pausing => {}
        }
    });
    (entrants(registry, division, count), contest)
}

async fn open_ladder(
    rng: &mut ChaCha8Rng,
    arena: &Arc<Arena>,
    registry: &Arc<EntrantRegistry>,
) -> Opened {
    let count = rng.random_range(2..5);
    let folder = write_file(rng, "games_per_hour = 0\ntick_ms = 100", count, "");
    let watcher = ladder::FileWatcher::open(&folder.path().join("file.toml")).unwrap();
    let options = ladder::Options { games: None, cpu: snake_server::play::CpuBudget::new(2) };
    let opening = ladder::Driver::open(watcher, arena.store().clone(), registry.clone(), options);
    let (driver, ladder) = opening.await.unwrap();
    tokio::spawn(driver.run(arena.running_games().clone(), pending()));
    let pauses = pauses(rng);
    let contest = tokio::spawn(async move {
        for (wait, length) in pauses {
            sleep(wait).await;
            ladder.command(ladder::Command::Pause).await.unwrap();
            sleep(length).await;
            ladder.command(ladder::Command::Resume).await.unwrap();
        }
        sleep(Duration::from_secs(3)).await;
        ladder.command(ladder::Command::Pause).await.unwrap();
        sleep(DRAIN_TIME).await;
        drop(folder);
    });
    (entrants(registry, Division::Automated, count), contest)
}

/// The wait before each of the host's pauses, and its length: none, under a tick, or over `grace`.
fn pauses(rng: &mut ChaCha8Rng) -> Vec<(Duration, Duration)> {
    let count = rng.random_range(0..6);
    let pause = |_| {
        let millis = [rng.random_range(0..800), *[0, 30, 400, 2500].choose(rng).unwrap()];
        millis.map(Duration::from_millis).into()
    };
    (0..count).map(pause).collect()
}

fn write_file(rng: &mut ChaCha8Rng, keys: &str, entrants: usize, each: &str) -> TempDir {
    let (seed, seats) = (rng.random::<u32>(), rng.random_range(2..5));
    let entrants = (0..entrants).map(|number| format!("[[entrant]]\nname = 'e{number}'\n{each}\n"));
    let top = format!("name = 'Test'\nseed = {seed}\nseats = {seats}\n{keys}\n{RULES}");
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("file.toml"), top + &entrants.collect::<String>()).unwrap();
    folder
}

fn entrants(registry: &EntrantRegistry, division: Division, count: usize) -> Vec<Entrant> {
    let token = |number| registry.token(division, &format!("e{number}")).unwrap().reveal();
    (0..count).map(|number| (token(number), division == Division::Human)).collect()
}
