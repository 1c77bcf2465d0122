//! How workers scale, and how many results a ladder can take in. It needs `nats-server`:
//! `cargo bench -p snake-benches --features nats --bench workers`.

use std::{
    env, fs,
    future::pending,
    process::Stdio,
    sync::Arc,
    time::{Duration, Instant},
};

use snake_server::{
    contest::{EntrantRegistry, TokenKey},
    game::Clock,
    ladder::{
        Driver, FileWatcher, Job, Ladder, Options,
        persistence::Lineup,
        workers::{Broker, Dispatcher, Worker, WorkerProgress},
    },
    play::{CpuBudget, RunningGames},
    store::Store,
};
use snake_shared::Seed;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
    sync::watch,
};
use tokio_util::sync::DropGuard;

const NAMES: [&str; 4] = ["A", "B", "C", "D"];
/// How long each number of workers plays, in each round.
const RUN_TIME: Duration = Duration::from_secs(8);
const ROUNDS: u32 = 2;
const RESULTS: u64 = 5000;

/// A ladder of four identical bots, in a folder of its own.
struct BenchLadder {
    folder: tempfile::TempDir,
    url: String,
    store: Store,
}

#[tokio::main]
async fn main() {
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let disk = tempfile::TempDir::new().unwrap();
    let mut broker = Command::new("nats-server");
    broker.args(["-js", "-a", "127.0.0.1", "-p", "-1", "-sd"]).arg(disk.path());
    let broker = broker.stderr(Stdio::piped()).kill_on_drop(true).spawn();
    let mut broker = broker.expect("nats-server is installed");
    let mut log = BufReader::new(broker.stderr.as_mut().unwrap()).lines();
    let url = loop {
        let line = log.next_line().await.unwrap().expect("the broker starts");
        if let Some((_, address)) = line.split_once("client connections on ") {
            break address.to_owned();
        }
    };
    let mut rates = [0.0; 2];
    for round in 0..ROUNDS {
        for (workers, rate) in (1..).zip(&mut rates) {
            let setup =
                BenchLadder::new(&url, &format!("{workers} in round {round}"), "pathfinder", 40);
            *rate += games_a_second(setup, workers).await / f64::from(ROUNDS);
        }
    }
    let [one, two] = rates;
    assert!(one <= 10.0, "the games must take 100 ms or more");
    println!("Games of {:.0} ms that keep a core busy, on workers of one job each", 1000.0 / one);
    println!("  one worker: {one:.2} a second; two: {two:.2}; ratio {:.2}", two / one);
    let result_rate = results_a_second(BenchLadder::new(&url, "Intake", "greedy", 30)).await;
    println!("Results verified, stored and rated: {result_rate:.0} a second");
}

async fn games_a_second(setup: BenchLadder, workers: usize) -> f64 {
    let mut running_workers = Vec::new();
    for _ in 0..workers {
        running_workers.push(setup.worker(1).await);
    }
    let (driver, ladder, _) = setup.driver(None).await;
    let running = tokio::spawn(driver.run(setup.running_games(), pending()));
    let mut views = ladder.watch();
    views.wait_for(|view| view.workers.as_ref().unwrap().len() == workers).await.unwrap();
    let warm = ladder.view().games + 2;
    let before = views.wait_for(|view| view.games >= warm).await.unwrap().games;
    let began = Instant::now();
    let after = views.wait_for(|_| began.elapsed() >= RUN_TIME).await.unwrap().games;
    running.abort();
    (after - before) as f64 / began.elapsed().as_secs_f64()
}

/// Has the results pile up while the ladder is down, and times a ladder that then starts.
async fn results_a_second(setup: BenchLadder) -> f64 {
    let (driver, _, dispatcher) = setup.driver(None).await;
    let file = setup.watcher().file().clone();
    for _ in 0..RESULTS {
        let game = setup.store.next_game_id().await.unwrap();
        let names = NAMES.map(String::from);
        let lineup = Lineup { season: 1, players: vec![0, 1, 2, 3] };
        let (seed, rules, tick_ms) = (Seed(game.0), file.rules, file.tick_ms);
        dispatcher
            .enqueue(Job {
                hand_ins: Default::default(),
                game,
                seed,
                rules,
                tick_ms,
                names: names.into(),
                lineup,
            })
            .await;
    }
    drop((driver, dispatcher));
    let (mut progress, worker) = setup.worker(4).await;
    progress.wait_for(|progress| progress.played >= RESULTS).await.unwrap();
    drop(worker);

    let began = Instant::now();
    let (driver, ladder, _) = setup.driver(Some(RESULTS)).await;
    driver.run(setup.running_games(), pending()).await.unwrap();
    assert_eq!((ladder.view().games, ladder.view().played), (RESULTS, RESULTS));
    RESULTS as f64 / began.elapsed().as_secs_f64()
}

impl BenchLadder {
    fn new(url: &str, name: &str, bot: &str, side: u32) -> Self {
        let folder = tempfile::TempDir::new().unwrap();
        let entrants = NAMES.map(|name| format!("[[entrant]]\nname = '{name}'\nbot = '{bot}'\n"));
        let top = format!("name = '{name}'\nseed = 1\ngames_per_hour = 0");
        let rules = format!("[rules]\nwidth = {side}\nheight = {side}");
        let file = format!("{top}\n{rules}\n{}", entrants.concat());
        fs::write(folder.path().join("ladder.toml"), file).unwrap();
        let store = Store::open(&folder.path().join("snakefest.db")).unwrap();
        Self { folder, url: url.into(), store }
    }

    fn watcher(&self) -> FileWatcher {
        FileWatcher::open(&self.folder.path().join("ladder.toml")).unwrap()
    }

    fn running_games(&self) -> RunningGames {
        RunningGames::new(Clock::Precise, &mut Default::default())
    }

    async fn broker(&self) -> Broker {
        Broker::connect(&self.url, &self.watcher().file().name).await.unwrap()
    }

    async fn driver(&self, games: Option<u64>) -> (Driver, Ladder, Arc<Dispatcher>) {
        let registry = EntrantRegistry::new("", TokenKey::random());
        let options = Options { games, cpu: CpuBudget::new(1) };
        let opened = Driver::open(self.watcher(), self.store.clone(), registry, options).await;
        let (mut driver, ladder) = opened.unwrap();
        let dispatcher = driver.use_workers(self.broker().await);
        (driver, ladder, dispatcher)
    }

    /// It works until the guard is dropped.
    async fn worker(&self, jobs: usize) -> (watch::Receiver<WorkerProgress>, DropGuard) {
        let worker = Worker::new(self.broker().await, "bench".into(), jobs, |_| {});
        tokio::spawn(worker.clone().run(self.watcher()));
        (worker.progress.subscribe(), worker.stop.clone().drop_guard())
    }
}
