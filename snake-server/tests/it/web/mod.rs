//! The web port, on real sockets. The pages themselves are tested in a browser: see tests/browser.

mod access;
mod api;
mod drawings;
mod replays;
mod socket;
mod starters;

use std::{net::TcpStream, time::Duration};

use clap::Parser;
use serde_json::{Value, json};
use snake_server::{
    cli::{RunningServer, ServerFlags},
    game::Timing,
    lobby::Settings,
    store::Store,
};
use tokio::runtime::Runtime;
use tungstenite::{Message, WebSocket};

use crate::program::{Reply, request};

const TIMEOUT: Duration = Duration::from_secs(60);

/// A server whose games have one snake, which never grows, and wait for its every turn.
struct WebServer {
    server: RunningServer,
    _runtime: Runtime,
}

struct Socket(WebSocket<TcpStream>);

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    server: ServerFlags,
}

impl WebServer {
    fn start(flags: &str) -> Self {
        Self::with_apples(3, flags)
    }

    fn with_apples(apples: u32, flags: &str) -> Self {
        let flags = Flags::parse_from(format!("test --port 0 {flags}").split_whitespace());
        let timing = Timing::headless(0);
        let mut settings = Settings { players: 1, timing, ..Settings::default() };
        (settings.rules.growth, settings.rules.apples) = (0, apples);
        let runtime = Runtime::new().unwrap();
        let server = runtime.block_on(async {
            flags
                .server
                .bind(&[])
                .unwrap()
                .open(settings, Store::in_memory().unwrap(), None)
                .unwrap()
        });
        Self { server, _runtime: runtime }
    }

    /// The header that authenticates the host.
    fn bearer(&self) -> String {
        format!("Authorization: Bearer {}", self.server.console_url().split_once('#').unwrap().1)
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.server.web).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    fn request(&self, line: &str, headers: &[&str], body: &str) -> Reply {
        request(self.connect(), line, headers, body)
    }

    fn get(&self, path: &str) -> Reply {
        self.request(&format!("GET {path}"), &[], "")
    }

    /// A WebSocket that has been welcomed.
    fn join(&self, name: &str) -> Socket {
        let address = format!("ws://{}/ws", self.server.web);
        let mut socket = Socket(tungstenite::client(address, self.connect()).unwrap().0);
        socket.send(json!({ "type": "hello", "protocol": 1, "name": name }));
        assert_eq!(socket.receive()["type"], "welcome");
        socket
    }
}

impl Socket {
    fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    fn receive(&mut self) -> Value {
        serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap()
    }

    /// Circles for `ticks`, then goes straight into the wall. Returns the snapshots and the end.
    fn play(&mut self, ticks: u64) -> (Vec<Value>, Value) {
        self.send(json!({ "type": "ready" }));
        let mut snapshots = Vec::new();
        loop {
            let message = self.receive();
            if message["type"] == "end" {
                return (snapshots, message);
            } else if message["type"] == "snapshot" {
                let (game, tick) = (&message["game"], message["tick"].as_u64().unwrap());
                let to = if tick < ticks { "right" } else { "straight" };
                self.send(json!({ "type": "turn", "to": to, "game": game, "tick": tick }));
                snapshots.push(message);
            }
        }
    }
}
