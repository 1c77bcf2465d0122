use std::io::Write;
use std::net::TcpListener;
use std::thread;

use crate::harness::{Connection, Finished, Server, client, run};

/// Runs the client against a server that follows `script`.
fn against(
    script: impl FnOnce(Connection) + Send + 'static,
    flags: &[&str],
    input: &str,
) -> Finished {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let server = thread::spawn(move || script(Connection::new(listener.accept().unwrap().0)));
    let finished = run(client(port).args(flags), input);
    server.join().unwrap();
    finished
}

#[test]
fn it_plays_moonet_through_pipes() {
    let server = Server::start("moonet", &[]);
    let finished = run(&mut client(server.port), "Daisy\r\nmoo\n5 0 3 1\n1 0 5 8\nunread\n");
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
    assert!(
        finished.stdout.starts_with("Greetings from MooNet!\nEnter username:\nEnter password:\n")
    );
    assert!(finished.stdout.ends_with("spaces:\n1 bull and 2 cow.\nYou got it - goodbye!\n"));
}

#[test]
fn the_end_of_input_leaves_after_the_last_answer() {
    let server = Server::start("moonet", &[]);
    let finished = run(&mut client(server.port), "Daisy\nmoo\n5 0 3 1");
    assert_eq!(finished.status, Some(0));
    assert!(finished.stdout.ends_with("1 bull and 2 cow.\nGoodbye!\n"));
}

#[test]
fn two_piped_clients_play_a_game_to_its_end() {
    let server = Server::start("server", &[]);
    let input = format!("2\n{}", "red red blue blue\n".repeat(4));
    let play = || run(&mut client(server.port), &input);
    let both = thread::scope(|scope| {
        [scope.spawn(play), scope.spawn(play)].map(|player| player.join().unwrap())
    });
    for finished in both {
        assert_eq!(finished.status, Some(0));
        assert!(finished.stdout.contains("You win!") || finished.stdout.contains(" lose."));
        assert!(!finished.stdout.contains("not your turn"), "{}", finished.stdout);
    }
}

#[test]
fn it_exits_when_the_opponent_leaves_though_input_is_still_open() {
    let server = Server::start("server", &[]);
    let mut opponent = server.waiting();
    let mut child = client(server.port).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"2\n").unwrap();
    opponent.response();
    opponent.send("1 1 1 1\n");
    opponent.read_to("Your guess");
    drop(opponent);
    let finished = Finished::from(child.wait_with_output().unwrap());
    assert_eq!(finished.status, Some(0));
    assert!(
        finished.stdout.contains("opponent has left") || finished.stdout.contains("opponent found")
    );
}

#[test]
fn closed_output_ends_it_quietly() {
    let server = Server::start("server", &[]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let finished = run(client(server.port).stdout(writer), "1\n");
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
}

#[test]
fn colour_is_off_in_a_pipe_unless_forced_and_no_color_wins() {
    let server = Server::start("server", &[]);
    let (force, never) = (("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1"));
    for (env, coloured) in [(&[][..], false), (&[force], true), (&[force, never], false)] {
        let finished = run(client(server.port).envs(env.iter().copied()), "1\n");
        assert_eq!(finished.stdout.contains('\x1b'), coloured, "{env:?}");
        assert_eq!(finished.stdout.contains("1 red, 2 yellow"), !coloured, "{env:?}");
    }
}

#[test]
fn server_text_cannot_control_the_terminal() {
    let finished = against(|mut connection| connection.send(b"\x1b[2Ja\rb\xff\r\n"), &[], "");
    assert_eq!(finished.stdout, "�[2Ja�b�\n");
}

#[test]
fn a_server_that_vanishes_is_a_failure() {
    let script = |mut connection: Connection| {
        connection.send("Hello\n[EOR]\n");
        connection.read_to("hi\n");
    };
    let finished = against(script, &[], "hi\n");
    assert_eq!(finished.status, Some(1));
    assert!(finished.stderr.contains("without a goodbye"), "{}", finished.stderr);
}

#[test]
fn auto_wins_within_five_guesses() {
    let server = Server::start("server", &[]);
    let finished = run(client(server.port).arg("--auto"), "");
    assert_eq!(finished.status, Some(0), "{}", finished.stderr);
    assert!(finished.stdout.contains("4 hits, 0 blows\nYou win!\n"));
    assert!(finished.stdout.matches("Your guess").count() <= 5);
}

#[test]
fn auto_refuses_moonet() {
    let server = Server::start("moonet", &[]);
    let finished = run(client(server.port).arg("--auto"), "");
    assert_eq!(finished.status, Some(1));
    assert!(finished.stderr.contains("--auto plays only Hit & Blow"));
}

#[test]
fn auto_reports_an_impossible_score() {
    let script = |mut connection: Connection| {
        connection.send("Welcome to Hit & Blow!\n[EOR]\n[EOR]\n3 hits, 1 blow\n[EOR]\n");
        assert_eq!(connection.rest(), "1\n1 1 2 2\n");
    };
    let finished = against(script, &["--auto"], "");
    assert_eq!(finished.status, Some(1));
    assert!(finished.stderr.contains("no code fits"));
}
