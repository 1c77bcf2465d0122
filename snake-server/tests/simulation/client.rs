//! A client that plays well enough to keep games going, and misbehaves in every way that it can.

use std::{cell::RefCell, sync::Arc, time::Duration};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use snake_server::lobby::Arena;
use snake_shared::{
    GameId,
    wire::{
        Answering, ClientMessage, Encoding, Hello, MAGIC, PROTOCOL, Reader, ServerMessage, Steer,
    },
};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    client_log::{ClientLog, ConnectionLog, SentTurn},
    connection::Connection,
};

pub struct Shared {
    pub arena: Arc<Arena>,
    pub log: RefCell<ClientLog>,
    /// Clients are to stop acting, and only listen.
    pub closing: CancellationToken,
    pub closed: CancellationToken,
}

pub struct Client<'a> {
    shared: &'a Shared,
    rng: ChaCha8Rng,
    number: usize,
    token: Option<String>,
    human: bool,
    resume: Option<String>,
    identities: usize,
}

impl<'a> Client<'a> {
    pub fn new(
        shared: &'a Shared,
        number: usize,
        entrant: Option<(String, bool)>,
        seed: u64,
    ) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (token, human) = entrant.unzip();
        let human = human.unwrap_or(rng.random_ratio(1, 3));
        Self { shared, rng, number, token, human, resume: None, identities: 0 }
    }

    pub async fn run(mut self) {
        let mut connection = self.connect().await;
        while !self.shared.closing.is_cancelled() {
            let wait = Duration::from_millis(self.rng.random_range(1..400));
            if connection.shown.is_none() && !connection.wants_a_game {
                _ = timeout(wait, connection.read(&self.shared.arena)).await;
            }
            match self.rng.random_range(0..100) {
                choice if choice < 3 || !connection.open => {
                    self.disconnect(connection);
                    sleep(wait).await;
                    connection = self.connect().await;
                }
                3..5 => connection = self.displace(connection).await,
                5..10 => sleep(wait).await,
                10..20 => self.stray_turn(&mut connection).await,
                20..24 => self.send_garbage(&mut connection).await,
                _ => self.play_normally(&mut connection).await,
            }
            connection.settle(&self.shared.arena).await;
        }
        while connection.open
            && self
                .shared
                .closed
                .run_until_cancelled(connection.read(&self.shared.arena))
                .await
                .is_some()
        {}
        connection.record.left_waiting =
            connection.seat.as_ref().filter(|_| connection.open).map(|seat| seat.game);
        self.disconnect(connection);
    }

    async fn connect(&mut self) -> Connection {
        let (stream, far) = tokio::io::duplex(*[256, 4096].choose(&mut self.rng).unwrap());
        let (input, output) = tokio::io::split(far);
        tokio::spawn(snake_server::lobby::serve_client(
            &self.shared.arena,
            input,
            output,
            [127, 0, 0, 1].into(),
        ));
        let encoding = if self.rng.random_ratio(1, 4) { Encoding::Json } else { Encoding::Binary };
        let mut connection = Connection {
            stream,
            encoding,
            reader: Reader::of_server(encoding),
            record: ConnectionLog::default(),
            open: true,
            name: String::new(),
            seat: None,
            shown: None,
            wants_a_game: true,
        };
        if encoding == Encoding::Binary {
            connection.write(&MAGIC).await;
        }
        self.identities += 1;
        let hello = Hello {
            protocol: PROTOCOL,
            name: Some(format!("g{}-{}", self.number, self.identities)),
            human: Some(self.human),
            token: self.token.clone(),
            resume: self
                .resume
                .take()
                .filter(|_| self.token.is_none() && self.rng.random_ratio(4, 5)),
        };
        connection.send(&ClientMessage::Hello(hello)).await;
        while connection.open && connection.record.received.is_empty() {
            connection.read(&self.shared.arena).await;
        }
        if let Some(ServerMessage::Welcome(welcome)) = connection.record.received.first() {
            (connection.name, self.resume) = (welcome.name.clone(), Some(welcome.resume.clone()));
        }
        connection
    }

    fn disconnect(&self, connection: Connection) {
        self.shared.log.borrow_mut().connections.push(connection.record);
    }

    /// Opens a second connection, and goes on steering from the first.
    async fn displace(&mut self, mut older: Connection) -> Connection {
        let newer = self.connect().await;
        if newer.name == older.name {
            (older.name, older.seat) = ("displaced".into(), None);
        }
        self.stray_turn(&mut older).await;
        older.settle(&self.shared.arena).await;
        self.disconnect(older);
        newer
    }

    async fn play_normally(&mut self, connection: &mut Connection) {
        if let Some((shown, safe)) = connection.shown.take() {
            sleep(Duration::from_millis(self.rng.random_range(0..120))).await;
            self.turn(connection, Steer::Compass(safe), Some(shown).filter(|_| !self.human)).await;
            while self.rng.random_ratio(1, 6) {
                let to = self.any_turn();
                self.turn(connection, to, Some(shown).filter(|_| !self.human)).await;
            }
        } else if std::mem::take(&mut connection.wants_a_game) || self.rng.random_ratio(1, 3) {
            let pit = ["main", "annex"].choose(&mut self.rng).map(|&pit| pit.to_owned());
            let request = match self.rng.random_range(0..10) {
                _ if self.token.is_some() => ClientMessage::ready(None),
                0 => ClientMessage::Watch { game: None, pit },
                1 => ClientMessage::Watch { game: Some(self.any_tick().game), pit: None },
                _ => ClientMessage::ready(pit),
            };
            connection.settle(&self.shared.arena).await;
            connection.send(&request).await;
            // The request leaves the game if the snake is dead. If it is alive, the server refuses.
            let (seat, received) = (connection.seat.take(), connection.record.received.len());
            connection.settle(&self.shared.arena).await;
            let alive = |message: &ServerMessage| matches!(message, ServerMessage::Error(it) if it.message.contains("is alive"));
            let ended = |message: &ServerMessage| matches!(message, ServerMessage::End(_));
            let since = &connection.record.received[received..];
            if since.iter().any(alive) && !since.iter().any(ended) {
                connection.seat = connection.seat.take().or(seat);
            }
        }
    }

    /// A turn for anyone's game, early or late, or a key press.
    async fn stray_turn(&mut self, connection: &mut Connection) {
        let (to, answering) = (self.any_turn(), Some(self.any_tick()));
        let answering = answering.filter(|_| self.rng.random_ratio(3, 4));
        self.turn(connection, to, answering).await;
    }

    async fn send_garbage(&mut self, connection: &mut Connection) {
        let mut message = Vec::new();
        ClientMessage::Hello(Hello::default()).encode(connection.encoding, &mut message);
        let bytes = match self.rng.random_range(0..8) {
            0 => message.repeat(250),
            1 => vec![b'x'; 5000],
            2 => message,
            _ => {
                // The length and the line end are left alone, so the next message is still found.
                let index = self.rng.random_range(4..message.len() - 1);
                message[index] = self.rng.random_range(128..=255);
                message
            }
        };
        connection.write(&bytes).await;
    }

    async fn turn(&mut self, connection: &mut Connection, to: Steer, answering: Option<Answering>) {
        let ticks = self.ticks();
        let sender = connection.name.clone();
        let seated = connection.seat.as_ref().map(|it| it.game);
        let index = self.shared.log.borrow().turns.len();
        let turn = SentTurn { sender, to, answering, ticks: ticks.clone(), surely_in_time: false };
        self.shared.log.borrow_mut().turns.push(turn);
        connection.send(&ClientMessage::Turn { to, answering }).await;
        connection.settle(&self.shared.arena).await;
        let current = |ticks: &[(GameId, u32)]| {
            answering
                .is_some_and(|it| Some(it.game) == seated && ticks.contains(&(it.game, it.tick)))
        };
        self.shared.log.borrow_mut().turns[index].surely_in_time =
            connection.open && current(&ticks) && current(&self.ticks());
    }

    fn ticks(&self) -> Vec<(GameId, u32)> {
        let games = self.shared.arena.running_games().newest(usize::MAX).into_iter();
        games.map(|listing| (listing.game.start().game, listing.game.tick())).collect()
    }

    fn any_tick(&mut self) -> Answering {
        let (game, tick) = self.ticks().choose(&mut self.rng).copied().unwrap_or((GameId(1), 0));
        Answering { game, tick: tick.saturating_add_signed(self.rng.random_range(-2..2)) }
    }

    fn any_turn(&mut self) -> Steer {
        Steer::ALL.choose(&mut self.rng).unwrap().0
    }
}
