//! Replays that are kept in memory only: the editor's games, and files dropped on the arena.

use std::{
    collections::{HashMap, VecDeque},
    fmt,
    str::FromStr,
    sync::Arc,
};

use bytes::Bytes;
use parking_lot::Mutex;
use serde::{Serialize, Serializer};
use snake_shared::Outcome;

use super::Visitor;
use crate::game::GameDrawings;

/// Beyond this, the oldest replay of the visitor who has the most is dropped.
const MAX_BYTES: usize = 128 << 20;
/// A generous estimate of what a replay takes beyond its file and drawings, for each snake.
const BYTES_PER_SNAKE: usize = 1024;

/// Names a run or a temporary replay. It cannot be guessed, so only those who were told it can ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RandomKey(u128);

pub struct TemporaryReplay {
    pub outcome: Outcome,
    /// The `.replay` file.
    pub file: Bytes,
    pub drawings: GameDrawings,
}

#[derive(Default)]
pub struct TemporaryReplays(Mutex<State>);

#[derive(Default)]
struct State {
    replays: HashMap<RandomKey, Arc<TemporaryReplay>>,
    owners: HashMap<Visitor, Owned>,
    bytes: usize,
}

#[derive(Default)]
struct Owned {
    /// Oldest first.
    keys: VecDeque<RandomKey>,
    bytes: usize,
}

impl RandomKey {
    pub(super) fn new() -> Self {
        Self(rand::random())
    }

    /// The path of the replay's page. Its API routes are under the same path.
    pub fn replay_path(self) -> String {
        format!("/replays/{self}")
    }
}

impl fmt::Display for RandomKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for RandomKey {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u128::from_str_radix(text, 16).map(Self)
    }
}

impl Serialize for RandomKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl TemporaryReplay {
    fn bytes(&self) -> usize {
        self.file.len() + self.drawings.size() + BYTES_PER_SNAKE * self.outcome.results.len()
    }
}

impl TemporaryReplays {
    pub fn insert(&self, owner: Visitor, replay: TemporaryReplay) -> RandomKey {
        let (key, bytes, mut state) = (RandomKey::new(), replay.bytes(), self.0.lock());
        while state.bytes + bytes > MAX_BYTES && state.evict().is_some() {}
        state.bytes += bytes;
        state.replays.insert(key, Arc::new(replay));
        let owned = state.owners.entry(owner).or_default();
        owned.keys.push_back(key);
        owned.bytes += bytes;
        key
    }

    pub fn get(&self, key: RandomKey) -> Option<Arc<TemporaryReplay>> {
        self.0.lock().replays.get(&key).cloned()
    }
}

impl State {
    /// `None` if there is nothing to drop.
    fn evict(&mut self) -> Option<()> {
        let owned = self.owners.values_mut().max_by_key(|owned| owned.bytes)?;
        let bytes = self.replays.remove(&owned.keys.pop_front()?)?.bytes();
        owned.bytes -= bytes;
        self.bytes -= bytes;
        self.owners.retain(|_, owned| !owned.keys.is_empty());
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::{Game, GameId, Rules, Seed};

    use super::*;

    #[test]
    fn a_visitor_who_fills_the_memory_loses_only_their_own_oldest_replays() {
        let game = Game::new(Rules::default(), 1, Seed(1)).unwrap();
        let outcome = Outcome::of(GameId(1), Seed(1), game.pit(), vec!["Ada".into()]);
        let (replays, file) = (TemporaryReplays::default(), Bytes::from(vec![0; MAX_BYTES / 8]));
        let insert = |name: &str| {
            let (outcome, file) = (outcome.clone(), file.clone());
            let replay = TemporaryReplay { outcome, file, drawings: GameDrawings::default() };
            replays.insert(Visitor::Entrant(name.into()), replay)
        };
        let modest = insert("modest");
        let flood: Vec<_> = (0..20).map(|_| insert("flood")).collect();
        let kept: Vec<_> = flood.iter().map(|&key| replays.get(key).is_some()).collect();
        assert_eq!(kept, [[false; 14].as_slice(), &[true; 6]].concat());
        assert!(replays.get(modest).is_some());
    }
}
