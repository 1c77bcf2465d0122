//! Ids for the games of a test, which are not stored and so take no number from the database.

use std::{
    ops::Range,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
};

use snake_shared::GameId;

/// Far above any stored game's number, and small enough for a bot that reads a 32-bit integer.
const IDS: Range<u64> = 2_000_000_000..2_100_000_000;

/// Clients and Battlesnakes tell games apart by id, so tests that run at once share this counter.
/// It starts at random, since a client that outlives a restart remembers the id of its last game.
static COUNTER: LazyLock<AtomicU64> =
    LazyLock::new(|| AtomicU64::new(rand::random::<u32>().into()));

pub(super) fn next() -> GameId {
    GameId(IDS.start + COUNTER.fetch_add(1, Ordering::Relaxed) % (IDS.end - IDS.start))
}
