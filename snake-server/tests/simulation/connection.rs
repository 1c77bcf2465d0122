//! One connection of a simulated client, and what it knows of its game.

use std::time::Duration;

use futures_util::FutureExt;
use snake_server::lobby::Arena;
use snake_shared::{
    Direction, Turn,
    wire::{Answering, ClientMessage, Encoding, Reader, ServerMessage, Start},
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, DuplexStream},
    time::timeout,
};

use crate::client_log::ConnectionLog;

pub struct Connection {
    pub stream: DuplexStream,
    pub encoding: Encoding,
    pub reader: Reader,
    pub record: ConnectionLog,
    pub open: bool,
    /// As its `welcome` gave it.
    pub name: String,
    /// The game in which it has a seat, and has not asked for anything else.
    pub seat: Option<Start>,
    /// The newest snapshot, if it is not yet answered, and a safe direction in it.
    pub shown: Option<(Answering, Direction)>,
    pub wants_a_game: bool,
}

impl Connection {
    pub async fn send(&mut self, message: &ClientMessage) {
        let mut bytes = Vec::new();
        message.encode(self.encoding, &mut bytes);
        self.write(&bytes).await;
    }

    pub async fn write(&mut self, bytes: &[u8]) {
        self.open &= self.stream.write_all(bytes).await.is_ok();
    }

    /// Virtual time moves only when nothing is left to do, so after a silent millisecond each side
    /// has read all that the other has said.
    pub async fn settle(&mut self, arena: &Arena) {
        while self.open && timeout(Duration::from_millis(1), self.read(arena)).await.is_ok() {}
    }

    /// Waits for bytes, and takes in the messages that they finish. It is safe to cancel.
    pub async fn read(&mut self, arena: &Arena) {
        let mut chunk = [0; 4096];
        let count = self.stream.read(&mut chunk).await.unwrap();
        self.open &= count > 0;
        self.reader.push(&chunk[..count]);
        while let Some(frame) = self.reader.next_frame().unwrap() {
            let message = ServerMessage::decode(frame).unwrap().unwrap();
            self.on_message(&message, arena);
            self.record.received.push(message);
        }
    }

    fn on_message(&mut self, message: &ServerMessage, arena: &Arena) {
        match message {
            ServerMessage::Start(start) => {
                self.seat = Some(start.clone()).filter(|start| start.you.is_some());
                self.wants_a_game = false;
            }
            ServerMessage::Snapshot(snapshot) => {
                let Some(Start { you: Some(you), rules, .. }) = self.seat else { return };
                let (pit, game, tick) =
                    (snapshot.to_pit(rules).unwrap(), snapshot.game, snapshot.tick);
                let snake = pit.snake(you);
                let directions = [Turn::Left, Turn::Straight, Turn::Right]
                    .map(|turn| snake.heading().turned(turn));
                let mut directions = directions.into_iter().cycle().skip(tick as usize).take(3);
                let safe = snake.head().and_then(|head| {
                    directions.find(|&direction| pit.is_safe(head.step(direction)))
                });
                self.shown = safe.map(|safe| (Answering { game, tick }, safe));
            }
            ServerMessage::End(outcome) => {
                let game = outcome.game;
                let stored = arena.store().read(move |db| db.game(game)).now_or_never();
                assert!(
                    stored.unwrap().unwrap().is_some(),
                    "game {game} ended before it was stored"
                );
                (self.seat, self.wants_a_game) = (None, true);
            }
            ServerMessage::Error(error) => self.open &= !error.code.closes(),
            _ => {}
        }
    }
}
