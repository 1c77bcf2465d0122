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
    ladder::{
        Director, Edits, Job, Ladder, Options,
        records::Lineup,
        workers::{Broker, Dispatch, Tally, Worker},
    },
    lobby::{Arena, Settings},
    store::Store,
};
use snake_shared::Seed;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
    sync::watch,
};
use tokio_util::sync::{CancellationToken, DropGuard};

const NAMES: [&str; 4] = ["A", "B", "C", "D"];
/// How long each number of workers plays, in each round.
const SPELL: Duration = Duration::from_secs(8);
const ROUNDS: u32 = 2;
const RESULTS: u64 = 5000;

/// A ladder of four like bots, in a folder of its own.
struct Site {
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
            let site = Site::new(&url, &format!("{workers} in round {round}"), "pathfinder", 40);
            *rate += games_a_second(site, workers).await / f64::from(ROUNDS);
        }
    }
    let [one, two] = rates;
    assert!(one <= 10.0, "the games must take 100 ms or more");
    println!("Games of {:.0} ms that keep a core busy, on workers of one job each", 1000.0 / one);
    println!("  one worker: {one:.2} a second; two: {two:.2}; ratio {:.2}", two / one);
    let intake = results_a_second(Site::new(&url, "Intake", "greedy", 30)).await;
    println!("Results verified, stored and rated: {intake:.0} a second");
}

async fn games_a_second(site: Site, workers: usize) -> f64 {
    let mut crew = Vec::new();
    for _ in 0..workers {
        crew.push(site.worker(1).await);
    }
    let (director, ladder, _) = site.director(None).await;
    let running = tokio::spawn(director.run(site.arena(), pending()));
    let mut views = ladder.watch();
    views.wait_for(|view| view.workers.as_ref().unwrap().len() == workers).await.unwrap();
    let warm = ladder.view().games + 2;
    let before = views.wait_for(|view| view.games >= warm).await.unwrap().games;
    let began = Instant::now();
    let after = views.wait_for(|_| began.elapsed() >= SPELL).await.unwrap().games;
    running.abort();
    (after - before) as f64 / began.elapsed().as_secs_f64()
}

/// Has the results pile up while the ladder is down, and times a ladder that then starts.
async fn results_a_second(site: Site) -> f64 {
    let (director, _, dispatch) = site.director(None).await;
    let file = site.edits().file().clone();
    for _ in 0..RESULTS {
        let game = site.store.next_game_id().await.unwrap();
        let (names, lineup) =
            (NAMES.map(String::from), Lineup { season: 1, players: vec![0, 1, 2, 3] });
        let (seed, rules, tick_ms) = (Seed(game.0), file.rules, file.tick_ms);
        dispatch.enqueue(Job { game, seed, rules, tick_ms, names: names.into(), lineup }).await;
    }
    drop((director, dispatch));
    let (mut tally, worker) = site.worker(4).await;
    tally.wait_for(|tally| tally.played >= RESULTS).await.unwrap();
    drop(worker);

    let began = Instant::now();
    let (director, ladder, _) = site.director(Some(RESULTS)).await;
    director.run(site.arena(), pending()).await.unwrap();
    assert_eq!((ladder.view().games, ladder.view().played), (RESULTS, RESULTS));
    RESULTS as f64 / began.elapsed().as_secs_f64()
}

impl Site {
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

    fn edits(&self) -> Edits {
        Edits::open(&self.folder.path().join("ladder.toml")).unwrap()
    }

    fn arena(&self) -> Arc<Arena> {
        Arena::open(Settings::default(), Store::in_memory().unwrap())
    }

    async fn broker(&self) -> Broker {
        Broker::connect(&self.url, &self.edits().file().name).await.unwrap()
    }

    async fn director(&self, games: Option<u64>) -> (Director, Ladder, Arc<Dispatch>) {
        let (registry, options) =
            (EntrantRegistry::new("", TokenKey::random()), Options { games, cores: 1 });
        let opened = Director::open(self.edits(), self.store.clone(), registry, options).await;
        let ((mut director, ladder), broker) = (opened.unwrap(), self.broker().await);
        let dispatch =
            Arc::new(Dispatch::start(broker, self.edits().file(), director.credentials()));
        director.employ(dispatch.clone());
        (director, ladder, dispatch)
    }

    /// It works until the guard is dropped.
    async fn worker(&self, jobs: usize) -> (watch::Receiver<Tally>, DropGuard) {
        let ((tally, watched), stop) = (watch::channel(Tally::default()), CancellationToken::new());
        let (broker, arena) = (self.broker().await, self.arena());
        let worker = Worker { broker, arena, name: "bench".into(), jobs, tally, say: |_| {} };
        tokio::spawn(worker.run(self.edits(), stop.clone()));
        (watched, stop.drop_guard())
    }
}
