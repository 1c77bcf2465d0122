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

/// An engine that crashes sends no `/end`, so past this many the longest idle is forgotten.
/// That costs little: every request holds the whole position.
const MAX_VISITS: usize = 32;
/// The timeout includes the round trip. A quarter of it is kept back for that, up to this.
const MOST_KEPT_BACK: Duration = Duration::from_millis(100);
const LONGEST_THOUGHT: Duration = Duration::from_secs(10);

/// The API's ids of a game and of a snake: one server may steer several snakes in a game.
type Key = (String, String);

pub(super) struct Visits {
    strategy: Strategy,
    idle: Mutex<HashMap<Key, (Instant, Visit)>>,
}

struct Visit {
    /// The API's id for each snake, so that numbers stay put when one dies.
    seats: Vec<String>,
    you: usize,
    size: (u32, u32),
    player: InProcessPlayer<Box<dyn Player + Send>>,
}

impl Visits {
    pub fn new(strategy: Strategy) -> Self {
        Self { strategy, idle: Mutex::default() }
    }

    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// Thinks, without holding up other games. It needs no `/start` to have come first.
    pub fn choose(&self, request: &api::Request, arrived: Instant) -> Result<Direction, String> {
        let key = key(request);
        let known = self.lock().remove(&key).map(|(_, visit)| visit);
        let mut visit = match known.filter(|visit| visit.continues(request)) {
            Some(visit) => visit,
            None => Visit::new(self.strategy, request)?,
        };
        let pit = translation::to_pit(request, &visit.seats).map_err(|error| error.to_string())?;
        if !pit.snake(visit.you).is_alive() {
            return Err("`you` is not on the board".into());
        }
        let timeout = Duration::from_millis(request.game.timeout.into()).min(LONGEST_THOUGHT);
        let due = arrived + (timeout - (timeout / 4).min(MOST_KEPT_BACK));
        let heading = visit.player.direction(&pit, Some(due));
        self.keep(key, visit);
        Ok(heading)
    }

    pub fn end(&self, request: &api::Request) {
        self.lock().remove(&key(request));
    }

    fn keep(&self, key: Key, visit: Visit) {
        let mut idle = self.lock();
        idle.insert(key, (Instant::now(), visit));
        if idle.len() > MAX_VISITS {
            let oldest = idle.values().map(|&(since, _)| since).min();
            idle.retain(|_, (since, _)| Some(*since) != oldest);
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Key, (Instant, Visit)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Visit {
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
        let visits = Visits::new(Strategy::Greedy);
        for number in 0..=MAX_VISITS {
            visits.choose(&request(number), Instant::now()).unwrap();
        }
        assert!(visits.lock().len() <= MAX_VISITS);
        assert!(!visits.lock().contains_key(&key(&request(0))));
        assert!(visits.lock().contains_key(&key(&request(MAX_VISITS))));
        visits.end(&request(MAX_VISITS));
        assert!(!visits.lock().contains_key(&key(&request(MAX_VISITS))));
    }
}
