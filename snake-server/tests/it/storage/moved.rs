//! A database that is renamed, deleted or replaced under a running server.

use std::fs;

use super::{LADDER, Server, contests, ladder_after};
use crate::program::{Folder, eventually};

const RESCUED: &str = "snakefest.db.rescued";

fn rename(folder: &Folder, from: &str, to: &str) {
    fs::rename(folder.join(from), folder.join(to)).unwrap();
}

fn delete(folder: &Folder, suffixes: &[&str]) {
    for suffix in suffixes {
        fs::remove_file(folder.join(&format!("snakefest.db{suffix}"))).unwrap();
    }
}

fn games_in(folder: &Folder, file: &str) -> u64 {
    folder.json(&format!("export games --format json --db {file}")).as_array().unwrap().len() as u64
}

/// Waits until the ladder has reported more than `games` games, and returns how many.
fn more_than(server: &Server, games: u64) -> u64 {
    eventually(|| server.get("ladder")["games"].as_u64().filter(|&now| now > games))
}

fn wait_for_pause(server: &Server, route: &str) {
    server.running.after("All its games are saved in");
    let notice = eventually(|| server.get(route)["paused"].as_str().map(String::from));
    assert!(notice.contains("moved") && !notice.contains("snakefest.db"), "{notice}");
}

#[test]
fn a_ladder_pauses_until_its_database_is_back_and_loses_no_game() {
    let folder = contests();
    let server = Server::start(&folder, LADDER);
    let mut reported = 0;
    for how in ["renamed", "deleted", "replaced"] {
        more_than(&server, reported);
        match how {
            "renamed" => rename(&folder, "snakefest.db", "other.db"),
            "deleted" => delete(&folder, &["", "-wal", "-shm", ".lock"]),
            _ => fs::rename(ladder_after(1).join("snakefest.db"), folder.join("snakefest.db"))
                .unwrap(),
        }
        wait_for_pause(&server, "ladder");
        reported = server.get("ladder")["games"].as_u64().unwrap();
        assert!(games_in(&folder, RESCUED) >= reported, "{how}");
        rename(&folder, if how == "renamed" { "other.db" } else { RESCUED }, "snakefest.db");
        _ = fs::remove_file(folder.join(RESCUED));
        server.running.after("is open again");
    }
    reported = more_than(&server, reported);
    assert!(folder.failure("serve --port 0", 1).contains("another server"));
    server.running.kill();
    assert!(games_in(&folder, "snakefest.db") >= reported);
    folder.text("backup checked.db");
}

#[test]
fn a_deleted_log_is_made_again_and_loses_no_game() {
    let folder = contests();
    let server = Server::start(&folder, LADDER);
    let before = more_than(&server, 0);
    delete(&folder, &["-wal"]);
    server.running.after("is open again");
    let reported = more_than(&server, before + 5);
    server.running.kill();
    assert!(games_in(&folder, "snakefest.db") >= reported);
}

#[test]
fn an_idle_server_notices_too_and_does_not_stop_as_if_all_were_well() {
    for line in ["serve --port 0", "fest fest.toml --port 0"] {
        let folder = ladder_after(3);
        let mut server = Server::start(&folder, line);
        delete(&folder, &[""]);
        if line.starts_with("fest") {
            wait_for_pause(&server, "fest");
        } else {
            server.running.after("All its games are saved in");
        }
        assert_eq!(server.get("games")["games"].as_array().unwrap().len(), 3);
        assert_eq!(server.running.stop_with("TERM").code(), Some(1));
        folder.start(line).after("rescued holds the games");
        assert_eq!(games_in(&folder, RESCUED), 3);
    }
}
