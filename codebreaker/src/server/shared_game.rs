//! The game, shared by all sessions, and a queue of responses for each of them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::mpsc;

use crate::game::{Game, LeaveReason, PlayerId, Responses};
use crate::protocol::{NextStep, Response};

/// A session empties its queue before it passes on a line, and no line leads to more than four
/// responses to its sender. If a queue fills up anyway, its session ends.
const QUEUE_CAPACITY: usize = 8;

pub struct SharedGame<G> {
    shared: Arc<Mutex<State<G>>>,
    max_sessions: usize,
    joined: u64,
}

/// One session's link to the game.
pub struct Seat<G> {
    shared: Arc<Mutex<State<G>>>,
    player: PlayerId,
    queue: mpsc::Receiver<Response>,
}

struct State<G> {
    game: G,
    queues: HashMap<PlayerId, mpsc::Sender<Response>>,
}

impl<G: Game> SharedGame<G> {
    pub fn new(game: G, max_sessions: usize) -> Self {
        let queues = HashMap::new();
        Self { shared: Arc::new(Mutex::new(State { game, queues })), max_sessions, joined: 0 }
    }

    /// A seat with the greeting in its queue, or `None` if the server is full.
    pub fn join(&mut self) -> Option<Seat<G>> {
        let mut shared = lock(&self.shared);
        if shared.queues.len() >= self.max_sessions {
            return None;
        }
        let player = PlayerId(self.joined);
        self.joined += 1;
        let (sender, queue) = mpsc::channel(QUEUE_CAPACITY);
        shared.queues.insert(player, sender);
        let greeting = shared.game.join(player);
        shared.deliver(vec![(player, greeting)]);
        Some(Seat { shared: Arc::clone(&self.shared), player, queue })
    }

    pub fn shut_down(self) {
        for (_, queue) in lock(&self.shared).queues.drain() {
            let _ = queue.try_send(Response::close("The server is shutting down - goodbye!"));
        }
    }
}

impl<G: Game> Seat<G> {
    pub async fn response(&mut self) -> Option<Response> {
        self.queue.recv().await
    }

    pub fn answer(&self, line: &str) {
        let mut shared = lock(&self.shared);
        let responses = shared.game.answer(self.player, line);
        shared.deliver(responses);
    }

    /// Does nothing if the session is already over.
    pub fn leave(&self, reason: LeaveReason) {
        let mut shared = lock(&self.shared);
        let responses = shared.game.leave(self.player, reason);
        shared.deliver(responses);
    }
}

impl<G> State<G> {
    fn deliver(&mut self, responses: Responses) {
        for (player, response) in responses {
            let last = response.then == NextStep::Close;
            if let Some(queue) = self.queues.get(&player)
                && (queue.try_send(response).is_err() || last)
            {
                self.queues.remove(&player);
            }
        }
    }
}

fn lock<G>(shared: &Mutex<State<G>>) -> MutexGuard<'_, State<G>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
