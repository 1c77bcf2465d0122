use std::collections::HashSet;

use crate::harness::Server;

#[test]
fn moonet_sends_the_exact_expected_text() {
    let server = Server::start("moonet", &[]);
    let mut connection = server.connect();
    assert_eq!(connection.response(), "Greetings from MooNet!\nEnter username:");
    assert_eq!(connection.ask("Daisy\r"), "Enter password:");
    assert_eq!(
        connection.ask("moo"),
        "Welcome Daisy!\nLet's play Bulls and Cows!\nGuess my 4 digit code.\nEnter 4 digits, separated by spaces:"
    );
    assert_eq!(connection.ask("5 0 3 1"), "1 bull and 2 cow.");
    assert_eq!(
        connection.ask("1058"),
        "Oops! You need to enter 4 digits separated by spaces.\nTry again:"
    );
    connection.send("1 0 5 8\r\n");
    assert_eq!(connection.rest(), "You got it - goodbye!\n");
}

#[test]
fn flags_change_the_login_and_the_code() {
    let flags = ["--username", "Bella", "--password", "hay", "--code", "0077"];
    let server = Server::start("moonet", &flags);
    let mut connection = server.after(&["Daisy", "Bella", "moo"]);
    assert!(connection.ask("hay").starts_with("Welcome Bella!\n"));
    connection.send("0 0 7 7\n");
    assert_eq!(connection.rest(), "You got it - goodbye!\n");
}

#[test]
fn a_random_code_differs_between_sessions() {
    let server = Server::start("moonet", &["--random-code"]);
    // The guess repeats a digit, so it never wins. No score has a chance above one half.
    let scores: HashSet<_> =
        (0..40).map(|_| server.after(&["Daisy", "moo"]).ask("1 1 2 3")).collect();
    assert!(scores.len() > 1, "{scores:?}");
}

#[test]
fn two_players_see_each_guess_once_and_the_same_code() {
    let server = Server::start("server", &[]);
    let mut players = [server.waiting(), server.waiting()];
    for player in &mut players {
        player.send("1 2 3 4\n".repeat(4));
    }
    let [first, second] = players.map(|mut player| player.rest());

    // One game in 1,296 ends at the first guess.
    let turns = if first.contains("You win!") { [1, 0] } else { [4, 4] };
    for (text, own, others) in [(&first, turns[0], turns[1]), (&second, turns[1], turns[0])] {
        assert_eq!(text.matches("[EOR]\n").count(), own, "{text}");
        assert_eq!(text.matches("Your guess").count(), own, "{text}");
        assert_eq!(text.matches("Opponent's guess").count(), others, "{text}");
        assert!(text.lines().last().unwrap().starts_with("The code was"));
    }
    assert_eq!(first.lines().last(), second.lines().last());
}

#[test]
fn a_player_who_disconnected_while_waiting_is_never_paired() {
    let server = Server::start("server", &[]);
    drop(server.waiting());
    let mut connection = server.after(&[]);
    connection.send("2\n");
    assert_eq!(connection.read_to("\n"), "Waiting for another player to choose 2...\n");
}

#[test]
fn disconnecting_mid_game_tells_the_opponent() {
    let server = Server::start("server", &[]);
    let (first, mut second) = (server.waiting(), server.waiting());
    drop(first);
    assert!(second.rest().starts_with("Your opponent has left"));
}
