//! A host that is overloaded, short of files or stopping must not cost a bot a game.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    process::Command,
};

use serde_json::Value;

use crate::program::{Folder, PROGRAM, Running, eventually, mock};

/// Uses `argv[1]` seconds of processor time and sleeps for `argv[2]`, on each tick.
#[cfg(target_os = "linux")]
const TIMED_BOT: &str = r#"
import json, sys, time
def send(**message): print(json.dumps(message), flush=True)
send(type="hello", protocol=1)
for message in map(json.loads, sys.stdin):
    if message["type"] in ("welcome", "end"): send(type="ready")
    if message["type"] == "snapshot":
        until = time.process_time() + float(sys.argv[1])
        while time.process_time() < until: pass
        time.sleep(float(sys.argv[2]))
        send(type="turn", to="left", game=message["game"], tick=message["tick"])
"#;

fn in_shell(folder: &Folder, before: &str, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{before} \"$0\" {arguments}"), PROGRAM]);
    command.current_dir(folder.path());
    command
}

fn entrants(bot: &str) -> String {
    let entrant = |name| format!("[[entrant]]\nname = '{name}'\nbot = '{bot}'\n");
    entrant("A") + &entrant("B")
}

fn faults(folder: &Folder) -> Vec<Value> {
    let games = folder.games();
    let results = games.iter().flat_map(|game| game["results"].as_array().unwrap());
    results.map(|result| result["fault"].clone()).filter(|fault| !fault.is_null()).collect()
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Python and taskset"]
fn on_a_crowded_core_only_a_bot_that_uses_too_much_time_itself_is_late() {
    let folder = Folder::new();
    folder.write("bot.py", TIMED_BOT);
    let bot = |name, times| format!("--bot '{name}=cmd:python3 bot.py {times}' ");
    let bots = bot("quick", "0.08 0").repeat(4) + &bot("slow", "0.3 0") + &bot("asleep", "0 0.3");
    let flags = format!("match {bots} --games 1 --max-ticks 3 --tick-ms 200 --json");
    let first_core = "exec taskset -c $(taskset -cp $$ | sed 's/.*: //; s/[,-].*//')";
    let output = in_shell(&folder, first_core, &flags).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    for bot in report["standings"].as_array().unwrap() {
        let is_quick = bot["name"].as_str().unwrap().starts_with("quick");
        assert_eq!(bot["late"] == 0, is_quick, "{report}");
    }
}

#[test]
fn a_crowd_of_guests_leaves_a_fest_the_files_for_its_bots_and_entrants() {
    let folder = Folder::new();
    // With some seeds C ties for first place, and the fest then waits for it to join a play-off.
    let settings = "name = 'F'\nseed = 1\ngames = 1\ncountdown = 0\nmin_tick_ms = 0\ntick_ms = 20000\ngrace = 600\n[rules]\nmax_ticks = 5\n";
    folder
        .write("fest.toml", &format!("{settings}{}[[entrant]]\nname = 'C'\n", entrants(&mock(""))));
    let mut server = in_shell(&folder, "ulimit -n 256 && exec", "fest fest.toml --auto --port 0");
    let mut server = Running::start(&mut server);
    let address = server.after("listening on ");
    let token = server.after("  C  ").split_whitespace().next().unwrap().to_owned();
    let connect = |hello: &str| {
        let mut stream = TcpStream::connect(&address).unwrap();
        _ = stream.write_all(hello.as_bytes());
        stream
    };
    let guest = |number: usize| connect(["{\"type\":\"hello\",\"protocol\":1}\n", ""][number % 2]);
    let _guests: Vec<_> = (0..400).map(guest).collect();

    let hello = format!("{{\"type\":\"hello\",\"protocol\":1,\"token\":\"{token}\"}}\n");
    let entrant = connect(&(hello + "{\"type\":\"ready\"}\n"));
    let mut lines = BufReader::new(entrant).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("welcome"));
    assert!(lines.next().unwrap().contains("start"));
    drop(lines);
    assert!(server.process.wait().unwrap().success());
    let game = &folder.games()[0];
    let host_run = game["results"].as_array().unwrap().iter().filter(|it| it["name"] != "C");
    assert!(host_run.map(|it| &it["fault"]).eq([&Value::Null; 2]), "{game}");
}

#[test]
fn a_signal_to_the_bots_and_then_the_server_stores_no_spoilt_game() {
    let folder = Folder::new();
    let bot = mock("--think-ms 1").replace("cmd:", "cmd:sh bot.sh");
    folder.write("bot.sh", "echo $$ >> pids; exec \"$@\"");
    let settings =
        "name = 'L'\nseats = 2\ngames_per_hour = 0\ntick_ms = 20000\n[rules]\nmax_ticks = 30\n";
    folder.write("ladder.toml", &(settings.to_owned() + &entrants(&bot)));
    for _ in 0..3 {
        folder.write("pids", "");
        let mut server = folder.start("ladder ladder.toml --port 0 --cores 1");
        server.after("Ctrl-C");
        let before = folder.games().len();
        eventually(|| (folder.games().len() > before).then_some(()));
        let kill = format!("kill $(cat pids); sleep 0.02; kill {}", server.process.id());
        Command::new("sh").args(["-c", &kill]).current_dir(folder.path()).status().unwrap();
        server.process.wait().unwrap();
    }
    assert_eq!(faults(&folder), [] as [Value; 0]);
}
