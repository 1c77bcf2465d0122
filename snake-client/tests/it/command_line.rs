//! The terminal game, up to where it needs a terminal. snake-server's tests play it in one.
#![cfg(feature = "terminal")]

use std::{net::TcpListener, process::Command};

/// The exit status, and all that was printed.
fn run(arguments: &[&str]) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_snake-client")).args(arguments).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn closed_port() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

#[test]
fn with_no_server_it_says_how_to_start_one() {
    let address = closed_port();
    let (status, text) = run(&[&address]);
    assert_eq!(status, Some(1));
    assert!(text.contains(&address) && text.contains("run `snake-server`"), "{text}");
}

#[test]
fn bad_usage_and_bad_files_are_named_with_status_2() {
    let address = closed_port();
    let cases: [(&[&str], &str); 5] = [
        (&[&address, "--name", " "], "name"),
        (&[&address, "--pit", "a\u{1b}[2J"], "control"),
        (&[&address, "--watch", "--token", "a"], "cannot be used with"),
        (&["--replay", "no\u{1b}.replay"], "no\u{FFFD}.replay: "),
        (&["--replay", "Cargo.toml"], "Cargo.toml: this is not a Snake Fest replay"),
    ];
    for (arguments, reason) in cases {
        let (status, text) = run(arguments);
        assert!(status == Some(2) && text.contains(reason), "{arguments:?}: {status:?} {text}");
    }
}

#[test]
fn it_tells_its_version_and_gives_examples() {
    let version = format!("snake-client {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(run(&["--version"]), (Some(0), version));
    assert!(run(&["--help"]).1.contains("Examples:\n  snake-client"));
}
