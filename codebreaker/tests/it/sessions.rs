use std::net::Shutdown;

use crate::harness::Server;

#[test]
fn exit_in_any_case_ends_the_session_at_any_stage() {
    let moonet = Server::start("moonet", &[]);
    let pegs = Server::start("server", &[]);
    for (mut connection, exit) in [
        (moonet.after(&[]), "EXIT\n"),
        (moonet.after(&["Daisy"]), "exit\r\n"),
        (moonet.after(&["Daisy", "moo"]), "eXiT\n"),
        (pegs.after(&[]), "Exit\n"),
        (pegs.after(&["1"]), "exit\n"),
        (pegs.waiting(), "exit\n"),
    ] {
        connection.send(exit);
        assert_eq!(connection.rest(), "Goodbye!\n");
    }
}

#[test]
fn many_sessions_run_at_once_each_at_its_own_stage() {
    let server = Server::start("moonet", &[]);
    let mut connections: Vec<_> = (0..100).map(|_| server.after(&["Daisy"])).collect();
    for connection in connections.iter_mut().rev() {
        assert!(connection.ask("moo").starts_with("Welcome Daisy!"));
    }
}

#[test]
fn a_line_over_1_kib_ends_only_that_session_and_the_reason_arrives() {
    let server = Server::start("moonet", &[]);
    let mut bystander = server.after(&[]);
    for length in [1025, 1 << 20] {
        let mut connection = server.after(&[]);
        assert!(connection.ask(&"x".repeat(1024)).ends_with("Enter username:"));
        connection.send("x".repeat(length) + "\n");
        assert_eq!(
            connection.rest(),
            "That line is too long: the limit is 1024 bytes - goodbye!\n"
        );
    }
    assert_eq!(bystander.ask("Daisy"), "Enter password:");
}

#[test]
fn an_idle_session_ends_with_a_message() {
    let server = Server::start("moonet", &["--idle", "1"]);
    assert_eq!(server.after(&[]).rest(), "You have been idle for too long - goodbye!\n");
}

#[test]
fn invalid_utf8_and_the_marker_are_just_bad_input_and_never_echoed() {
    let moonet = Server::start("moonet", &[]);
    let pegs = Server::start("server", &[]);
    for line in [&b"\xff\xfe 1 2 3\n"[..], b"[EOR]\n", b"1 2 3 \r[EOR]\r\r\n"] {
        for mut connection in [
            moonet.after(&[]),
            moonet.after(&["Daisy"]),
            moonet.after(&["Daisy", "moo"]),
            pegs.after(&[]),
            pegs.after(&["1"]),
        ] {
            let ordinary = connection.ask("x 1 2 3");
            connection.send(line);
            let response = connection.response();
            assert_eq!(response.lines().last(), ordinary.lines().last());
            assert!(response.is_ascii() && !response.contains("EOR"), "{response}");
            connection.send("exit\n");
            assert_eq!(connection.rest(), "Goodbye!\n");
        }
    }
}

#[test]
fn a_client_that_sends_everything_and_half_closes_still_gets_every_answer() {
    let server = Server::start("moonet", &[]);
    let mut connection = server.connect();
    connection.send(format!("Daisy\nmoo\n{}5 0 3 1", "9 9 9 9\n".repeat(1000)));
    connection.socket().shutdown(Shutdown::Write).unwrap();
    let answers = "0 bull and 0 cow.\n[EOR]\n".repeat(1000) + "1 bull and 2 cow.\n[EOR]\n";
    assert!(connection.rest().ends_with(&(answers + "Goodbye!\n")));
}

#[test]
fn a_full_server_turns_players_away_until_someone_leaves() {
    let server = Server::start("moonet", &["--max-sessions", "1"]);
    let mut first = server.after(&[]);
    assert_eq!(
        server.connect().rest(),
        "Sorry, the server is full. Try again later.\n[EOR]\nGoodbye!\n"
    );
    first.send("exit\n");
    first.rest();
    assert!(server.connect().response().starts_with("Greetings"));
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_server_cleanly_and_players_are_told() {
    for (subcommand, signal) in [("moonet", "INT"), ("server", "INT"), ("server", "TERM")] {
        let mut server = Server::start(subcommand, &[]);
        let mut connection = server.after(&[]);
        let kill = format!("kill -{signal} {}", server.child.id());
        let sent = std::process::Command::new("sh").args(["-c", &kill]).status();
        assert!(sent.unwrap().success());
        assert_eq!(connection.rest(), "The server is shutting down - goodbye!\n");
        drop(connection);
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
    }
}
