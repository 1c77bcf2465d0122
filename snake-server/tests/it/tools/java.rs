//! Java's `SnakeInterface` against a real server. Probe.java prints what its getters return.

use std::{
    net::{SocketAddr, TcpStream},
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use snake_starters::JAVA_LIBRARY;

use super::{Folder, LONG_TICK, standing, starters::compile};
use crate::program::{RunOutput, Running, request};

const PROBE_NAME: &str = "Zoë \"\\ ]}";

/// A folder with the probe, compiled against the library's files alone.
fn probe_folder() -> Folder {
    let folder = Folder::new();
    JAVA_LIBRARY.iter().for_each(|file| folder.write(file.path, file.text));
    folder.write("Probe.java", include_str!("Probe.java"));
    compile(&folder, "javac -Xlint:all -Werror Probe.java");
    folder
}

/// Plays the probe against `greedy` on standard I/O. Returns its standing and its log.
fn play_match(folder: &Folder, mode: &str, games: u32) -> (Value, String) {
    let results = folder.results(&format!(
        "--bot 'probe=cmd:java -Dmode={mode} -cp . Probe' --bot greedy --games {games} --jobs 1 \
         --seed 1 --logs {mode}-logs {LONG_TICK}"
    ));
    (standing(&results, "probe").clone(), folder.read(&format!("{mode}-logs/probe.log")))
}

/// Starts a server whose ticks wait for every answer. Returns it with its game and web addresses.
fn serve(folder: &Folder, flags: &str) -> (Running, SocketAddr, SocketAddr) {
    let pace = "--pace lockstep --tick-ms 0 --countdown 0 --wait 0 --seed 1";
    let server = folder.start(&format!("serve --port 0 {pace} {flags}"));
    let game = server.after("listening on ").parse().unwrap();
    let web = server.after("http://").trim_end_matches('/').parse().unwrap();
    (server, game, web)
}

fn probe_command(folder: &Folder, mode: &str, arguments: &str) -> Command {
    let mut command = Command::new("java");
    command.args([&format!("-Dmode={mode}"), "-cp", ".", "Probe"]).args(arguments.split(' '));
    command.current_dir(folder.path()).stdin(Stdio::null());
    command
}

fn get(web: SocketAddr, path: &str) -> Value {
    request(TcpStream::connect(web).unwrap(), &format!("GET {path}"), &[], "").json()
}

fn printed_states(log: &str) -> Vec<Value> {
    let states = log.lines().filter_map(|line| line.split_once("state "));
    states.map(|(_, state)| serde_json::from_str(state).unwrap()).collect()
}

/// What the probe must print for snake `id` on a 40 by 30 board.
fn expected_state(snapshot: &Value, id: usize) -> Value {
    let snakes = snapshot["snakes"].as_array().unwrap();
    let own = &snakes[id - 1];
    let playing = own["alive"] == true && snapshot["tick"] != snapshot["ends_at"];
    let direction = own["heading"].as_str().unwrap()[..1].to_uppercase();
    let bodies = Vec::from_iter(snakes.iter().map(|snake| &snake["body"]));
    json!([
        id,
        playing,
        own["score"],
        direction,
        [[40, 30]],
        own["body"],
        bodies,
        snapshot["apples"]
    ])
}

/// The first five turns: `L` is left, `R` is right, and `-` is straight on.
fn first_turns(states: &[Value]) -> String {
    let index = |state: &Value| "NESW".find(state[3].as_str().unwrap()).unwrap();
    let turn = |pair: &[Value]| ['-', 'R', '?', 'L'][(4 + index(&pair[1]) - index(&pair[0])) % 4];
    states.windows(2).take(5).map(turn).collect()
}

#[test]
#[ignore = "needs Java"]
fn over_a_socket_every_getter_matches_the_stored_game_in_game_after_game() {
    let folder = probe_folder();
    let (_server, game, web) = serve(&folder, "--players 3 --apples 300 --max-ticks 60");
    let mut command = probe_command(&folder, "steer", &format!("{game} --games 2 --pit den"));
    let output = RunOutput::from(command.output().unwrap());
    output.assert_output(0, &["game 1: rank", "game 2: rank"]);

    let mut expected = Vec::new();
    for number in 1..=2 {
        let stored = get(web, &format!("/api/games/{number}"));
        let results = stored["results"].as_array().unwrap();
        let seat = results.iter().position(|result| result["name"] == PROBE_NAME).unwrap();
        assert_eq!((&stored["pit"], &results[seat]["late"]), (&json!("den"), &json!(0)));
        assert_ne!(results[seat]["score"], 0, "the probe must eat for getScore to be tested");
        let page = get(web, &format!("/api/games/{number}/snapshots?limit=200"));
        let snapshots = page["snapshots"].as_array().unwrap().iter();
        let states = Vec::from_iter(snapshots.map(|snapshot| expected_state(snapshot, seat + 1)));
        assert_eq!(first_turns(&states), "L-RR-");
        // The server does not wait for a dead snake, so its later snapshots may be skipped.
        expected.extend(states.iter().filter(|state| state[1] == true).cloned());
        assert!(printed_states(&output.err).contains(states.last().unwrap()));
    }
    let mut printed = printed_states(&output.err);
    printed.retain(|state| state[1] == true);
    assert_eq!(printed, expected);
}

#[test]
#[ignore = "needs Java"]
fn a_socket_that_the_author_opened_plays_too() {
    let folder = probe_folder();
    let (_server, game, _) = serve(&folder, "--players 1");
    let probe = Running::start(&mut probe_command(&folder, "own-socket", &game.port().to_string()));
    let states = [(); 6].map(|()| serde_json::from_str(&probe.after("state ")).unwrap());
    assert_eq!(first_turns(&states), "L-RR-");
}

#[test]
#[ignore = "needs Java"]
fn flags_name_the_snake_and_a_wrong_one_is_explained() {
    let folder = probe_folder();
    let (_server, game, web) = serve(&folder, "--players 1");
    let run = |flags: &str| {
        let mut command = probe_command(&folder, "steer", &format!("{game} {flags}"));
        RunOutput::from(command.output().unwrap())
    };
    run("--name Ada --games 1").assert_output(0, &["game 1: rank 1"]);
    assert_eq!(get(web, "/api/games/1")["results"][0]["name"], "Ada");
    for (flags, error) in [
        ("--token wrong", "the server says"),
        ("--name ThisNameIsFarTooLongForASnake", "the server says"),
        ("--games none", "--games needs a number"),
        ("--pit", "--pit needs a value"),
        ("--nmae Ada", "unexpected --nmae"),
    ] {
        let output = run(flags);
        assert!(output.status == Some(2) && output.err.contains(error), "{flags}: {}", output.err);
    }
}

#[test]
#[ignore = "needs Java"]
fn on_standard_io_whatever_a_bot_prints_goes_to_its_log() {
    let (row, log) = play_match(&probe_folder(), "steer", 2);
    assert_eq!([&row["late"], &row["faults"]], [0, 0]);
    assert_eq!(first_turns(&printed_states(&log)), "L-RR-");
    assert!(log.contains(r#"an unfinished line{"type":"ready"}"#), "{log}");
}

#[test]
#[ignore = "needs Java"]
fn turns_from_another_thread_are_applied_one_on_each_tick() {
    let folder = probe_folder();
    let (_, log) = play_match(&folder, "other-thread", 1);
    assert_eq!(first_turns(&printed_states(&log)), "LR---");

    // A person's turns are key presses, and nothing answers for them, so the game stops at tick 2.
    let (_server, game, _) = serve(&folder, "--players 1 --min-tick-ms 200");
    let mut command = probe_command(&folder, "other-thread", &format!("{game} --human"));
    let probe = Running::start(&mut command);
    let states = [(); 3].map(|()| serde_json::from_str(&probe.after("state ")).unwrap());
    assert_eq!(first_turns(&states), "LR");
}

#[test]
#[ignore = "needs Java"]
fn an_exception_shows_its_stack_trace_and_ends_a_bot_that_owes_an_answer() {
    let folder = probe_folder();
    for (mode, cause, faults) in [("throw", "no idea", 2), ("throw-when-dead", "no head", 0)] {
        let (row, log) = play_match(&folder, mode, 2);
        assert_eq!(row["faults"], faults, "{log}");
        assert!(log.contains(&format!("IllegalStateException: {cause}")), "{log}");
        assert!(log.contains("at Probe.updateState(Probe.java:"), "{log}");
    }
}

#[test]
#[ignore = "needs Java"]
fn an_authors_own_classes_can_share_a_name_with_the_librarys() {
    let folder = Folder::new();
    folder.text("new java .");
    folder.write("PlainDirection.java", "enum PlainDirection { N, E, S, W }");
    folder.write("State.java", "class State { int mine; }");
    folder.write(
        "Mine.java",
        "abstract class Mine extends Bot {
             Mine() throws Exception { super(null); new State().mine++; }
         }",
    );
    compile(&folder, "javac Mine.java");
}
