//! `export` and `backup`.

use std::collections::HashMap;

use super::{check_stored_games, file};
use crate::program::{Folder, eventually};

const BOTS: &[(&str, &str)] = &[("=1+2", "greedy"), ("Zoë, \"Z\"", "random")];

fn played(games: u32) -> Folder {
    let folder = Folder::new();
    folder.write("ladder.toml", &file("games_per_hour = 36000", BOTS));
    folder.text(&format!("ladder ladder.toml --port 0 --games {games}"));
    folder
}

fn rows(folder: &Folder, what: &str) -> Vec<HashMap<String, String>> {
    let text = folder.text(&format!("export {what}"));
    assert!(text.starts_with('\u{FEFF}') && text.ends_with("\r\n"));
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn every_sheet_describes_the_same_games() {
    let folder = played(6);
    let [games, standings, ratings, head_to_head] =
        ["games", "standings", "ratings", "head-to-head"].map(|what| rows(&folder, what));
    assert_eq!([games.len(), standings.len(), ratings.len(), head_to_head.len()], [12, 2, 12, 2]);
    for name in ["'=1+2", "Zoë, \"Z\""] {
        let is_its = |row: &&HashMap<String, String>| row["name"] == name;
        let standing = standings.iter().find(is_its).unwrap();
        let number = |key: &str| standing[key].parse::<usize>().unwrap();
        assert_eq!(ratings.iter().rfind(is_its).unwrap()["rating"], standing["rating"]);
        assert_eq!(head_to_head.iter().find(is_its).unwrap()["above"], standing["wins"]);
        let died = |cause| games.iter().filter(is_its).filter(|row| row["cause"] == cause).count();
        assert_eq!((died(""), died("head_on")), (number("survived"), number("deaths_head_on")));
        assert!(standing.contains_key("thinking_p99_ms"));
    }
    assert!(folder.games()[0]["results"].to_string().contains("\"=1+2\""));
}

#[test]
fn what_is_not_there_is_refused_with_what_is() {
    assert!(Folder::new().failure("export games", 2).contains("no database"));
    let folder = played(1);
    folder.write("other.toml", &file("", BOTS).replace("'Test'", "'Other'"));
    folder.text("ladder other.toml --port 0 --games 2");
    for (arguments, complaint) in [
        ("standings", "\"Test\", \"Other\": choose one with --contest"),
        ("games --contest Tset", "did you mean \"Test\""),
        ("ratings --contest test --season 2", "its latest is 1"),
    ] {
        let error = folder.failure(&format!("export {arguments}"), 2);
        assert!(error.contains(complaint), "{error}");
    }
    assert_eq!(
        [rows(&folder, "games").len(), rows(&folder, "games --contest Other").len()],
        [6, 4]
    );
}

#[test]
fn a_running_server_refuses_a_second_and_can_be_backed_up() {
    let (folder, elsewhere) = (played(1), Folder::new());
    let running = folder.start("ladder ladder.toml --port 0");
    let seen = eventually(|| Some(folder.games()).filter(|games| games.len() > 2));
    assert!(folder.failure("ladder ladder.toml --port 0", 1).contains("another server"));
    let backup = format!("backup '{}'", elsewhere.path().join("snakefest.db").display());
    folder.text(&backup);
    assert!(folder.failure(&backup, 2).contains("never replaces"));
    running.kill();
    assert!(check_stored_games(&elsewhere).starts_with(&seen));
}

#[test]
fn a_field_that_is_refitted_in_the_background_ends_as_a_recount_does() {
    let names: Vec<_> = (0..50).map(|bot| format!("Bot {bot}")).collect();
    let bots: Vec<_> = names.iter().map(|name| (name.as_str(), "greedy")).collect();
    let folder = Folder::new();
    folder.write("ladder.toml", &file("", &bots));
    let live = folder.json("ladder ladder.toml --port 0 --games 60 --json");
    let recounted = folder.json("export standings --format json --recompute");
    assert_eq!(live["games"], 60);
    for (row, key) in (0..50).flat_map(|row| ["name", "rating", "provisional"].map(|it| (row, it)))
    {
        assert_eq!(live["standings"][row][key], recounted[row][key]);
    }
    assert!(rows(&folder, "standings").iter().all(|row| row["provisional"] == "true"));
}

#[test]
fn output_gets_the_same_bytes_and_never_replaces_the_database_or_a_file_with_a_failed_export() {
    let folder = played(1);
    assert_eq!(folder.text("export standings --output sheet.csv"), "");
    let sheet = folder.text("export standings");
    assert_eq!(folder.read("sheet.csv"), sheet);
    folder.failure("export standings --contest Other --output sheet.csv", 2);
    assert_eq!(folder.read("sheet.csv"), sheet);
    for own in ["./snakefest.db", "snakefest.db.key"] {
        assert!(
            folder.failure(&format!("export games --output {own}"), 2).contains("would replace")
        );
    }
    assert!(
        folder.failure("export games --output no/sheet.csv", 1).contains("folder does not exist")
    );
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        folder.text("export tokens --output sheet.csv");
        assert_eq!(folder.join("sheet.csv").metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}

#[test]
fn a_contests_replays_are_exported_and_no_other_file_is_replaced() {
    let folder = played(2);
    folder.write("other.toml", &file("", BOTS).replace("'Test'", "'Other'"));
    folder.text("ladder other.toml --port 0 --games 1");
    let files = |name| std::fs::read_dir(folder.join(name)).unwrap().count();
    folder.text("export replays out/other --contest Other");
    assert_eq!(files("out/other"), 1);
    for _ in 0..2 {
        folder.text("export replays all");
    }
    assert_eq!(files("all"), 3);
    let games = folder.games();
    for game in &games {
        let bytes = std::fs::read(folder.join(&format!("all/{}.replay", game["game"]))).unwrap();
        let replay = snake_shared::Replay::from_bytes(&bytes).unwrap();
        assert_eq!(game["ticks"], replay.verify().unwrap().tick());
    }
    let first = format!("all/{}.replay", games[0]["game"]);
    folder.write(&first, "mine");
    assert!(folder.failure("export replays all", 1).contains("a different file has that name"));
    assert_eq!(folder.read(&first), "mine");
    assert!(folder.failure("export replays", 2).contains("<DIR>"));
    assert!(folder.failure("export games all", 2).contains("only replays"));
}
