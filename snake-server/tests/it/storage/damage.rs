//! A database with a damaged row or page.

use std::fs;

use serde_json::{Value, json};

use super::{LADDER, Server, contests, database, ladder_after};
use crate::program::Folder;

/// Zeroes the first page that holds rows of `table`, and returns how many it held.
fn zero_a_page(folder: &Folder, table: &str) -> usize {
    let query = "SELECT pgoffset, pgsize, ncell FROM dbstat WHERE name = ? AND pagetype = 'leaf'";
    let page = database(folder).query_row(query, [table], |row| row.try_into());
    let (start, size, rows): (usize, usize, usize) = page.unwrap();
    let mut bytes = fs::read(folder.join("snakefest.db")).unwrap();
    bytes[start..start + size].fill(0);
    fs::write(folder.join("snakefest.db"), bytes).unwrap();
    rows
}

/// The rows and the warnings of an export that must report damage.
fn partial_export(folder: &Folder, subject: &str) -> (Vec<Value>, String) {
    let output = folder.run(&format!("export {subject} --format json"));
    output.assert_output(1, &[]);
    (serde_json::from_str(&output.out).expect(&output.err), output.err)
}

#[test]
fn a_backup_of_a_damaged_database_fails_and_leaves_no_file() {
    let changes = [
        "UPDATE games SET outcome = '{' WHERE id = 2",
        "UPDATE replays SET bytes = zeroblob(40)",
        "UPDATE decisions SET body = '['",
    ];
    for damage in ["games", "replays", "games_by_slot"].into_iter().chain(changes) {
        let folder = ladder_after(3);
        match damage.starts_with("UPDATE") {
            true => database(&folder).execute_batch(damage).unwrap(),
            false => _ = zero_a_page(&folder, damage),
        }
        folder.run("backup copy.db").assert_error(1, "no backup was made");
        let mut names = folder.path().read_dir().unwrap().map(|file| file.unwrap().file_name());
        assert!(!names.any(|name| name.to_string_lossy().starts_with("copy")), "{damage}");
    }
}

#[test]
fn every_export_and_list_gives_the_rest_and_names_a_damaged_game() {
    for change in ["outcome = '{'", "thinking = '[]'", "stored_ms = -1", "stored_ms = 1e18"] {
        let folder = ladder_after(5);
        let server = Server::start(&folder, "serve --port 0");
        database(&folder)
            .execute_batch(&format!("UPDATE games SET {change} WHERE id = 3"))
            .unwrap();
        for (subject, rows) in [
            ("games", 4),
            ("ratings", 8),
            ("standings --recompute", 2),
            ("head-to-head --recompute", 2),
        ] {
            let (found, warnings) = partial_export(&folder, subject);
            assert_eq!(found.len(), rows, "{subject}");
            assert!(warnings.contains("game 3 cannot be read"), "{warnings}");
        }
        assert_eq!(server.request("GET /api/games/3", "").status, 500);
        let page = server.get("games?limit=4");
        assert_eq!(page["games"].as_array().unwrap().len(), 4);
        assert_eq!((&page["damaged"], &page["next"]), (&json!(["game 3"]), &Value::Null));
    }
}

#[test]
fn a_fests_standings_leave_out_a_damaged_game_and_name_it_once() {
    let folder = contests();
    folder.text("fest fest.toml --auto --port 0");
    let damage = "UPDATE games SET outcome = '{' WHERE seq = (SELECT max(seq) FROM games)";
    database(&folder).execute_batch(damage).unwrap();
    let (rows, warnings) = partial_export(&folder, "standings");
    assert_eq!((rows.len(), warnings.matches("cannot be read").count()), (2, 1), "{warnings}");
}

#[test]
fn a_zeroed_page_costs_an_export_only_the_games_on_it() {
    for table in ["games", "replays"] {
        let folder = ladder_after(30);
        let first = folder.games()[0]["game"].clone();
        let rows = zero_a_page(&folder, table);
        if table == "replays" {
            assert_eq!(folder.games().len(), 30);
            continue;
        }
        let (games, warnings) = partial_export(&folder, "games");
        assert!(rows < 30 && games.len() == 30 - rows);
        assert!(warnings.contains(&format!("game {first} cannot be read")), "{warnings}");
    }
}

#[test]
fn a_ladder_decision_that_cannot_be_read_back_is_not_stored() {
    let folder = ladder_after(0);
    let (server, db) = (Server::start(&folder, LADDER), database(&folder));
    let reissue = || server.command(json!({"command": "reissue", "name": "Ada"})).status;
    let decisions = || db.query_row("SELECT count(*) FROM decisions", [], |row| row.get(0));
    db.execute_batch("UPDATE decisions SET body = 'x' || body").unwrap();
    assert_eq!((reissue(), decisions()), (409, Ok(1)));
    db.execute_batch("UPDATE decisions SET body = substr(body, 2)").unwrap();
    assert_eq!((reissue(), decisions()), (200, Ok(2)));
}
