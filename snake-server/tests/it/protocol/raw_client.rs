//! An arena, and clients that speak raw JSON to it.

use std::{net::IpAddr, sync::Arc, time::Duration};

use serde_json::{Value, json};
use snake_server::{
    game::{Clock, Timing},
    lobby::{Arena, EntrantAuth, House, Settings},
    session::{Role, Session},
    store::Store,
};
use snake_shared::{Seed, wire::Pace};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream},
    time::timeout,
};

pub const TOKEN: &str = "right";
/// Virtual time, so it costs nothing.
const TIMEOUT: Duration = Duration::from_secs(3600);

/// Pits of `players` with no house bots or countdown, at 100 ms a tick.
pub fn settings(players: usize) -> Settings {
    let defaults = Settings::default();
    let timing = Timing { countdown: Duration::ZERO, ..defaults.timing };
    Settings {
        players,
        timing,
        house: House::None,
        seed: Seed(1),
        clock: Clock::Runtime,
        ..defaults
    }
}

pub fn lockstep(players: usize, tick_ms: u32) -> Settings {
    let timing = Timing { pace: Pace::Lockstep, tick_ms, ..settings(players).timing };
    Settings { timing, ..settings(players) }
}

/// An arena with one automated entrant, Robo, whose token is [`TOKEN`].
pub fn open(settings: Settings) -> Arc<Arena> {
    open_with(settings, Session::new("Robo", Role::Automated))
}

pub fn open_with(settings: Settings, robo: Arc<Session>) -> Arc<Arena> {
    struct Robo(Arc<Session>);

    impl EntrantAuth for Robo {
        fn admit(&self, token: &str, _: bool) -> Option<Arc<Session>> {
            (token == TOKEN).then(|| self.0.clone())
        }

        fn is_entrant(&self, name: &str) -> bool {
            name == "Robo"
        }
    }

    let arena = Arena::open(settings, Store::in_memory().unwrap());
    arena.set_entrant_auth(Arc::new(Robo(robo)));
    arena
}

pub struct RawClient {
    stream: BufReader<DuplexStream>,
    pub welcome: Value,
    /// The newest snapshot read.
    pub seen: Value,
}

impl RawClient {
    pub fn connect(arena: &Arc<Arena>) -> Self {
        Self::connect_from(arena, [127, 0, 0, 1].into())
    }

    pub fn connect_from(arena: &Arc<Arena>, address: IpAddr) -> Self {
        let (near, far) = tokio::io::duplex(8 << 10);
        let (input, output) = tokio::io::split(far);
        tokio::spawn(snake_server::lobby::serve_client(arena, input, output, address));
        Self { stream: BufReader::new(near), welcome: Value::Null, seen: Value::Null }
    }

    /// Connects and sends a hello with these fields. The reply is still to be read.
    pub async fn send_hello(arena: &Arc<Arena>, fields: Value) -> Self {
        let mut client = Self::connect(arena);
        client.say_hello(fields).await;
        client
    }

    pub async fn log_in(arena: &Arc<Arena>, fields: Value) -> Self {
        let mut client = Self::send_hello(arena, fields).await;
        client.welcome = client.expect("welcome").await;
        client
    }

    /// Logs in, asks for a game in `main`, and reads the `lobby` message.
    pub async fn ready(arena: &Arc<Arena>, fields: Value) -> Self {
        let mut client = Self::log_in(arena, fields).await;
        client.send(json!({"type": "ready"})).await;
        client.expect("lobby").await;
        client
    }

    /// Bots that have each just been shown tick 0 of the same game.
    pub async fn seated<const N: usize>(arena: &Arc<Arena>) -> [Self; N] {
        let mut clients = Vec::new();
        for _ in 0..N {
            clients.push(Self::ready(arena, json!({})).await);
        }
        for client in &mut clients {
            client.until("snapshot").await;
        }
        clients.try_into().ok().unwrap()
    }

    pub async fn say_hello(&mut self, mut fields: Value) {
        fields["type"] = json!("hello");
        fields.as_object_mut().unwrap().entry("protocol").or_insert(json!(1));
        self.send(fields).await;
    }

    pub async fn send(&mut self, message: Value) {
        self.write(format!("{message}\n").as_bytes()).await;
    }

    pub async fn write(&mut self, bytes: &[u8]) {
        self.stream.write_all(bytes).await.unwrap();
    }

    /// Answers the newest snapshot read.
    pub async fn answer(&mut self, to: &str) {
        let (game, tick) = (&self.seen["game"], &self.seen["tick"]);
        self.send(json!({"type": "turn", "to": to, "game": game, "tick": tick})).await;
    }

    pub async fn press(&mut self, to: &str) {
        self.send(json!({"type": "turn", "to": to})).await;
    }

    /// `None` once the server has closed the connection.
    pub async fn next(&mut self) -> Option<Value> {
        let mut line = String::new();
        timeout(TIMEOUT, self.stream.read_line(&mut line)).await.expect("a message").unwrap();
        let message: Value = (!line.is_empty()).then(|| serde_json::from_str(&line).unwrap())?;
        if message["type"] == "snapshot" {
            self.seen = message.clone();
        }
        Some(message)
    }

    pub async fn expect(&mut self, kind: &str) -> Value {
        let message = self.next().await.expect("an open connection");
        assert_eq!(message["type"], kind, "{message}");
        message
    }

    /// Skips to a message of this kind. An error on the way fails the test.
    pub async fn until(&mut self, kind: &str) -> Value {
        loop {
            let message = self.next().await.expect("an open connection");
            if message["type"] == kind {
                return message;
            }
            assert_ne!(message["type"], "error", "{message}");
        }
    }

    /// The direction of snake `id` on the next tick.
    pub async fn next_direction(&mut self, id: usize) -> Value {
        self.expect("snapshot").await["snakes"][id - 1]["heading"].clone()
    }

    /// Skips to an error with this code, and returns its message.
    pub async fn refused(&mut self, code: &str) -> String {
        let error = self.until("error").await;
        assert_eq!(error["code"], code, "{error}");
        error["message"].as_str().unwrap().into()
    }

    pub async fn closed_with(mut self, code: &str) -> String {
        let message = self.refused(code).await;
        assert_eq!(self.next().await, None);
        message
    }

    /// Asserts that the connection is open, and that no other error is on its way.
    pub async fn assert_open(&mut self) {
        self.send(json!({"type": "probe"})).await;
        assert!(self.refused("bad_message").await.contains("probe"));
    }
}
