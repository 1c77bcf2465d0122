//! The ladder: in this process on a paused clock, and as the real program.

mod command;
mod edits_and_commands;
mod export;
mod harness;
mod qualifying;
mod ratings;
mod scheduling;
mod simulated;
#[cfg(all(unix, feature = "nats"))]
mod workers;

use std::collections::HashSet;

use serde_json::Value;
use snake_server::store::ReadOnlyStore;
use snake_shared::{GameId, replay::Replay};

use crate::program::{Folder, mock};

/// A ladder of short games. `top` has more keys for it, and a bot of "" connects.
fn file(top: &str, entrants: &[(&str, &str)]) -> String {
    let mut text =
        format!("name = 'Test'\n{top}\n[rules]\nwidth = 12\nheight = 12\nmax_ticks = 20\n");
    for (name, bot) in entrants {
        text += &format!("[[entrant]]\nname = '{name}'\n");
        if !bot.is_empty() {
            text += &format!("bot = '{bot}'\n");
        }
    }
    text
}

/// Checks that each game is stored once, with a replay that plays, and is counted once. Returns them.
fn check_stored_games(folder: &Folder) -> Vec<Value> {
    let games = folder.games();
    let archive = ReadOnlyStore::open(&folder.path().join("snakefest.db")).unwrap();
    let (mut seeds, mut seats) = (HashSet::new(), 0);
    for game in &games {
        assert!(seeds.insert(&game["seed"]), "twice: {game}");
        let replay = archive.reader().replay(GameId(game["game"].as_u64().unwrap())).unwrap();
        Replay::from_bytes(&replay.unwrap()).unwrap().verify().unwrap();
        seats += game["results"].as_array().unwrap().len() as u64;
    }
    let table = folder.json("export standings --format json");
    assert_eq!(table, folder.json("export standings --format json --recompute"));
    let counted = table.as_array().unwrap().iter().map(|row| row["games"].as_u64().unwrap());
    assert_eq!(counted.sum::<u64>(), seats);
    games
}
