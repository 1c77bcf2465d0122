//! The ladder's figures: `cargo bench -p snake-benches --bench ladder [-- PART] [GAMES]`.
//! PART is `ratings` or `store`. Without it, both are run.

mod ratings;

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, ExitCode, Stdio},
    time::{Duration, Instant},
};

use futures_util::{StreamExt, stream};
use snake_bot::Strategy;
use snake_server::{
    bots::InProcessSeat,
    contest::LadderFile,
    game::{FinishedGame, GameSetup, NamedSeat, Timing},
    ladder::persistence::{Lineup, SeasonState},
    play::{GamePlan, Player, ResultWriter, play_game},
    store::{ContestKind, Store},
};
use snake_shared::{GameId, Rules, Seed};

const BOTS: usize = 32;
/// Games between checkpoints. A start-up has at most one fewer to rate again.
const CHECKPOINT_EVERY: u64 = 5000;
/// The argument that makes this program be `snake-server`, so that a real start-up can be timed.
const AS_SERVER: &str = "ladder";

fn main() -> ExitCode {
    if env::args().nth(1).as_deref() == Some(AS_SERVER) {
        return snake_server::cli::main();
    }
    if !env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let games = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_000_000);
    let is_only = |part: &str| env::args().any(|argument| argument == part);
    if !is_only("store") {
        ratings::print_coverage();
        ratings::print_convergence();
        ratings::print_cost();
    }
    if is_only("ratings") {
        return ExitCode::SUCCESS;
    }
    let folder = tempfile::TempDir::new().unwrap();
    let entrants =
        (0..BOTS).map(|bot| format!("[[entrant]]\nname = 'Bot {bot}'\nbot = 'greedy'\n"));
    let file = format!("name = 'Bench'\n{}", entrants.collect::<String>());
    fs::write(folder.path().join("ladder.toml"), file).unwrap();
    let stored =
        tokio::runtime::Runtime::new().unwrap().block_on(store_games(folder.path(), games));
    start_up(folder.path(), stored);
    ExitCode::SUCCESS
}

/// Stores and rates real games as the driver does, on a real disk. Returns how many.
async fn store_games(folder: &Path, games: u64) -> u64 {
    let file = LadderFile::load(&folder.join("ladder.toml")).unwrap();
    let store = Store::open(&folder.join("snakefest.db")).unwrap();
    let contest = store.ensure_contest(&file.name, ContestKind::Ladder, &()).await.unwrap().id;
    let mut season = store.read(move |db| SeasonState::load(db, contest)).await.unwrap();
    season.decide(&store, &season.players.changes(file.rules, &file.entrants)).await.unwrap();
    let writer = ResultWriter::new(store.clone());
    let samples = samples(file.rules).await;
    let save_one = async |number: u64| {
        let mut finished = samples[number as usize % samples.len()].clone();
        finished.outcome.game = store.next_game_id().await.unwrap();
        let first = Seed(number).derive("players", 0).0;
        let players =
            (0..4).map(|seat| ((first + seat * (1 + first / 32 % 7)) % BOTS as u64) as u32);
        let lineup = Lineup { season: 1, players: players.collect() };
        writer.save(&finished, lineup.meta(contest, finished.outcome.game)).await.unwrap();
    };

    println!("\nStoring and rating games of four snakes, each safe on the disk before it counts");
    let all = games.max(4 * CHECKPOINT_EVERY).next_multiple_of(CHECKPOINT_EVERY);
    for (at_once, until) in [(1, 2000), (2, 6000), (16, 16_000), (256, all)] {
        let (began, before) = (Instant::now(), season.games());
        let meta = stream::iter(before..until).map(&save_one).buffer_unordered(at_once);
        let mut meta = meta.ready_chunks(at_once);
        while meta.next().await.is_some() {
            season.catch_up(&store).await.unwrap();
        }
        assert_eq!(season.games(), until);
        let rate = (until - before) as f64 / began.elapsed().as_secs_f64();
        println!("{at_once:>4} at once: {rate:>6.0} games a second");
    }
    // The worst case for a start-up.
    stream::iter(1..CHECKPOINT_EVERY).for_each_concurrent(256, &save_one).await;
    store.close().await;

    let stored = all + CHECKPOINT_EVERY - 1;
    let each = fs::metadata(folder.join("snakefest.db")).unwrap().len() / stored;
    let replay = samples.iter().map(|game| game.replay.len()).sum::<usize>() / samples.len();
    println!("A game takes {each} bytes of the database, and its replay is {replay} of them");
    stored
}

async fn samples(rules: Rules) -> Vec<FinishedGame> {
    let mut samples = Vec::new();
    for number in 0..32 {
        let bots = [Strategy::Pathfinder, Strategy::Pathfinder, Strategy::Greedy, Strategy::Random];
        let seat = |bot: Strategy| {
            Player::Seat(NamedSeat::new(bot.name(), InProcessSeat::new(bot.player(), true)))
        };
        let (id, seed, players) = (GameId(number), Seed(number), bots.map(seat).into());
        let setup = GameSetup { id, seed, rules, timing: Timing::headless(500) };
        samples.push(play_game(GamePlan::new(setup, players)).await.unwrap());
    }
    samples
}

/// From launching the process until it is open for games.
fn start_up(folder: &Path, stored: u64) {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([AS_SERVER, "ladder.toml", "--port", "0"]).current_dir(folder);
    let began = Instant::now();
    let mut server = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Ctrl-C")), "the ladder did not start");
    let took = began.elapsed().as_secs_f64();
    std::thread::sleep(Duration::from_secs(2));
    let status = fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    server.kill().and_then(|()| server.wait()).unwrap();

    let report = command.args(["--games", "0", "--json"]).output().unwrap().stdout;
    let rated = serde_json::from_slice::<serde_json::Value>(&report).unwrap()["games"].as_u64();
    assert!(rated >= Some(stored), "{rated:?} games are rated");
    let peak = peak.map_or("measured only on Linux", str::trim);
    println!("\nWith {stored} games stored: start-up {took:.2} s, peak memory {peak}");
}
