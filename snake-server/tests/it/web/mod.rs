//! The web port, on real sockets. The pages themselves are tested in a browser: see tests/browser.

mod api;
mod guards;
mod socket;

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use clap::Parser;
use serde_json::{Value, json};
use snake_server::{
    arena::Settings,
    cli::{Hosting, HostingFlags},
    game::Tempo,
    store::Store,
};
use tokio::runtime::Runtime;
use tungstenite::{Message, WebSocket};

const PATIENCE: Duration = Duration::from_secs(60);

/// A server whose games have one snake, which never grows, and wait for its every turn.
struct Web {
    hosting: Hosting,
    _runtime: Runtime,
}

struct Reply {
    status: u16,
    /// In lower case.
    head: String,
    body: Vec<u8>,
}

struct Socket(WebSocket<TcpStream>);

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    hosting: HostingFlags,
}

impl Web {
    fn start(flags: &str) -> Self {
        Self::with_apples(3, flags)
    }

    fn with_apples(apples: u32, flags: &str) -> Self {
        let flags = Flags::parse_from(format!("test --port 0 {flags}").split_whitespace());
        let tempo = Tempo::headless(0);
        let mut settings = Settings { players: 1, tempo, ..Settings::default() };
        (settings.rules.growth, settings.rules.apples) = (0, apples);
        let runtime = Runtime::new().unwrap();
        let hosting = runtime.block_on(async {
            flags.hosting.bind().unwrap().open(settings, Store::in_memory().unwrap(), None).unwrap()
        });
        Self { hosting, _runtime: runtime }
    }

    /// The header that proves the host.
    fn bearer(&self) -> String {
        format!("Authorization: Bearer {}", self.hosting.console_url().split_once('#').unwrap().1)
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.hosting.web).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// `line` is a method and a path. The `Host` is the server's own unless `headers` has one.
    fn ask(&self, line: &str, headers: &[&str], body: &str) -> Reply {
        let mut request = format!("{line} HTTP/1.1\r\nContent-Length: {}\r\n", body.len());
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            request += &format!("Host: {}\r\n", self.hosting.web);
        }
        headers.iter().for_each(|header| request += &format!("{header}\r\n"));
        let mut stream = self.connect();
        // A refusal can come, and the connection be reset, before all of a request is read.
        _ = stream.write_all(format!("{request}Connection: close\r\n\r\n{body}").as_bytes());
        let mut bytes = Vec::new();
        _ = stream.read_to_end(&mut bytes);
        let gap = bytes.windows(4).position(|bytes| bytes == b"\r\n\r\n").expect("an answer");
        let head = String::from_utf8_lossy(&bytes[..gap]).to_lowercase();
        Reply { status: head[9..12].parse().unwrap(), head, body: bytes.split_off(gap + 4) }
    }

    fn get(&self, path: &str) -> Reply {
        self.ask(&format!("GET {path}"), &[], "")
    }

    /// A WebSocket that has been welcomed.
    fn join(&self, name: &str) -> Socket {
        let address = format!("ws://{}/ws", self.hosting.web);
        let mut socket = Socket(tungstenite::client(address, self.connect()).unwrap().0);
        socket.send(json!({ "type": "hello", "protocol": 1, "name": name }));
        assert_eq!(socket.receive()["type"], "welcome");
        socket
    }
}

impl Reply {
    fn text(&self) -> String {
        String::from_utf8(self.body.clone()).unwrap()
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{}", self.text()))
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
