//! The transposition table: what earlier searches found out about a position.

use snake_client::Direction;

use super::{
    search_stack::{Moves, SEATS},
    value::Value,
};

/// This many entries take a megabyte, which stays in the processor's cache.
const ENTRIES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    AtLeast,
    AtMost,
    Exact,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub key: u64,
    pub value: Value,
    pub depth: i16,
    pub bound: Bound,
    pub best: PackedMoves,
}

/// A move for each seat, in two bits each.
#[derive(Clone, Copy)]
pub struct PackedMoves(u8);

impl PackedMoves {
    #[inline]
    pub fn new(moves: &Moves) -> Self {
        const { assert!(SEATS <= 4) };
        Self((0..SEATS).map(|seat| (moves[seat] as u8) << (2 * seat)).sum())
    }

    #[inline]
    pub fn of(self, seat: usize) -> Direction {
        Direction::ALL[usize::from(self.0 >> (2 * seat) & 3)]
    }
}

impl Entry {
    /// Whether it makes a search to `depth` between `alpha` and `beta` needless.
    #[inline]
    pub fn gives_cutoff(&self, depth: i32, alpha: Value, beta: Value) -> bool {
        i32::from(self.depth) >= depth
            && match self.bound {
                Bound::AtLeast => self.value >= beta,
                Bound::AtMost => self.value <= alpha,
                Bound::Exact => true,
            }
    }
}

pub struct TranspositionTable(Vec<Option<Entry>>);

impl TranspositionTable {
    pub fn new() -> Self {
        Self(vec![None; ENTRIES])
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        self.0[key as usize % ENTRIES].filter(|entry| entry.key == key)
    }

    #[inline]
    pub fn put(&mut self, entry: Entry) {
        self.0[entry.key as usize % ENTRIES] = Some(entry);
    }
}
