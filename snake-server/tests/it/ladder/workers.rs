//! A ladder and its workers as processes, each test with a real broker of its own.

use std::{
    fs,
    net::TcpListener,
    process::Command,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{check_stored_games, file, mock};
use crate::{
    kill_times::lifetimes,
    program::{Folder, Running, TIMEOUT, eventually, in_repository, mock_path},
};

const TOP: &str = "games_per_hour = 0\ntick_ms = 60000";

struct Cluster {
    folder: Folder,
    broker: Option<Running>,
    disk: TempDir,
    /// -1, for any, until the broker has chosen.
    port: String,
}

impl Cluster {
    fn new(entrants: &[(&str, &str)]) -> Self {
        let (folder, disk) = (Folder::new(), TempDir::new().unwrap());
        folder.write("ladder.toml", &file(TOP, entrants));
        let mut cluster = Self { folder, broker: None, disk, port: "-1".into() };
        cluster.start_broker(&["-js"]);
        cluster
    }

    /// Two mock bots. Ada notes each of her starts, and her first process has these flags.
    fn with_a_first_start(flags: &str) -> Self {
        let cluster = Self::new(&[("Ada", "cmd:sh ada.sh"), ("Bob", &mock(""))]);
        let script = format!(
            "[ -e starts ] || flags='{flags}'\necho >> starts\nexec '{}' $flags\n",
            mock_path().display()
        );
        cluster.folder.write("ada.sh", &script);
        cluster
    }

    fn starts(&self) -> usize {
        fs::read(self.folder.path().join("starts")).map_or(0, |lines| lines.len())
    }

    /// Kills the last one, if there is one.
    fn start_broker(&mut self, flags: &[&str]) {
        self.broker = None;
        let mut command = Command::new("nats-server");
        command.args(["-a", "127.0.0.1", "-p", &self.port, "-sd"]).arg(self.disk.path());
        let broker = Running::start(command.args(flags));
        self.port = broker.after("client connections on 127.0.0.1:");
        broker.after("Server is ready");
        self.broker = Some(broker);
    }

    fn ladder(&self, flags: &str) -> Running {
        let port = &self.port;
        self.folder.start(&format!("ladder ladder.toml --port 0 --nats 127.0.0.1:{port} {flags}"))
    }

    fn worker(&self, file: &str) -> Running {
        let port = &self.port;
        self.folder
            .start(&format!("worker {file} --nats nats://127.0.0.1:{port} --jobs 1 --name w"))
    }

    fn ids(&self) -> Vec<u64> {
        let games = check_stored_games(&self.folder).into_iter();
        let mut ids: Vec<_> = games.map(|game| game["game"].as_u64().unwrap()).collect();
        ids.sort();
        ids
    }
}

fn succeeds(mut ladder: Running) {
    assert!(eventually(|| ladder.process.try_wait().unwrap()).success());
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_whose_file_differs_plays_nothing_until_it_is_the_same() {
    let bots = [("Ada", "greedy"), ("Bob", "random")];
    let cluster = Cluster::new(&bots);
    cluster.folder.write("copy.toml", &file(TOP, &[bots[0], ("Bob", "greedy")]));
    let ladder = cluster.ladder("--games 10");
    ladder.after("no worker is taking games");
    let worker = cluster.worker("copy.toml");
    assert!(worker.after("refuses games").contains("the entrant Bob"));
    assert!(ladder.after("Worker w takes no games").contains("the entrant Bob"));
    assert_eq!(cluster.folder.games().len(), 0);
    cluster.folder.write("copy.toml", &file(TOP, &bots));
    succeeds(ladder);
    assert!(cluster.ids().into_iter().eq(1..=10));
}

#[test]
#[ignore = "needs nats-server"]
fn a_killed_workers_game_is_played_elsewhere_within_twenty_seconds() {
    let cluster = Cluster::with_a_first_start("--think-ms 3000");
    let (ladder, doomed) = (cluster.ladder("--games 1"), cluster.worker("ladder.toml"));
    eventually(|| (cluster.starts() == 1).then_some(()));
    let (_other, killed_at) = (cluster.worker("ladder.toml"), Instant::now());
    doomed.kill();
    eventually(|| (cluster.starts() == 2).then_some(()));
    assert!(killed_at.elapsed() < Duration::from_secs(20));
    succeeds(ladder);
    assert_eq!(cluster.ids(), [1]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_game_that_outlasts_the_brokers_ack_wait_is_handed_out_once() {
    let cluster = Cluster::with_a_first_start("--think-ms 650");
    let _workers = [cluster.worker("ladder.toml"), cluster.worker("ladder.toml")];
    succeeds(cluster.ladder("--games 1"));
    assert_eq!(
        (cluster.starts(), &check_stored_games(&cluster.folder)[0]["ticks"]),
        (1, &20.into())
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_game_that_a_killed_ladder_gave_out_is_recorded_once_by_the_next() {
    let cluster = Cluster::with_a_first_start("--think-ms 30");
    let (first, _worker) = (cluster.ladder(""), cluster.worker("ladder.toml"));
    eventually(|| (cluster.starts() == 1).then_some(()));
    first.kill();
    let mut exported = Vec::new();
    for lifetime in lifetimes(2, Duration::from_millis(300)) {
        let ladder = cluster.ladder("");
        ladder.after("Worker w plays");
        std::thread::sleep(lifetime);
        ladder.kill();
        let games = cluster.folder.games();
        assert!(games.starts_with(&exported));
        exported = games;
    }
    let last = cluster.ladder("");
    eventually(|| cluster.folder.games().iter().any(|game| game["game"] == 1).then_some(()));
    last.kill();
    assert_eq!(cluster.ids()[0], 1);
}

#[test]
#[ignore = "needs nats-server"]
fn a_broker_that_restarts_even_without_its_disk_loses_and_doubles_no_game() {
    let mut cluster = Cluster::new(&[("Ada", &mock("--think-ms 5")), ("Bob", "greedy")]);
    let _workers = [cluster.worker("ladder.toml"), cluster.worker("ladder.toml")];
    let ladder = cluster.ladder("--games 30");
    ladder.after("Ctrl-C");
    for keeps_its_disk in [true, false] {
        let before = cluster.folder.games().len();
        eventually(|| (cluster.folder.games().len() > before).then_some(()));
        cluster.broker = None;
        ladder.after("Broker: it cannot be reached");
        if !keeps_its_disk {
            cluster.disk = TempDir::new().unwrap();
        }
        cluster.start_broker(&["-js"]);
    }
    succeeds(ladder);
    assert!(cluster.ids().into_iter().eq(1..=30));
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_that_keeps_failing_is_set_aside_and_the_other_bots_play_on() {
    let cluster = Cluster::new(&[("Ada", "greedy"), ("Bob", "random"), ("Gone", "cmd:./missing")]);
    let (ladder, worker) = (cluster.ladder("--games 1"), cluster.worker("ladder.toml"));
    (0..4).for_each(|_| _ = worker.after("Game 1 is not played"));
    assert!(ladder.after("Game 1 (").ends_with("is set aside: Gone could not start"));
    ladder.after("on the worker w");
    succeeds(ladder);
    assert_eq!(cluster.ids(), [2]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_broker_that_cannot_be_used_is_explained_and_no_password_is_shown() {
    let mut cluster = Cluster::new(&[("Ada", "greedy"), ("Bob", "random")]);
    let port = cluster.port.clone();
    let worker =
        |password| format!("worker ladder.toml --nats nats://ada:{password}@127.0.0.1:{port}");
    cluster.start_broker(&[]);
    assert!(cluster.folder.failure(&worker("x"), 2).contains("nats-server -js"));
    cluster.start_broker(&["-js", "--user", "ada", "--pass", "p@ss"]);
    let error = cluster.folder.failure(&worker("wrong"), 1);
    assert!(error.contains("NATS_PASSWORD") && !error.contains("wrong"), "{error}");
    cluster.folder.start(&worker("p%40ss")).after("Waiting for a ladder called \"Test\"");
    cluster.broker = None;
    assert!(cluster.folder.failure(&worker("x"), 1).contains(&format!("127.0.0.1:{port}")));
}

#[test]
#[ignore = "needs nats-server"]
fn a_restored_ladder_does_not_wait_out_the_brokers_duplicate_window() {
    let cluster = Cluster::new(&[("Ada", "greedy"), ("Bob", "random")]);
    let _worker = cluster.worker("ladder.toml");
    succeeds(cluster.ladder("--games 0"));
    cluster.folder.text("backup restored.db");
    succeeds(cluster.ladder("--games 3"));
    let restored = cluster.ladder("--games 3 --db restored.db");
    // The window lasts two minutes.
    assert_eq!(restored.try_after("never printed", Duration::from_secs(60)), None);
    let games = cluster.folder.json("export games --format json --db restored.db");
    assert_eq!(games.as_array().unwrap().len(), 3);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_lacks_a_bots_script_does_not_get_the_bot_benched() {
    let cluster = Cluster::with_a_first_start("");
    fs::create_dir(cluster.folder.join("elsewhere")).unwrap();
    let copy = |name: &str| {
        fs::copy(cluster.folder.join(name), cluster.folder.join("elsewhere").join(name)).unwrap()
    };
    copy("ladder.toml");
    let (ladder, _worker) = (cluster.ladder("--games 2"), cluster.worker("elsewhere/ladder.toml"));
    assert!(ladder.after("is set aside: ").starts_with("Ada could not start on w, and is not"));
    copy("ada.sh");
    succeeds(ladder);
    assert_eq!(cluster.ids().len(), 2);
}

/// The permissions that docs/reference/workers.md gives, and an account that requires sizes.
fn strict_account(cluster: &mut Cluster, change: impl Fn(&str) -> String) {
    let page = fs::read_to_string(in_repository("docs/reference/workers.md")).unwrap();
    let permissions = page.split_once("```conf\n").unwrap().1.split_once("```").unwrap().0;
    let config = format!(
        "accounts {{ SCHOOL {{\njetstream {{ max_file: 20M, max_bytes_required: true, max_ack_pending: 100 }}\n\
         users: [{{ user: ada, password: x\n{} }}] }} }}\nno_auth_user: ada",
        change(permissions)
    );
    cluster.folder.write("nats.conf", &config);
    let path = cluster.folder.join("nats.conf");
    cluster.start_broker(&["-js", "-c", path.to_str().unwrap()]);
}

#[test]
#[ignore = "needs nats-server"]
fn the_documented_permissions_are_enough_in_an_account_that_requires_sizes() {
    let mut cluster = Cluster::new(&[("Ada", "greedy"), ("Bob", "random")]);
    strict_account(&mut cluster, str::to_owned);
    let (ladder, worker) = (cluster.ladder("--games 3"), cluster.worker("ladder.toml"));
    assert_eq!(ladder.try_after("refused", TIMEOUT), None);
    succeeds(ladder);
    assert_eq!(worker.try_after("refused", Duration::ZERO), None);
    assert_eq!(cluster.ids(), [1, 2, 3]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_subject_that_the_broker_forbids_is_named() {
    let mut cluster = Cluster::new(&[("Ada", "greedy"), ("Bob", "random")]);
    strict_account(&mut cluster, |permissions| permissions.replace("$JS.API", "other"));
    let (ladder, worker) = (cluster.ladder("--games 1"), cluster.worker("ladder.toml"));
    assert!(ladder.after("it refused: Permissions Violation").contains("$JS.API."));
    assert!(worker.after("refused: Permissions Violation").contains("$JS.API."));
}

/// The server that leads the stream of jobs, once every stream and consumer is up to date on two others.
fn leader_of_replicated_jobs(port: &str) -> Option<usize> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let client = async_nats::connect(format!("127.0.0.1:{port}")).await.ok()?;
        let jetstream = async_nats::jetstream::new(client);
        let list = async |subject: String| {
            jetstream.request::<_, _, Value>(subject, &json!({})).await.ok()
        };
        let is_replicated = |info: &Value| {
            let others = info["cluster"]["replicas"].as_array().into_iter().flatten();
            others.filter(|other| other["current"] == true).count() == 2
        };
        let mut leader = None;
        for stream in list("STREAM.LIST".into()).await?["streams"].as_array()? {
            let name = stream["config"]["name"].as_str()?;
            let consumers = list(format!("CONSUMER.LIST.{name}")).await?;
            (is_replicated(stream) && is_replicated(&consumers["consumers"][0])).then_some(())?;
            if name.ends_with("jobs") {
                leader = stream["cluster"]["leader"].as_str()?.strip_prefix('n')?.parse().ok();
            }
        }
        leader
    })
}

#[test]
#[ignore = "needs nats-server"]
fn a_cluster_of_three_plays_on_when_the_server_that_leads_the_queue_stops() {
    let folder = Folder::new();
    folder.write(
        "ladder.toml",
        &file("games_per_hour = 7200", &[("Ada", "greedy"), ("Bob", "random")]),
    );
    let reserved = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let routes = reserved.each_ref().map(|it| format!("nats://{}", it.local_addr().unwrap()));
    let (mut servers, mut ports) = (Vec::new(), Vec::new());
    for (index, listener) in reserved.into_iter().enumerate() {
        let mut command = Command::new("nats-server");
        command.args(["-js", "-a", "127.0.0.1", "-p", "-1", "-n", &format!("n{index}"), "-sd"]);
        command.arg(folder.join(&index.to_string())).args(["--cluster_name", "test"]);
        command.args(["--cluster", &routes[index], "--routes", &routes.join(",")]);
        drop(listener);
        let server = Running::start(&mut command);
        ports.push(server.after("client connections on 127.0.0.1:"));
        servers.push(server);
    }
    let urls = ports.iter().map(|port| format!("127.0.0.1:{port}")).collect::<Vec<_>>().join(",");
    let ladder = folder.start(&format!("ladder ladder.toml --port 0 --nats {urls}"));
    let _worker = folder.start(&format!("worker ladder.toml --nats {urls} --jobs 1"));
    ladder.after("Ctrl-C");
    eventually(|| (!folder.games().is_empty()).then_some(()));

    servers.remove(eventually(|| leader_of_replicated_jobs(&ports[0]))).kill();
    // More than can have been under way when it stopped.
    let wanted = folder.games().len() + 6;
    eventually(|| (folder.games().len() >= wanted).then_some(()));
    ladder.kill();
    assert!(check_stored_games(&folder).len() >= wanted);
}
