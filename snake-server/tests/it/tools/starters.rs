use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use super::{Folder, LONG_TICK, in_repository, standing};

pub(super) const PYTHON: &str = if cfg!(windows) { "py" } else { "python3" };

/// The library's example is compiled, linted and tested with the workspace, and the starter is not.
#[test]
fn the_rust_starter_is_the_librarys_example() {
    let read = |path| fs::read_to_string(in_repository(path)).unwrap();
    assert_eq!(read("starters/rust/src/main.rs"), read("snake-client/examples/starter.rs"));
}

/// Runs a compiler in `folder`. It must succeed.
#[track_caller]
pub(super) fn compile(folder: &Folder, line: &str) {
    let output = command(folder, line).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

pub(super) fn command(folder: &Folder, line: &str) -> Command {
    let words = shlex::split(line).unwrap();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(folder.path());
    command
}

/// A folder with the starter that `new` writes, and the command that runs it there.
pub(super) fn built_starter(language: &str) -> (Folder, String) {
    let folder = Folder::new();
    folder.text(&format!("new {language} ."));
    let run = match language {
        "python" => format!("{PYTHON} bot.py"),
        "javascript" => "node bot.js".into(),
        "java" => {
            compile(&folder, "javac Bot.java");
            "java -cp . Bot".into()
        }
        _ => {
            compile(&folder, "cc -std=c11 -o bot bot.c");
            "./bot".into()
        }
    };
    (folder, run)
}

#[test]
#[ignore = "needs Python"]
fn the_python_starter_qualifies_and_beats_the_random_bot() {
    assert_qualifies_and_beats_the_random_bot("python");
}

#[test]
#[ignore = "needs Java"]
fn the_java_starter_qualifies_and_beats_the_random_bot() {
    assert_qualifies_and_beats_the_random_bot("java");
}

#[test]
#[ignore = "needs Node.js"]
fn the_javascript_starter_qualifies_and_beats_the_random_bot() {
    assert_qualifies_and_beats_the_random_bot("javascript");
}

#[test]
#[ignore = "needs a C compiler"]
fn the_c_starter_qualifies_and_beats_the_random_bot() {
    assert_qualifies_and_beats_the_random_bot("c");
}

fn assert_qualifies_and_beats_the_random_bot(language: &str) {
    let (folder, run) = built_starter(language);
    let bot = format!("'starter=cmd:{run}'");
    folder.run(&format!("check {bot} {LONG_TICK}")).assert_output(0, &["qualifies"]);
    folder
        .run(&format!("check {bot} {LONG_TICK} --preset battlesnake"))
        .assert_output(0, &["qualifies"]);
    let flags = format!("--bot {bot} --bot random --games 4 --seed 1 --max-ticks 200 {LONG_TICK}");
    let results = folder.results(&flags);
    let row = standing(&results, "starter");
    assert_eq!([&row["wins"], &row["late"], &row["faults"]], [4, 0, 0]);
}

#[test]
#[ignore = "needs Python"]
fn over_tcp_the_python_starter_answers_only_the_newest_snapshot() {
    assert_answers_only_the_newest_snapshot_over_tcp("python");
}

#[test]
#[ignore = "needs Java"]
fn over_tcp_the_java_starter_answers_only_the_newest_snapshot() {
    assert_answers_only_the_newest_snapshot_over_tcp("java");
}

#[test]
#[ignore = "needs Node.js"]
fn over_tcp_the_javascript_starter_answers_only_the_newest_snapshot() {
    assert_answers_only_the_newest_snapshot_over_tcp("javascript");
}

#[test]
#[cfg(unix)]
#[ignore = "needs a C compiler"]
fn the_c_starter_answers_only_the_newest_snapshot() {
    let (folder, _) = built_starter("c");
    let (playing, _) = six_tick_game(&folder);
    let mut command = Command::new(folder.join("bot"));
    let mut bot = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = bot.stdin.take().unwrap();
    input.write_all(playing.as_bytes()).unwrap();
    let mut lines = BufReader::new(bot.stdout.take().unwrap()).lines().map(Result::unwrap);
    let turn = lines.find(|line| line.contains("turn")).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&turn).unwrap()["tick"], 5);
    drop(input);
    assert!(bot.wait().unwrap().success());
}

/// A game's messages for snake 1: those up to tick 5, and then the last snapshot and the end.
pub(super) fn six_tick_game(folder: &Folder) -> (String, String) {
    folder.results("--bot greedy --games 1 --max-ticks 6 --replays .");
    let mut game = folder.run("replay 1.replay --json").out.replace("\"you\":null", "\"you\":1");
    let ending = game.split_off(game.find(r#"{"type":"snapshot","game":1,"tick":6"#).unwrap());
    (game, ending)
}

fn assert_answers_only_the_newest_snapshot_over_tcp(language: &str) {
    let (folder, run) = built_starter(language);
    let (playing, ending) = six_tick_game(&folder);

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = command(&folder, &run);
    command.arg(listener.local_addr().unwrap().to_string());
    command.args(["--name", "Ada", "--games", "1"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let bot = command.spawn().unwrap();
    let (mut stream, _) = listener.accept().unwrap();
    let mut lines = BufReader::new(stream.try_clone().unwrap()).lines();
    let mut hear = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();

    assert_eq!(hear(), json!({"type": "hello", "protocol": 1, "name": "Ada"}));
    stream.write_all(b"{\"type\":\"welcome\"}\n{\"type\":\"from a later server\"}\n").unwrap();
    assert_eq!(hear(), json!({"type": "ready"}));
    stream.write_all(b"{\"type\":\"end\",\"game\":0,\"results\":[]}\n").unwrap();
    stream.write_all(playing.as_bytes()).unwrap();
    assert_eq!(hear()["tick"], 5);
    stream.write_all(ending.as_bytes()).unwrap();
    let output = bot.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(b"game 1: rank 1"), "{output:?}");
}
