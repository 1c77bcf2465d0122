//! `snake-server ladder` as a process.

use std::{thread, time::Duration};

use snake_bot::Strategy;
use snake_client::{Client, Options, SnakeInterface};
use snake_shared::Outcome;

use super::{check_stored_games, file, mock};
use crate::{kill_times::lifetimes, program::Folder};

const LADDER: &str = "ladder ladder.toml --port 0";

#[test]
fn games_plays_exactly_that_many_more_and_prints_the_standings() {
    let (folder, process) = (Folder::new(), mock(""));
    let bots = [("Ada", "greedy"), ("Bob", "random"), ("Cy", &process)];
    folder.write("ladder.toml", &file("tick_ms = 60000\ngames_per_hour = 1", &bots));
    let first = folder.json(&format!("{LADDER} --games 12 --json"));
    assert_eq!((&first["games"], &first["standings"][0]["rank"]), (&12.into(), &1.into()));
    assert!(first["standings"][0]["wins"].is_u64() && first["standings"][0]["mean_score"].is_f64());
    let second = folder.text(&format!("{LADDER} --games 5"));
    assert!(second.starts_with("Test, season 1: 17 games\n") && second.contains(" ± "), "{second}");
    assert_eq!(folder.text(&format!("{LADDER} --games 0")), second);
    assert_eq!(check_stored_games(&folder).len(), 17);
}

#[test]
fn a_ladder_outlives_a_log_that_cannot_be_written() {
    let folder = Folder::new();
    folder.write("ladder.toml", &file("", &[("Ada", "greedy"), ("Bob", "random"), ("Cy", "")]));
    folder
        .run_with_closed_stderr(&format!("{LADDER} --games 2"))
        .assert_output(0, &["Test, season 1: 2 games"]);
}

#[test]
fn the_example_runs_as_it_is() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/ladder.toml");
    let report = Folder::new().json(&format!("ladder '{example}' --port 0 --games 2 --json"));
    assert_eq!(report["games"], 2);
}

#[test]
fn a_bad_file_writes_nothing_and_games_that_cannot_be_played_are_not_waited_for() {
    let folder = Folder::new();
    folder.write("ladder.toml", &file("games_per_huor = 5", &[]));
    assert!(folder.failure(LADDER, 2).contains("ladder.toml:2: unknown key"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    folder.write("ladder.toml", &file("", &[("Ada", "random"), ("Gone", "cmd:./missing")]));
    let error = folder.failure(&format!("{LADDER} --games 3"), 1);
    assert!(error.contains("no program") && error.contains("Benched: Gone"), "{error}");
}

#[cfg(not(feature = "nats"))]
#[test]
fn without_the_feature_nats_says_how_to_get_it() {
    let folder = Folder::new();
    folder.write("ladder.toml", &file("", &[]));
    for command in [LADDER, "worker ladder.toml"] {
        assert!(folder.failure(&format!("{command} --nats URL"), 2).contains("--features nats"));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

/// A game is reported once a player has been sent its `end`, or an export has shown it.
#[test]
fn no_reported_game_is_lost_or_doubled_by_kill_9() {
    let folder = Folder::new();
    let bots = [("Ada", "greedy"), ("Bob", "random"), ("Cy", "random"), ("Witness", "")];
    folder.write("ladder.toml", &file("games_per_hour = 0\nseats = 2\nseed = 1", &bots));
    folder.text(&format!("{LADDER} --games 1"));
    let (mut heard, mut exported) = (Vec::<Outcome>::new(), Vec::new());
    for (kill, lifetime) in lifetimes(4, Duration::from_millis(200)).enumerate() {
        let ladder = folder.start(LADDER);
        // Every other kill may land during start-up.
        let witness = (kill % 2 == 0).then(|| {
            let line = ladder.after("Witness connects to ");
            let (address, token) = line.split_once(" with --token ").unwrap();
            let mut client =
                Client::connect(address, Options::new().token(token).resume_for(Duration::ZERO))
                    .unwrap();
            let mut games = std::iter::from_fn(move || {
                client.start_game();
                client.play(&mut Strategy::Greedy.player()).ok()
            });
            heard.push(games.next().unwrap());
            thread::spawn(move || games.collect::<Vec<_>>())
        });
        thread::sleep(lifetime);
        ladder.kill();
        heard.extend(witness.into_iter().flat_map(|witness| witness.join().unwrap()));
        let games = folder.games();
        assert!(games.starts_with(&exported));
        exported = games;
    }
    let report = folder.json(&format!("{LADDER} --games 1 --json"));
    assert_eq!(report["games"], exported.len() + 1);
    let stored =
        check_stored_games(&folder).into_iter().map(|game| serde_json::from_value(game).unwrap());
    let stored: Vec<Outcome> = stored.collect();
    println!("{} games were stored, and the witness heard of {}", stored.len(), heard.len());
    for outcome in &heard {
        let copies: Vec<_> = stored.iter().filter(|it| it.game == outcome.game).collect();
        assert_eq!(copies, [outcome]);
    }
}
