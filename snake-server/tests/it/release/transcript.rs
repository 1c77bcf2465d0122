//! Repeats the commands, requests and messages that were recorded with a release, and compares the
//! answers. README.md lists the kinds of step.

use serde_json::{Value, json};

use super::{
    compare::Tolerance,
    fixture::copies,
    server::{Connection, Server},
};
use crate::program::Folder;

/// The `type` of each JSON message, and the kind of the binary one, that a transcript can hold.
/// Any other is from a later version, and clients skip it.
const MESSAGE_TYPES: [&str; 6] = ["welcome", "lobby", "start", "snapshot", "end", "error"];
const BINARY_SNAPSHOT: u8 = 1;

fn repeat(scenario: &str, transcript: &str) {
    for folder in copies(scenario) {
        let steps = folder.read(&format!("{transcript}.jsonl"));
        assert!(!steps.is_empty());
        let (mut server, mut connection) = (None, None);
        for (number, line) in (1..).zip(steps.lines()) {
            println!("{transcript}.jsonl:{number}: {line:.100}");
            let step: Value = serde_json::from_str(line).unwrap();
            if let Some(line) = step["start"].as_str() {
                server = Some(Server::start(&folder, line));
            } else if let Some(line) = step["run"].as_str() {
                check_run(&folder, line, &step);
            } else if let Some(path) = step["request"].as_str() {
                check_request(server.as_ref().unwrap(), path, &step);
            } else if let Some(encoding) = step.get("connect") {
                connection = Some(server.as_ref().unwrap().connect(encoding == "binary"));
            } else if let Some(message) = step.get("send") {
                connection.as_mut().unwrap().send(message);
            } else {
                check_message(connection.as_mut().unwrap(), &step);
            }
        }
    }
}

fn tolerance(step: &Value) -> Tolerance {
    let varies = step.get("varies").map(|keys| serde_json::from_value(keys.clone()).unwrap());
    Tolerance { varies: varies.unwrap_or_default(), unordered: step["unordered"] == true }
}

fn check_run(folder: &Folder, line: &str, step: &Value) {
    let ran = folder.run(line);
    assert_eq!(json!(ran.status), step["status"], "{}{}", ran.out, ran.err);
    let parse = |text| serde_json::from_str::<Value>(text).unwrap();
    if let Some(released) = step.get("json") {
        tolerance(step).assert_kept(released, &parse(&ran.out));
    } else if let Some(released) = step.get("lines") {
        tolerance(step).assert_kept(released, &ran.out.lines().map(parse).collect());
    } else if let Some(released) = step["csv"].as_str() {
        assert!(ran.out.starts_with('\u{FEFF}') && ran.out.ends_with("\r\n"), "{:?}", ran.out);
        tolerance(step).assert_kept(&csv_rows(released), &csv_rows(&ran.out));
    }
}

/// Each row as an object, since columns are found by name.
fn csv_rows(text: &str) -> Value {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().unwrap().clone();
    let rows = reader.records().map(|row| Value::from_iter(header.iter().zip(&row.unwrap())));
    rows.collect()
}

fn check_request(server: &Server, path: &str, step: &Value) {
    let bearer = match step["bearer"].as_str() {
        Some("host") => Some(server.host_secret.as_str()),
        token => token,
    };
    let reply = server.request(path, bearer, step.get("body"));
    assert_eq!(step["status"], reply.status, "{}", String::from_utf8_lossy(&reply.body));
    let content_type = format!("content-type: {}", step["type"].as_str().unwrap());
    assert!(reply.head.contains(&content_type), "{}", reply.head);
    if let Some(released) = step.get("json") {
        tolerance(step).assert_kept(released, &reply.json());
    }
    for metric in step["metrics"].as_array().into_iter().flatten() {
        assert!(reply.text().lines().any(|line| metric == line), "{metric} is missing");
    }
}

fn check_message(connection: &mut Connection, step: &Value) {
    let released = step.get("hear").expect("a known kind of step");
    let is_known = |message: &Value| {
        message[0] == BINARY_SNAPSHOT || MESSAGE_TYPES.iter().any(|kind| message["type"] == *kind)
    };
    let mut today = std::iter::from_fn(|| connection.receive()).find(is_known).expect("a message");
    // A binary frame may grow at its end.
    if let (Some(released), Some(today)) = (released.as_array(), today.as_array_mut()) {
        today.truncate(released.len());
    }
    tolerance(step).assert_kept(released, &today);
}

#[test]
fn a_finished_fest_gives_the_same_exports() {
    repeat("finished-fest", "exports");
}

#[test]
fn a_finished_fest_gives_the_same_api_answers_and_tokens() {
    repeat("finished-fest", "api");
}

#[test]
fn a_cut_off_fest_gives_the_same_exports() {
    repeat("cut-off-fest", "exports");
}

#[test]
fn a_cut_off_fest_gives_the_same_tokens_and_takes_every_console_command() {
    repeat("cut-off-fest", "api");
}

#[test]
fn a_ladder_gives_the_same_exports_for_both_seasons() {
    repeat("ladder", "exports");
}

#[test]
fn a_ladder_gives_the_same_api_answers_and_tokens_and_takes_every_console_command() {
    repeat("ladder", "api");
}

#[test]
fn casual_games_give_the_same_exports() {
    repeat("casual", "exports");
}

#[test]
fn casual_games_give_the_same_api_answers_pages_and_metrics() {
    repeat("casual", "api");
}

#[test]
fn a_json_client_gets_the_same_messages() {
    repeat("workbench", "wire-json");
}

#[test]
fn a_binary_client_gets_the_same_bytes() {
    repeat("workbench", "wire-binary");
}

#[test]
fn match_check_and_replay_give_the_same_json_and_exit_statuses() {
    repeat("workbench", "commands");
}
