//! A release's databases have all their replays, and their contests go on.

use std::fs;

use serde_json::{Value, json};

use super::{compare::Tolerance, fixture::copies, server::Server};
use crate::program::Folder;

#[test]
fn every_game_has_its_replay_in_the_database_and_as_a_file_that_verifies() {
    for folder in ["finished-fest", "cut-off-fest", "ladder", "casual"].into_iter().flat_map(copies)
    {
        let (server, games) = (Server::start(&folder, "serve"), folder.games());
        assert!(!games.is_empty());
        for game in games {
            let id = &game["game"];
            folder.text(&format!("replay {id}.replay --verify"));
            let messages = folder.text(&format!("replay {id}.replay --json"));
            let end: Value = serde_json::from_str(messages.lines().last().unwrap()).unwrap();
            for field in ["game", "seed", "ticks", "results"] {
                assert_eq!(end[field], game[field], "game {id}");
            }
            let download = server.request(&format!("/api/games/{id}/replay"), None, None).body;
            // A migration may rewrite the bytes, as long as they hold the same game.
            if download != fs::read(folder.join(&format!("{id}.replay"))).unwrap() {
                fs::write(folder.join("download.replay"), download).unwrap();
                assert_eq!(folder.text("replay download.replay --json"), messages, "game {id}");
            }
        }
    }
}

/// Plays an entrant's games until the server stops, with the turns that record.py made.
fn play(server: &Server, token: &Value) {
    let mut connection = server.connect(false);
    connection.send(&json!({"type": "hello", "protocol": 1, "token": token}));
    while let Some(message) = connection.receive() {
        match message["type"].as_str().unwrap() {
            "welcome" | "end" => connection.send(&json!({"type": "ready"})),
            "snapshot" => {
                let (game, tick) = (&message["game"], message["tick"].as_u64().unwrap());
                let to = if tick % 2 == 1 { "right" } else { "straight" };
                connection.send(&json!({"type": "turn", "to": to, "game": game, "tick": tick}));
            }
            "error" => assert_eq!(message["code"], "shutdown", "{message}"),
            _ => {}
        }
    }
}

/// The parts of each game that do not depend on when it was played.
fn outcomes(games: &[Value]) -> Value {
    let outcome = |game: &Value| {
        Value::from_iter(["detail", "seed", "ticks", "results"].map(|key| (key, game[key].clone())))
    };
    games.iter().map(outcome).collect()
}

#[test]
fn a_fest_cut_off_in_mid_heat_ends_as_the_unbroken_one_did() {
    for folder in copies("cut-off-fest") {
        let unbroken: Value = serde_json::from_str(&folder.read("unbroken.json")).unwrap();
        let (before, all) = (folder.games(), unbroken["games"].as_array().unwrap());
        assert!((1..all.len()).contains(&before.len()));

        let mut server = Server::start(&folder, "fest fest.toml --auto");
        play(&server, &unbroken["token"]);
        assert!(server.running.process.wait().unwrap().success());

        let table = folder.json("fest fest.toml --auto --json --port 0");
        Tolerance::default().assert_kept(&unbroken["table"], &table);
        let after = folder.games();
        assert!(after.starts_with(&before));
        let any_order = Tolerance { unordered: true, ..Tolerance::default() };
        any_order.assert_kept(&outcomes(all), &outcomes(&after));
    }
}

fn standings(folder: &Folder, season: u32) -> Vec<Value> {
    let rows = folder.json(&format!("export standings --format json --season {season}"));
    serde_json::from_value(rows).unwrap()
}

#[test]
fn a_ladders_ratings_are_fitted_to_its_games_whatever_its_checkpoints_hold() {
    for folder in copies("ladder") {
        for season in [1, 2] {
            let rows = standings(&folder, season);
            let recount = format!("export standings --format json --recompute --season {season}");
            assert_eq!(json!(rows), folder.json(&recount));
            let sum: f64 = rows.iter().map(|row| row["rating"].as_f64().unwrap()).sum();
            assert!((sum / rows.len() as f64 - 25.0).abs() < 1e-3, "{rows:?}");
        }
    }
}

#[test]
fn a_ladder_goes_on_in_its_season_with_its_versions_and_game_counts() {
    for folder in copies("ladder") {
        let (before, first, second) =
            (folder.games(), standings(&folder, 1), standings(&folder, 2));
        assert!(second.iter().any(|row| row["status"] == "replaced"));
        let in_season = before.iter().filter(|game| game["detail"]["season"] == 2).count();

        let report = folder.json("ladder ladder.toml --games 3 --json --port 0");
        let expected = json!({"season": 2, "played": 3, "games": in_season + 3});
        Tolerance::default().assert_kept(&expected, &report);
        let after = folder.games();
        assert!(after.starts_with(&before) && after.len() == before.len() + 3);
        let added = &after[before.len()..];
        assert!(added.iter().all(|new| before.iter().all(|old| old["seed"] != new["seed"])));

        let seats = added.iter().flat_map(|game| game["results"].as_array().unwrap());
        let expected = second.iter().map(|row| {
            let is_own = |seat: &&Value| seat["name"] == row["name"] && row["status"] != "replaced";
            let games = row["games"].as_u64().unwrap() + seats.clone().filter(is_own).count() as u64;
            json!({"player": row["player"], "name": row["name"], "version": row["version"], "games": games})
        });
        let any_order = Tolerance { unordered: true, ..Tolerance::default() };
        any_order.assert_kept(&expected.collect(), &report["standings"]);
        assert_eq!(standings(&folder, 1), first);
    }
}

#[test]
fn export_and_backup_leave_a_database_as_it_is_and_its_copy_migrates_whole() {
    for folder in ["finished-fest", "cut-off-fest", "ladder", "casual"].into_iter().flat_map(copies)
    {
        let files = || {
            ["snakefest.db", "snakefest.db-wal"]
                .map(|it| fs::read(folder.join(it)).unwrap_or_default())
        };
        let (before, games) = (files(), folder.games());
        folder.text("backup copy.db");
        assert!(files() == before);

        Server::start(&folder, "serve --db copy.db").running.kill();
        let format = |file| fs::read(folder.join(file)).unwrap()[63];
        assert!(format("copy.db") >= 2);
        assert_eq!(folder.json("export games --format json --db copy.db"), json!(games));
    }
}

#[test]
fn a_contest_warns_that_its_tokens_have_changed_only_if_its_key_is_lost() {
    for is_lost in [false, true] {
        for folder in copies("ladder") {
            if is_lost {
                fs::remove_file(folder.join("snakefest.db.key")).unwrap();
            }
            let output = folder.run("ladder ladder.toml --games 0 --port 0");
            output.assert_output(0, &[]);
            assert_eq!(output.err.contains("every token of"), is_lost, "{}", output.err);
        }
    }
}

#[test]
fn a_stored_ladder_keeps_its_entrants_though_its_roster_would_now_make_teams() {
    for folder in copies("ladder") {
        folder.write("bots.csv", "name,bot,group_name\nCy,greedy,Asps\n");
        // The first run migrates the database, and the second reads the migrated one.
        for _ in 0..2 {
            let run = folder.run("ladder ladder.toml --port 0 --games 0");
            run.assert_output(0, &["Cy"]);
            assert!(
                !run.out.contains("Asps") && run.err.contains("an earlier version"),
                "{}",
                run.err
            );
        }
        folder.run("ladder ladder.toml --port 0 --games 0 --db new.db").assert_output(0, &["Asps"]);
    }
}
