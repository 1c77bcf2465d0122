//! `snake-server fest`, run as a host runs it.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::Value;

use super::harness::{entrant, file};
use crate::program::{Folder, RunOutput, in_repository, mock};

/// A folder with the examples in it.
fn examples() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.join("examples")).unwrap();
    for name in ["fest.toml", "class.toml", "class.csv", "tests.txt"] {
        let name = format!("examples/{name}");
        fs::copy(in_repository(&name), folder.join(&name)).unwrap();
    }
    folder
}

fn folder_with(file: &str) -> Folder {
    let folder = Folder::new();
    fs::write(folder.join("fest.toml"), file).unwrap();
    folder
}

fn wrote_nothing(folder: &Folder) -> bool {
    folder.path().read_dir().unwrap().count() == 1
}

#[test]
fn the_example_runs_as_it_is_and_a_second_run_only_repeats_its_table() {
    let folder = examples();
    let line = "fest examples/fest.toml --auto --json --port 0";
    let first = folder.run(line);
    let second = folder.run(line);
    assert_eq!((first.status, &first.out), (Some(0), &second.out), "{}", first.err);
    let report: Value = serde_json::from_str(&first.out).unwrap();
    let standings = report["standings"].as_array().unwrap();
    assert_eq!((standings.len(), &standings[0]["rank"]), (7, &1.into()));
    assert_eq!(standings[0]["name"], report["champions"]["automated"]);
    assert!(
        ["games", "wins", "mean_score"].iter().all(|key| standings[0][key].as_f64() > Some(0.0))
    );
    let reports = |err: &str| err.lines().filter(|line| line.contains("game #")).count();
    assert_eq!((report["games"].clone(), reports(&second.err)), (reports(&first.err).into(), 0));

    let changed = folder.read("examples/fest.toml").replace("games = 3", "games = 4");
    fs::write(folder.join("examples/fest.toml"), changed).unwrap();
    folder.run(line).assert_error(2, "games was 3 and is now 4");
}

#[test]
fn an_export_names_the_members_of_each_team() {
    let folder = folder_with(&file("roster = 'class.csv'\ngames = 1", 1, "bot = 'random'"));
    fs::write(folder.join("class.csv"), "name,team,bot\nZoë,Vipers,greedy\nBo,Vipers,").unwrap();
    folder.run("fest fest.toml --auto --port 0").assert_output(0, &["Vipers"]);
    folder.run("export standings --format csv").assert_output(0, &["Vipers", "Zoë", "Bo"]);
}

#[test]
fn a_fest_outlives_a_log_that_cannot_be_written() {
    let ran = examples().run_with_closed_stderr("fest examples/fest.toml --auto --port 0");
    ran.assert_output(0, &["Example Snake Fest"]);
}

#[test]
fn a_plan_and_a_rehearsal_store_nothing() {
    let folder = examples();
    let plan = [
        "human division: knockout, 9 entrants",
        "3 rounds, 6 heats, 18 games",
        "1 min 20 s a game",
    ];
    folder.run("fest examples/class.toml --plan").assert_output(0, &plan);
    let rehearsal = folder.run("fest examples/class.toml --rehearse");
    rehearsal.assert_output(0, &["the human division", "the automated division", "Vipers"]);
    assert!(rehearsal.err.contains("Champion") && rehearsal.err.contains("would take"));
    assert!(wrote_nothing(&folder));
}

#[test]
fn a_bad_file_is_refused_before_anything_is_written() {
    for (file, message) in [
        (
            file("formta = 'swiss'", 2, ""),
            "fest.toml:3: unknown key \"formta\": did you mean \"format\"?",
        ),
        (file("", 2, "bot = 'pathfnder'"), "fest.toml:12: unknown bot"),
        (file("", 2, "") + &entrant("ADA", ""), "fest.toml:17: duplicate name"),
        (file("tests = 'lost.txt'", 2, ""), "lost.txt"),
    ] {
        let folder = folder_with(&file);
        folder.run("fest fest.toml --auto --port 0").assert_error(2, message);
        assert!(wrote_nothing(&folder));
    }
}

#[test]
fn bots_that_crash_or_cannot_start_are_named_and_hold_nothing_up() {
    let mock = |flags| format!("bot = '{}'", mock(flags));
    let bots = [
        ("Sound", mock("")),
        ("Crash", mock("--crash-at 2")),
        ("Typo", "bot = 'cmd:no-such-program'".into()),
    ];
    let bots = bots.map(|(name, bot)| entrant(name, &bot)).concat();
    let ran = folder_with(&(file("tick_ms = 20000", 0, "") + &bots))
        .run("fest fest.toml --auto --port 0");
    ran.assert_output(0, &["1  Sound"]);
    for phrase in ["warning: the bot Typo", "Crash exited with status 3", "Typo cannot start"] {
        assert!(ran.err.contains(phrase), "{}", ran.err);
    }
}

#[test]
fn the_host_runs_it_from_the_terminal_and_a_second_server_is_refused() {
    let folder =
        folder_with(&file("games = 1\ncountdown = 0\nmin_tick_ms = 0", 2, "bot = 'random'"));
    let mut command = folder.command("fest fest.toml --port 0 --json");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut server = command.spawn().unwrap();
    let mut keys = server.stdin.take().unwrap();
    let mut screen = BufReader::new(server.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut see = |phrase| screen.any(|line| line.contains(phrase));
    let mut all_seen = see("Type `start`");
    let second = folder.run("fest fest.toml --port 0");
    for (typed, phrase) in
        [("strat", "did you mean `start`?"), ("start", "Champion:"), ("quit", "")]
    {
        all_seen &= writeln!(keys, "{typed}").is_ok() && see(phrase);
    }
    let ran = RunOutput::from(server.wait_with_output().unwrap());
    ran.assert_output(0, &["\"over\": true"]);
    second.assert_error(1, "another server is using");
    assert!(all_seen);
}
