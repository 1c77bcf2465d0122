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
    diary::{Connection, Diary, SentTurn},
    line::Line,
};

pub struct Surroundings {
    pub arena: Arc<Arena>,
    pub diary: RefCell<Diary>,
    /// Clients are to stop acting, and only listen.
    pub closing: CancellationToken,
    pub closed: CancellationToken,
}

pub struct Client<'a> {
    around: &'a Surroundings,
    random: ChaCha8Rng,
    number: usize,
    token: Option<String>,
    human: bool,
    resume: Option<String>,
    identities: usize,
}

impl<'a> Client<'a> {
    pub fn new(
        around: &'a Surroundings,
        number: usize,
        entrant: Option<(String, bool)>,
        seed: u64,
    ) -> Self {
        let (mut random, (token, human)) = (ChaCha8Rng::seed_from_u64(seed), entrant.unzip());
        let human = human.unwrap_or(random.random_ratio(1, 3));
        Self { around, random, number, token, human, resume: None, identities: 0 }
    }

    pub async fn run(mut self) {
        let mut line = self.connect().await;
        while !self.around.closing.is_cancelled() {
            let wait = Duration::from_millis(self.random.random_range(1..400));
            if line.shown.is_none() && !line.wants_a_game {
                _ = timeout(wait, line.read(&self.around.arena)).await;
            }
            match self.random.random_range(0..100) {
                choice if choice < 3 || !line.open => {
                    self.hang_up(line);
                    sleep(wait).await;
                    line = self.connect().await;
                }
                3..5 => line = self.displace(line).await,
                5..10 => sleep(wait).await,
                10..20 => self.stray_turn(&mut line).await,
                20..24 => self.nonsense(&mut line).await,
                _ => self.behave(&mut line).await,
            }
            line.settle(&self.around.arena).await;
        }
        while line.open
            && self.around.closed.run_until_cancelled(line.read(&self.around.arena)).await.is_some()
        {
        }
        line.record.left_waiting = line.seat.as_ref().filter(|_| line.open).map(|seat| seat.game);
        self.hang_up(line);
    }

    async fn connect(&mut self) -> Line {
        let (stream, far) = tokio::io::duplex(*[256, 4096].choose(&mut self.random).unwrap());
        let (input, output) = tokio::io::split(far);
        tokio::spawn(snake_server::lobby::serve_client(
            &self.around.arena,
            input,
            output,
            [127, 0, 0, 1].into(),
        ));
        let encoding =
            if self.random.random_ratio(1, 4) { Encoding::Json } else { Encoding::Binary };
        let (reader, record, name) =
            (Reader::of_server(encoding), Connection::default(), String::new());
        let mut line = Line {
            stream,
            encoding,
            reader,
            record,
            open: true,
            name,
            seat: None,
            shown: None,
            wants_a_game: true,
        };
        if encoding == Encoding::Binary {
            line.write(&MAGIC).await;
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
                .filter(|_| self.token.is_none() && self.random.random_ratio(4, 5)),
        };
        line.send(&ClientMessage::Hello(hello)).await;
        while line.open && line.record.heard.is_empty() {
            line.read(&self.around.arena).await;
        }
        if let Some(ServerMessage::Welcome(welcome)) = line.record.heard.first() {
            (line.name, self.resume) = (welcome.name.clone(), Some(welcome.resume.clone()));
        }
        line
    }

    fn hang_up(&self, line: Line) {
        self.around.diary.borrow_mut().connections.push(line.record);
    }

    /// Opens a second connection, and goes on steering from the first.
    async fn displace(&mut self, mut older: Line) -> Line {
        let newer = self.connect().await;
        if newer.name == older.name {
            (older.name, older.seat) = ("displaced".into(), None);
        }
        self.stray_turn(&mut older).await;
        older.settle(&self.around.arena).await;
        self.hang_up(older);
        newer
    }

    async fn behave(&mut self, line: &mut Line) {
        if let Some((shown, safe)) = line.shown.take() {
            sleep(Duration::from_millis(self.random.random_range(0..120))).await;
            self.turn(line, Steer::Compass(safe), Some(shown).filter(|_| !self.human)).await;
            while self.random.random_ratio(1, 6) {
                let to = self.any_turn();
                self.turn(line, to, Some(shown).filter(|_| !self.human)).await;
            }
        } else if std::mem::take(&mut line.wants_a_game) || self.random.random_ratio(1, 3) {
            let pit = ["main", "annex"].choose(&mut self.random).map(|&pit| pit.to_owned());
            let request = match self.random.random_range(0..10) {
                _ if self.token.is_some() => ClientMessage::Ready { pit: None },
                0 => ClientMessage::Watch { game: None, pit },
                1 => ClientMessage::Watch { game: Some(self.any_tick().game), pit: None },
                _ => ClientMessage::Ready { pit },
            };
            line.settle(&self.around.arena).await;
            line.send(&request).await;
            // A dead snake has now given its game up. A living one has not, and is told so.
            let (seat, heard) = (line.seat.take(), line.record.heard.len());
            line.settle(&self.around.arena).await;
            let alive = |message: &ServerMessage| matches!(message, ServerMessage::Error(it) if it.message.contains("is alive"));
            let ended = |message: &ServerMessage| matches!(message, ServerMessage::End(_));
            let since = &line.record.heard[heard..];
            if since.iter().any(alive) && !since.iter().any(ended) {
                line.seat = line.seat.take().or(seat);
            }
        }
    }

    /// A turn for anyone's game, early or late, or a key press.
    async fn stray_turn(&mut self, line: &mut Line) {
        let (to, answering) = (self.any_turn(), Some(self.any_tick()));
        let answering = answering.filter(|_| self.random.random_ratio(3, 4));
        self.turn(line, to, answering).await;
    }

    async fn nonsense(&mut self, line: &mut Line) {
        let mut message = Vec::new();
        ClientMessage::Hello(Hello::default()).encode(line.encoding, &mut message);
        let bytes = match self.random.random_range(0..8) {
            0 => message.repeat(250),
            1 => vec![b'x'; 5000],
            2 => message,
            _ => {
                // The length and the line end are left alone, so the next message is still found.
                let place = self.random.random_range(4..message.len() - 1);
                message[place] = self.random.random_range(128..=255);
                message
            }
        };
        line.write(&bytes).await;
    }

    async fn turn(&mut self, line: &mut Line, to: Steer, answering: Option<Answering>) {
        let (ticks, sender, seated) =
            (self.ticks(), line.name.clone(), line.seat.as_ref().map(|it| it.game));
        let place = self.around.diary.borrow().turns.len();
        let turn = SentTurn { sender, to, answering, ticks: ticks.clone(), surely_in_time: false };
        self.around.diary.borrow_mut().turns.push(turn);
        line.send(&ClientMessage::Turn { to, answering }).await;
        line.settle(&self.around.arena).await;
        let current = |ticks: &[(GameId, u32)]| {
            answering
                .is_some_and(|it| Some(it.game) == seated && ticks.contains(&(it.game, it.tick)))
        };
        self.around.diary.borrow_mut().turns[place].surely_in_time =
            line.open && current(&ticks) && current(&self.ticks());
    }

    fn ticks(&self) -> Vec<(GameId, u32)> {
        let games = self.around.arena.running_games().newest(usize::MAX).into_iter();
        games.map(|listing| (listing.game.start().game, listing.game.tick())).collect()
    }

    fn any_tick(&mut self) -> Answering {
        let (game, tick) = self.ticks().choose(&mut self.random).copied().unwrap_or((GameId(1), 0));
        Answering { game, tick: tick.saturating_add_signed(self.random.random_range(-2..2)) }
    }

    fn any_turn(&mut self) -> Steer {
        Steer::ALL.choose(&mut self.random).unwrap().0
    }
}
