//! The game, shared by all sessions, and a mailbox for each of them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::mpsc;

use crate::game::{Departure, Game, Mail, Player};
use crate::protocol::{Response, Then};

/// A session empties its mailbox before it passes on a line, and no line leads to more than four
/// responses to its sender. A mailbox that filled up even so would end its session.
const MAILBOX: usize = 8;

pub struct Hub<G> {
    shared: Arc<Mutex<Shared<G>>>,
    max_sessions: usize,
    joined: u64,
}

/// One session's link to the game.
pub struct Seat<G> {
    shared: Arc<Mutex<Shared<G>>>,
    player: Player,
    mailbox: mpsc::Receiver<Response>,
}

struct Shared<G> {
    game: G,
    mailboxes: HashMap<Player, mpsc::Sender<Response>>,
}

impl<G: Game> Hub<G> {
    pub fn new(game: G, max_sessions: usize) -> Self {
        let mailboxes = HashMap::new();
        Self { shared: Arc::new(Mutex::new(Shared { game, mailboxes })), max_sessions, joined: 0 }
    }

    /// A seat with the greeting in its mailbox, or `None` if the server is full.
    pub fn join(&mut self) -> Option<Seat<G>> {
        let mut shared = lock(&self.shared);
        if shared.mailboxes.len() >= self.max_sessions {
            return None;
        }
        let player = Player(self.joined);
        self.joined += 1;
        let (sender, mailbox) = mpsc::channel(MAILBOX);
        shared.mailboxes.insert(player, sender);
        let greeting = shared.game.join(player);
        shared.deliver(vec![(player, greeting)]);
        Some(Seat { shared: Arc::clone(&self.shared), player, mailbox })
    }

    pub fn shut_down(self) {
        for (_, mailbox) in lock(&self.shared).mailboxes.drain() {
            let _ = mailbox.try_send(Response::close("The server is shutting down - goodbye!"));
        }
    }
}

impl<G: Game> Seat<G> {
    pub async fn response(&mut self) -> Option<Response> {
        self.mailbox.recv().await
    }

    pub fn answer(&self, line: &str) {
        let mut shared = lock(&self.shared);
        let mail = shared.game.answer(self.player, line);
        shared.deliver(mail);
    }

    /// Harmless once the session is over.
    pub fn leave(&self, why: Departure) {
        let mut shared = lock(&self.shared);
        let mail = shared.game.leave(self.player, why);
        shared.deliver(mail);
    }
}

impl<G> Shared<G> {
    fn deliver(&mut self, mail: Mail) {
        for (player, response) in mail {
            let last = response.then == Then::Close;
            if let Some(mailbox) = self.mailboxes.get(&player)
                && (mailbox.try_send(response).is_err() || last)
            {
                self.mailboxes.remove(&player);
            }
        }
    }
}

fn lock<G>(shared: &Mutex<Shared<G>>) -> MutexGuard<'_, Shared<G>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
