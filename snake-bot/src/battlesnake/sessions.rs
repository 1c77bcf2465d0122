//! The games that a served strategy is playing in, each with a player of its own.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use snake_client::{
    Direction, GameId, MAX_SNAKES, Player,
    in_process::InProcessPlayer,
    shared::{
        names,
        wire::{Pace, Start},
    },
};

use super::{api, translation};
use crate::Strategy;

/// An engine that crashes sends no `/end`, so past this many the session that has been idle longest
/// is dropped. That costs little: every request holds the whole position.
const MAX_SESSIONS: usize = 32;
/// The timeout includes the round trip. A quarter of it is kept back for that, up to this.
const MAX_NETWORK_MARGIN: Duration = Duration::from_millis(100);
const MAX_MOVE_TIME: Duration = Duration::from_secs(10);

/// The API's ids of a game and of a snake: one server may steer several snakes in a game.
type Key = (String, String);

pub(super) struct Sessions {
    strategy: Strategy,
    idle: Mutex<HashMap<Key, (Instant, Session)>>,
}

struct Session {
    /// The API's id for each snake, so that snakes keep their numbers when one dies.
    seats: Vec<String>,
    you: usize,
    size: (u32, u32),
    player: InProcessPlayer<Box<dyn Player + Send>>,
}

impl Sessions {
    pub fn new(strategy: Strategy) -> Self {
        Self { strategy, idle: Mutex::default() }
    }

    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// Chooses a move, without blocking other games. It works even if no `/start` came first.
    pub fn choose(&self, request: &api::Request, arrived: Instant) -> Result<Direction, String> {
        let key = key(request);
        let known = self.lock().remove(&key).map(|(_, session)| session);
        let mut session = match known.filter(|session| session.continues(request)) {
            Some(session) => session,
            None => Session::new(self.strategy, request)?,
        };
        let pit =
            translation::to_pit(request, &session.seats).map_err(|error| error.to_string())?;
        if !pit.snake(session.you).is_alive() {
            return Err("`you` is not on the board".into());
        }
        let timeout = Duration::from_millis(request.game.timeout.into()).min(MAX_MOVE_TIME);
        let due = arrived + (timeout - (timeout / 4).min(MAX_NETWORK_MARGIN));
        let direction = session.player.direction(&pit, Some(due));
        self.keep(key, session);
        Ok(direction)
    }

    pub fn end(&self, request: &api::Request) {
        self.lock().remove(&key(request));
    }

    fn keep(&self, key: Key, session: Session) {
        let mut idle = self.lock();
        idle.insert(key, (Instant::now(), session));
        if idle.len() > MAX_SESSIONS {
            let oldest = idle.values().map(|&(since, _)| since).min();
            idle.retain(|_, (since, _)| Some(*since) != oldest);
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Key, (Instant, Session)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Session {
    fn new(strategy: Strategy, request: &api::Request) -> Result<Self, String> {
        let api::Board { snakes, width, height, .. } = &request.board;
        if snakes.len() > MAX_SNAKES {
            return Err(format!("a pit holds at most {MAX_SNAKES} snakes"));
        }
        let seats: Vec<_> = snakes.iter().map(|snake| snake.id.clone()).collect();
        let index = seats.iter().position(|id| *id == request.you.id);
        let you = 1 + index.ok_or("`you` is not on the board")?;
        let pit = translation::to_pit(request, &seats).map_err(|error| error.to_string())?;
        let names: Vec<_> = snakes.iter().map(|snake| names::printable(&snake.name)).collect();
        let ids = request.game.id.bytes().chain(request.you.id.bytes());
        let bot_seed = ids.fold(0u32, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
        let game = GameId(bot_seed.into());
        let start = Start::new(game, Pace::Lockstep, request.game.timeout, *pit.rules(), &names);
        let player =
            InProcessPlayer::new(strategy.player(), Start { you: Some(you), bot_seed, ..start });
        Ok(Self { seats, you, size: (*width, *height), player })
    }

    fn continues(&self, request: &api::Request) -> bool {
        let api::Board { snakes, width, height, .. } = &request.board;
        (*width, *height) == self.size && snakes.iter().all(|snake| self.seats.contains(&snake.id))
    }
}

fn key(request: &api::Request) -> Key {
    (request.game.id.clone(), request.you.id.clone())
}

#[cfg(test)]
mod tests {
    use snake_client::{Game, Rules, Seed};

    use super::*;

    #[test]
    fn games_that_never_end_are_forgotten_oldest_first() {
        let game = Game::new(Rules::BATTLESNAKE, 2, Seed(1)).unwrap();
        let request = |number: usize| {
            let board = translation::to_board(game.pit(), |_| None);
            let game = translation::to_game(number.to_string(), game.pit(), 500);
            api::Request { game, turn: 0, you: board.snakes[0].clone(), board }
        };
        let sessions = Sessions::new(Strategy::Greedy);
        for number in 0..=MAX_SESSIONS {
            sessions.choose(&request(number), Instant::now()).unwrap();
        }
        assert!(sessions.lock().len() <= MAX_SESSIONS);
        assert!(!sessions.lock().contains_key(&key(&request(0))));
        assert!(sessions.lock().contains_key(&key(&request(MAX_SESSIONS))));
        sessions.end(&request(MAX_SESSIONS));
        assert!(!sessions.lock().contains_key(&key(&request(MAX_SESSIONS))));
    }
}
