use std::io::BufReader;

use crate::harness::{Server, client, command, read_to, run};

#[test]
fn every_help_has_examples_and_the_version_is_the_crates() {
    for args in [&[][..], &["moonet"], &["server"], &["client"]] {
        let finished = run(command(args).arg("--help"), "");
        assert_eq!(finished.status, Some(0));
        assert!(finished.stdout.contains("Examples:\n  codebreaker "), "{args:?}");
    }
    let version = run(&mut command(&["--version"]), "").stdout;
    assert_eq!(version, format!("codebreaker {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn bad_usage_exits_with_2_and_names_the_cause() {
    for (args, cause) in [
        (&[][..], "Usage:"),
        (&["server", "65536"], "65536"),
        (&["server", "0", "--bind", "barn"], "an IP address"),
        (&["server", "0", "--idle", "0"], "--idle"),
        (&["moonet", "0", "--code", "123"], "four digits"),
        (&["moonet", "0", "--code", "1234", "--random-code"], "cannot be used with"),
        (&["moonet", "0", "--username", "a\n[EOR]\nb"], "one line"),
        (&["moonet", "0", "--username", ""], "1 to 1024 bytes"),
        (&["moonet", "0", "--password", "Exit"], "nobody could log in"),
    ] {
        let finished = run(&mut command(args), "");
        assert_eq!(finished.status, Some(2), "{args:?}");
        assert!(finished.stderr.contains(cause), "{}", finished.stderr);
    }
}

#[test]
fn a_server_says_how_to_play_and_how_to_open_up() {
    let mut server = Server::start("server", &[]);
    let advice = read_to(&mut BufReader::new(server.child.stderr.take().unwrap()), "Ctrl-C");
    assert!(advice.contains(&format!("codebreaker client 127.0.0.1 {}\n", server.port)));
    assert!(advice.contains("--bind 0.0.0.0"));
}

#[test]
fn a_busy_port_exits_with_1_and_says_what_to_do() {
    let server = Server::start("moonet", &[]);
    let finished = run(&mut command(&["server", &server.port.to_string()]), "");
    assert_eq!(finished.status, Some(1));
    assert!(finished.stderr.contains("the port is in use. Give another"));
}

#[test]
fn a_missing_server_exits_with_1_and_says_what_to_do() {
    // The local port of an open connection is one on which nothing listens.
    let server = Server::start("moonet", &[]);
    let connection = server.connect();
    let port = connection.socket().local_addr().unwrap().port();
    let finished = run(&mut client(port), "");
    assert_eq!(finished.status, Some(1));
    assert!(finished.stderr.contains(&format!("cannot connect to 127.0.0.1 port {port}")));
}
