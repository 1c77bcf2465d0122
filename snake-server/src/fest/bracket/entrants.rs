//! A division's entrants, the rounds that each is entered in, and their seeded random order.

use std::collections::BTreeMap;

use super::ids::EntrantId;
use crate::contest::name_key;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EntrantList {
    seed: [u8; 32],
    entries: Vec<Entry>,
    by_name: BTreeMap<String, EntrantId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    name: String,
    /// Derived from the name, so that the order of the host's list does not affect any draw.
    seed: u64,
    /// Each time that it entered (true) or withdrew, with the first round that this affects.
    changes: Vec<(usize, bool)>,
}

impl EntrantList {
    pub(super) fn new(seed: [u8; 32]) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Everyone who has ever entered.
    pub fn all(&self) -> std::ops::Range<EntrantId> {
        0..self.entries.len()
    }

    pub fn name(&self, id: EntrantId) -> &str {
        &self.entries[id].name
    }

    pub fn names(&self, entrants: &[EntrantId]) -> Vec<String> {
        entrants.iter().map(|&id| self.name(id).to_owned()).collect()
    }

    pub fn find(&self, name: &str) -> Option<EntrantId> {
        self.by_name.get(&name_key(name)).copied()
    }

    pub fn is_withdrawn(&self, id: EntrantId) -> bool {
        self.entered_since(id, usize::MAX).is_none()
    }

    /// Goes up whenever anyone enters or withdraws.
    pub fn revision(&self) -> usize {
        self.entries.iter().map(|entry| entry.changes.len()).sum()
    }

    pub(super) fn in_round(&self, round: usize) -> Vec<EntrantId> {
        self.all().filter(|&id| self.entered_since(id, round).is_some()).collect()
    }

    /// The round in which an entrant joined, if it is still entered in `round`.
    pub(super) fn entered_since(&self, id: EntrantId, round: usize) -> Option<usize> {
        let &(from, enters) = self.entries[id].changes.iter().rfind(|it| it.0 <= round)?;
        enters.then_some(from)
    }

    pub(super) fn enter(&mut self, name: &str, round: usize) {
        let id = *self.by_name.entry(name_key(name)).or_insert(self.entries.len());
        if id == self.entries.len() {
            let hash = blake3::keyed_hash(&self.seed, name_key(name).as_bytes());
            let seed = u64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]));
            self.entries.push(Entry { name: name.to_owned(), seed, changes: Vec::new() });
        }
        self.entries[id].changes.push((round, true));
    }

    pub(super) fn withdraw(&mut self, id: EntrantId, round: usize) {
        self.entries[id].changes.push((round, false));
    }

    /// A random number to sort an entrant by, from SplitMix64. Each `salt` gives another order.
    pub(super) fn random_key(&self, id: EntrantId, salt: u64) -> u64 {
        let mut key = self.entries[id].seed.wrapping_add(salt.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        key = (key ^ (key >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        key = (key ^ (key >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        key ^ (key >> 31)
    }

    pub(super) fn shuffled(&self, entrants: &[EntrantId], salt: u64) -> Vec<EntrantId> {
        let mut order = entrants.to_vec();
        order.sort_by_cached_key(|&id| self.random_key(id, salt));
        order
    }
}
