//! Drawings from programs that the host runs: in `match`, a ladder, a fest and `export`.

use std::net::TcpStream;

use serde_json::{Value, json};
use snake_shared::draw::DrawingsFile;

use crate::program::{Folder, eventually, mock, request};

fn file(folder: &Folder, path: &str) -> DrawingsFile {
    DrawingsFile::read(folder.read(path).as_bytes()).unwrap()
}

fn play(folder: &Folder, flags: &str, more: &str) -> Value {
    let bots = format!("--bot 'mock={}' --bot greedy", mock(flags));
    folder.json(&format!("match {bots} --tick-ms 0 --seed 1 --jobs 1 --replays . --json {more}"))
}

#[test]
fn a_match_writes_each_ticks_drawing_and_printed_lines_beside_the_replay() {
    let folder = Folder::new();
    play(&folder, "--draw-kib 0 --narrate --chatter", "--games 2 --max-ticks 4");
    for (game, id) in [(1, 1), (2, 2)] {
        let snakes = file(&folder, &format!("{game}.drawings")).snakes;
        let (own, greedy) = (&snakes[id - 1], &snakes[2 - id]);
        assert_eq!((own.ticks.len(), greedy.ticks.len()), (4, 4));
        for tick in &own.ticks {
            assert_eq!(tick.drawing.notes, [format!("snake {id}")]);
            for line in ["no line end", "\u{FFFD}[2Jescape"] {
                assert!(tick.printed.contains(&line.into()), "{tick:?}");
            }
        }
        let printed = own.ticks.iter().flat_map(|tick| &tick.printed);
        assert!(
            printed
                .filter(|it| it.starts_with("game"))
                .all(|it| it.starts_with(&format!("game {game} ")))
        );
        assert!(greedy.ticks[0].drawing.notes[0].starts_with("Going for the apple"));
    }
}

#[test]
fn a_bot_that_crashes_keeps_its_last_words() {
    let folder = Folder::new();
    play(&folder, "--crash-at 2", "--games 1 --max-ticks 30");
    let ticks = file(&folder, "1.drawings").snakes.remove(0).ticks;
    assert_eq!(ticks[0].tick, 2);
    assert_eq!(ticks[0].printed, ["something broke", "last words, with no line end"]);
}

#[test]
fn drawings_over_the_limit_are_reported_and_change_no_result() {
    let (plain, oversized) = (Folder::new(), Folder::new());
    let expected = play(&plain, "", "--games 1 --max-ticks 3");
    let results = play(&oversized, "--draw-kib 81", "--games 1 --max-ticks 3");
    for key in ["wins", "mean_score"] {
        assert_eq!(results["standings"][0][key], expected["standings"][0][key]);
    }
    assert_eq!(file(&plain, "1.drawings").snakes[0].id, 2);
    let tick = file(&oversized, "1.drawings").snakes.remove(0).ticks.remove(2);
    assert!(tick.drawing.is_empty());
    assert_eq!(tick.printed, ["[refused: a message is over the limit of 80 KiB]"]);
}

fn contest(folder: &Folder, keys: &str) {
    let bot = json!(mock("--draw-kib 0"));
    let entrants =
        ["Ada", "Bob"].map(|name| format!("[[entrant]]\nname = '{name}'\nbot = {bot}\n"));
    let head = format!("name = 'Test'\ntick_ms = 60000\n{keys}\n[rules]\nmax_ticks = 3\n");
    folder.write("contest.toml", &(head + &entrants.concat()));
}

#[test]
fn each_entrant_of_a_ladder_sees_only_its_own_drawings() {
    let folder = Folder::new();
    contest(&folder, "seats = 2\ngames_per_hour = 3600");
    let ladder = folder.start("ladder contest.toml --port 0");
    let console = ladder.after("Console:    http://");
    let (address, secret) = console.split_once("/host#").unwrap();
    let game = eventually(|| folder.games().into_iter().next());
    let seen = |bearer: &str| -> Vec<Value> {
        let line = format!("GET /api/games/{}/drawings", game["game"]);
        let header = format!("Authorization: Bearer {bearer}");
        let file = request(TcpStream::connect(address).unwrap(), &line, &[&header], "").json();
        file["snakes"].as_array().unwrap().iter().map(|snake| snake["id"].clone()).collect()
    };
    eventually(|| (seen(secret) == [1, 2]).then_some(()));
    let tokens = folder.json("export tokens --format json");
    for result in game["results"].as_array().unwrap() {
        let row = tokens.as_array().unwrap().iter().find(|row| row["name"] == result["name"]);
        assert_eq!(seen(row.unwrap()["token"].as_str().unwrap()), [result["id"].clone()]);
    }
    assert!(seen("AAAAA-AAAAA").is_empty());
}

#[test]
fn a_contest_that_has_stopped_has_all_its_drawings_for_export() {
    for (keys, command) in [
        ("seats = 2", "ladder contest.toml --port 0 --games 2"),
        ("games = 1\ncountdown = 0", "fest contest.toml --auto --port 0"),
    ] {
        let folder = Folder::new();
        contest(&folder, keys);
        folder.text(command);
        folder.text("export replays games");
        folder.text("export replays games");
        let games = folder.games();
        assert!(!games.is_empty());
        for game in games {
            let snakes = file(&folder, &format!("games/{}.drawings", game["game"])).snakes;
            assert_eq!(snakes[1].ticks[2].drawing.notes, ["snake 2"], "{command}");
        }
    }
}
