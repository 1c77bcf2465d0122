//! Bots that are child processes, and the ways in which they can misbehave.

use std::{
    io::Read,
    net::{TcpListener, TcpStream},
    process::Stdio,
    time::Duration,
};

use serde_json::{Value, json};
use snake_server::bots::{Bot, BotLog, BotSpec};

use super::{Folder, LONG_TICK, RunOutput, mock, mock_path, standing, without_timing};
use crate::program::eventually;

/// A snake that goes straight on dies within six ticks.
const SHORT: &str = "--width 9 --height 9 --max-ticks 12 --seed 1 --jobs 1";

fn duel(folder: &Folder, faults: &str, flags: &str) -> Value {
    folder.results(&format!("--bot {} --bot greedy --logs logs {SHORT} {flags}", mock(faults)))
}

/// Asserts that the mock bot gets the very results that it would with no process in between.
#[track_caller]
fn assert_same_as_built_in(folder: &Folder, faults: &str) -> Value {
    let built_in = folder.results(&format!("--bot mock=pathfinder --bot greedy {SHORT} --games 4"));
    let results = duel(folder, faults, &format!("--games 4 {LONG_TICK}"));
    assert_eq!(without_timing(results.clone()), without_timing(built_in));
    results
}

fn launches(folder: &Folder) -> usize {
    folder.read("logs/mock.log").matches("[start-up] launched").count()
}

#[test]
fn a_process_is_kept_and_its_output_is_marked_by_game_and_tick() {
    let folder = Folder::new();
    assert_same_as_built_in(&folder, "--narrate");
    assert_eq!(launches(&folder), 1);
    let log = folder.read("logs/mock.log");
    assert!(log.contains("[game 4 tick 1] "), "{log}");
    for line in log.lines().skip(1) {
        let (mark, text) = line[1..].split_once("] ").unwrap();
        assert_eq!(mark, text);
    }
}

#[test]
fn stray_prints_are_logged_and_cost_nothing() {
    let folder = Folder::new();
    assert_same_as_built_in(&folder, "--chatter");
    let log = folder.read("logs/mock.log");
    for stray in ["plain", "42", r#"{"turn": 1}"#, "\u{FFFD}[2Jescape", "longlong", "no line end"] {
        assert!(log.contains(&format!("[game 2 tick 1] {stray}")), "{stray}");
    }
    assert!(log.ends_with("goodbye, with no line end\n") && !log.contains("refused"));
}

#[test]
fn a_bot_never_blocks_on_standard_error() {
    assert_same_as_built_in(&Folder::new(), "--shout-kib 128");
}

#[test]
fn a_flood_on_both_streams_does_not_drown_the_answers() {
    let folder = Folder::new();
    let results = duel(&folder, "--flood", &format!("--games 1 {LONG_TICK}"));
    assert_eq!(standing(&results, "mock")["late"], 0);
    assert!(folder.join("logs/mock.log").metadata().unwrap().len() <= 33 << 20);
}

#[test]
fn a_bot_that_exits_between_games_is_started_again() {
    let folder = Folder::new();
    assert_same_as_built_in(&folder, "--one-game");
    assert_eq!(launches(&folder), 4);
    let line = format!("match --bot {} {SHORT} --games 3 {LONG_TICK}", mock("--one-game"));
    folder
        .run(&line)
        .assert_output(0, &["mock was started again 2 times", "it exited with status 0"]);
}

#[test]
fn a_crash_is_not_waited_for_and_the_report_has_its_last_words() {
    let folder = Folder::new();
    let results = duel(&folder, "--crash-at 1", "--games 2 --tick-ms 0 --replays games");
    let crashed = standing(&results, "mock");
    assert_eq!((&crashed["faults"], launches(&folder)), (&json!(2), 2));
    assert_eq!(crashed["first_fault"]["fault"], "exited with status 3 at tick 1");
    assert_eq!(standing(&results, "greedy")["late"], 0);
    folder
        .run("replay games/2.replay")
        .assert_output(0, &["mock had trouble: exited with status 3"]);
    let output =
        folder.run(&format!("match --bot {} {SHORT} --games 1 {LONG_TICK}", mock("--crash-at 1")));
    output.assert_output(
        0,
        &["status 3 at tick 1", "| [game 1 tick 1] last words, with no line end"],
    );
}

#[test]
fn a_hung_bot_goes_straight_on_and_is_replaced() {
    let folder = Folder::new();
    let line = format!("match --bot {} {SHORT} --games 2 --logs logs", mock("--hang-at 0"));
    let output = folder.run(&format!("{line} --tick-ms 100"));
    output.assert_output(0, &["trouble in 2 games", "never answered: does it flush its output"]);
    assert_eq!(launches(&folder), 2);
}

#[test]
fn a_late_answer_is_dropped_and_not_taken_for_the_next() {
    let folder = Folder::new();
    let flags = "--games 1 --replays . --apples 0 --max-ticks 4 --tick-ms 1500";
    let results = folder.results(&format!("--bot {} {flags}", mock("--always left --late-at 1")));
    let row = standing(&results, "mock");
    assert_eq!((&row["late"], &row["faults"]), (&json!(1), &json!(0)));
    let heading = |line: &str| {
        let message: Value = serde_json::from_str(line).unwrap();
        message["snakes"][0]["heading"].as_str().map(String::from)
    };
    let directions: Vec<_> =
        folder.run("replay 1.replay --json").out.lines().flat_map(heading).collect();
    let turned: Vec<_> = directions.windows(2).map(|pair| pair[0] != pair[1]).collect();
    assert_eq!(turned, [true, false, true, true]);
}

#[test]
fn a_bot_that_answers_ever_later_is_told_that_it_fell_behind() {
    // The answer to tick 0 comes at about tick 10, of the 60 that it takes to reach a wall.
    let flags = "--games 1 --width 256 --height 256 --max-ticks 60 --tick-ms 30";
    let output = Folder::new().run(&format!("match --bot {} {flags}", mock("--think-ms 300")));
    output.assert_output(0, &["ticks behind: it must think faster"]);
}

#[test]
fn start_up_does_not_count_against_the_first_move() {
    let results = duel(&Folder::new(), "--start-ms 1600", "--games 1 --tick-ms 1500");
    assert_eq!(standing(&results, "mock")["late"], 0);
}

#[test]
fn a_turn_that_is_refused_is_explained_in_the_report() {
    for (faults, reason) in [("--always up", "unknown turn \"up\""), ("--press", "game and tick")] {
        let line = format!("match --bot {} {SHORT} --games 1 --tick-ms 200", mock(faults));
        Folder::new().run(&line).assert_output(0, &["its messages were refused", reason]);
    }
}

#[test]
fn a_command_that_cannot_start_is_named_before_any_game() {
    let folder = Folder::new();
    let with = |bot: &str| folder.run(&format!("match --bot greedy --bot {bot} --replays games"));
    with("'cmd:no-such-bot --fast'").assert_error(1, "(cmd:no-such-bot --fast) cannot start");
    std::fs::write(folder.join("mine.py"), "").unwrap();
    with("cmd:mine.py").assert_error(1, "give a script after its interpreter");
    let misspelt = with(&mock("--no-such-flag"));
    misspelt.assert_error(1, "exited with status 2 before it was ready");
    misspelt.assert_error(1, "unexpected argument '--no-such-flag'");
    assert_eq!(folder.join("games").read_dir().unwrap().count(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_bot_that_says_nothing_gets_ten_seconds_and_a_hint() {
    let words = vec![mock_path().to_str().unwrap().into(), "--idle".into()];
    let mut bot =
        Bot::new("mute", BotSpec::Command { words, folder: ".".into() }, BotLog::default());
    let began = tokio::time::Instant::now();
    let error = bot.prepare().await.unwrap_err().0;
    assert_eq!(began.elapsed().as_secs(), 10);
    assert!(error.contains("sent no hello in 10 s: does it flush its output"), "{error}");
}

/// Runs `line` with a bot that starts a child and ignores the end of its input, does `meanwhile`
/// to the server's process id, and asserts that both are gone afterwards.
fn leaves_nothing_running(line: &str, faults: &str, meanwhile: impl FnOnce(u32)) -> RunOutput {
    let (folder, listener) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let bot = mock(&format!("{faults} --linger --lifeline {}", listener.local_addr().unwrap()));
    let mut command = folder.command(&line.replace("BOT", &bot));
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lifelines: Vec<TcpStream> = listener.incoming().take(2).map(Result::unwrap).collect();
    meanwhile(server.id());
    eventually(|| server.try_wait().unwrap());
    let output = server.wait_with_output().unwrap().into();
    for mut lifeline in lifelines {
        lifeline.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        let ended = lifeline.read(&mut [0]);
        let reset = |error: &std::io::Error| error.kind() == std::io::ErrorKind::ConnectionReset;
        assert!(ended.as_ref().map_or_else(reset, |&read| read == 0), "it lives on: {ended:?}");
    }
    output
}

#[test]
fn the_whole_process_group_ends_with_the_match() {
    let line = format!("match --bot BOT {SHORT} --games 1 {LONG_TICK}");
    leaves_nothing_running(&line, "", drop).assert_output(0, &["1 game"]);
    leaves_nothing_running(&line, "--crash-at 1", drop).assert_output(0, &["exited with status 3"]);
}

#[cfg(unix)]
#[test]
fn the_whole_process_group_ends_on_a_signal_too() {
    use crate::program::{is_under_nohup, send_signal};

    let send = |signal: &'static str| move |server| send_signal(signal, server);
    let line = "match --bot BOT --jobs 1 --tick-ms 0";
    leaves_nothing_running(line, "--hang-at 1", send("INT"))
        .assert_output(1, &["Stopped after 0 games"]);
    if !is_under_nohup() {
        leaves_nothing_running(line, "--hang-at 1", send("HUP"))
            .assert_output(1, &["Stopped after"]);
    }
    let line = format!("check BOT {LONG_TICK}");
    assert_eq!(leaves_nothing_running(&line, "--hang-at 1", send("TERM")).status, Some(1));
}
