//! The real program, with a database, a key or a disk that lets it down.

mod damage;
mod key;
#[cfg(unix)]
mod moved;
mod pauses;
#[cfg(unix)]
mod unwritable;

use std::net::TcpStream;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::program::{Folder, Reply, Running, request};

const LADDER: &str = "ladder ladder.toml --port 0";

/// A folder with a ladder and a fest, each of two built-in bots.
fn contests() -> Folder {
    let folder = Folder::new();
    let rest = "entrant = [{name = 'Ada', bot = 'greedy'}, {name = 'Bob', bot = 'random'}]\n\
                [rules]\nwidth = 12\nheight = 12\nmax_ticks = 20\n";
    folder.write("ladder.toml", &format!("name = 'Ladder'\ngames_per_hour = 72000\n{rest}"));
    folder.write("fest.toml", &format!("name = 'Fest'\n{rest}"));
    folder
}

fn ladder_after(games: usize) -> Folder {
    let folder = contests();
    folder.text(&format!("{LADDER} --games {games}"));
    folder
}

fn database(folder: &Folder) -> Connection {
    Connection::open(folder.join("snakefest.db")).unwrap()
}

struct Server {
    running: Running,
    web_address: String,
    secret: String,
}

impl Server {
    fn start(folder: &Folder, line: &str) -> Self {
        let running = folder.start(line);
        let console = running.after("Console:");
        let (address, secret) = console.trim()["http://".len()..].split_once("/host#").unwrap();
        Self { running, web_address: address.into(), secret: secret.into() }
    }

    fn request(&self, line: &str, body: &str) -> Reply {
        let bearer = format!("Authorization: Bearer {}", self.secret);
        let stream = TcpStream::connect(&self.web_address).unwrap();
        request(stream, line, &[&bearer, "Content-Type: application/json"], body)
    }

    fn get(&self, path: &str) -> Value {
        self.request(&format!("GET /api/{path}"), "").json()
    }

    fn command(&self, command: Value) -> Reply {
        self.request("POST /api/host/commands", &command.to_string())
    }

    fn set_paused(&self, paused: bool) {
        let command = if paused { "pause" } else { "resume" };
        assert_eq!(self.command(json!({"command": command})).status, 200);
    }
}
