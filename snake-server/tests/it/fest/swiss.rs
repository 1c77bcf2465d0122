//! A Swiss of pairs, new or begun by a release.

use std::{collections::BTreeSet, fs};

use serde_json::Value;

use crate::program::Folder;

const FEST: &str = "fest fest.toml --auto --port 0";

/// With this seed, the draw of stored version 1 has a rematch in round 7.
fn write_file(folder: &Folder, rounds: usize) {
    let mut text =
        format!("name = 'F'\nformat = 'swiss'\nseats = 2\ngames = 1\nrounds = {rounds}\n");
    text += "seed = 2\ntick_ms = 20000\n[rules]\nwidth = 11\nheight = 11\nmax_ticks = 30\n";
    for (number, bot) in (0..10).zip(["pathfinder", "greedy", "random"].iter().cycle()) {
        text += &format!("[[entrant]]\nname = 'E{number}'\nbot = '{bot}'\n");
    }
    fs::write(folder.join("fest.toml"), text).unwrap();
}

/// How many different pairs have met in the first `count` games.
fn pairs(games: &[Value], count: usize) -> usize {
    let name = |game: &Value, seat: usize| game["results"][seat]["name"].to_string();
    let pair = |game: &Value| BTreeSet::from([name(game, 0), name(game, 1)]);
    games[..count].iter().map(pair).collect::<BTreeSet<_>>().len()
}

/// Plays `rounds` with the draw of stored version 1, and leaves the settings as that stored them.
fn played_by_release(rounds: usize) -> Folder {
    let folder = Folder::new();
    let execute = |sql| {
        rusqlite::Connection::open(folder.join("snakefest.db")).unwrap().execute(sql, []).unwrap()
    };
    // The two draws agree on the first round. Its play-off would keep more rounds from being added.
    write_file(&folder, 1);
    folder.run(FEST).assert_output(0, &[]);
    execute("DELETE FROM games WHERE detail ->> 'round' > 1");
    execute("DELETE FROM replays WHERE seq NOT IN (SELECT seq FROM games)");
    execute(
        "UPDATE contests SET settings = json_set(settings, '$.divisions.automated.matching_from', 99)",
    );
    write_file(&folder, rounds);
    folder.run(FEST).assert_output(0, &[]);
    execute(
        "UPDATE contests SET settings = json_set(json_remove(settings, '$.divisions.automated.matching_from'), '$.version', 1)",
    );
    folder
}

#[test]
fn there_is_no_rematch_while_one_can_be_avoided_even_in_a_fest_that_a_release_began() {
    for folder in [Folder::new(), played_by_release(6)] {
        write_file(&folder, 7);
        folder.run(FEST).assert_output(0, &[]);
        assert_eq!(pairs(&folder.games(), 35), 35);
    }
}

#[test]
fn a_rematch_that_a_release_played_stays() {
    let folder = played_by_release(7);
    let stored = || (folder.games(), folder.json("export standings --format json"));
    let before = stored();
    assert_eq!(pairs(&before.0, 35), 34);
    folder.run(FEST).assert_output(0, &[]);
    assert_eq!(stored(), before);
}
