use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use super::{Folder, LONG_TICK, in_repository, program, standing};

const PYTHON: &str = if cfg!(windows) { "py" } else { "python3" };
const STARTER: &str = "starters/python/bot.py";

/// The library's example is compiled, linted and tested with the workspace, and the starter is not.
#[test]
fn the_rust_starter_is_the_librarys_example() {
    let read = |path| fs::read_to_string(in_repository(path)).unwrap();
    assert_eq!(read("starters/rust/src/main.rs"), read("snake-client/examples/starter.rs"));
}

#[test]
#[ignore = "needs Python"]
fn the_python_starter_qualifies_and_beats_the_random_bot() {
    let (folder, bot) = (Folder::new(), program("starter", PYTHON, &in_repository(STARTER), ""));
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
    let folder = Folder::new();
    folder.results("--bot greedy --games 1 --max-ticks 6 --replays .");
    let game = folder.run("replay 1.replay --json").out.replace("\"you\":null", "\"you\":1");
    let (playing, ending) =
        game.split_at(game.find(r#"{"type":"snapshot","game":1,"tick":6"#).unwrap());

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = Command::new(PYTHON);
    command.arg(in_repository(STARTER)).arg(listener.local_addr().unwrap().to_string());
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
