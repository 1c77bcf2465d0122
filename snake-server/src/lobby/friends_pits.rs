//! The pits that wait until a player starts them, and their tallies. It is told the time.

use std::{
    cmp::Reverse,
    collections::HashMap,
    time::{Duration, Instant},
};

use snake_shared::{
    Outcome,
    wire::{Friends, TallyRow},
};

/// How long a pit that nobody uses is remembered.
const KEPT_FOR: Duration = Duration::from_secs(30 * 60);
/// With this many pits, a new one replaces the one that has been unused for longest.
const MAX_PITS: usize = 1_000;
const MAX_TALLY_ROWS: usize = 32;

#[derive(Default)]
pub(super) struct FriendsPits(HashMap<String, FriendsPit>);

pub(super) struct FriendsPit {
    /// What its lobby shows.
    pub shown: Friends,
    /// It has been started. `shown.playing` follows a moment later, once the game has a number.
    pub is_busy: bool,
    last_used: Instant,
}

impl FriendsPits {
    pub fn get(&self, name: &str) -> Option<&FriendsPit> {
        self.0.get(name)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut FriendsPit> {
        self.0.get_mut(name)
    }

    /// Makes `name` a friends' pit, unless it is one. `has_queue` says whether anyone waits in a pit.
    pub fn open(&mut self, name: &str, now: Instant, has_queue: impl Fn(&str) -> bool) {
        if self.0.len() >= MAX_PITS && !self.0.contains_key(name) {
            let unused = self.0.iter().filter(|(name, pit)| !pit.is_busy && !has_queue(name));
            if let Some((oldest, _)) = unused.min_by_key(|(_, pit)| pit.last_used) {
                self.0.remove(&oldest.clone());
            }
        }
        let new = FriendsPit { shown: Friends::default(), is_busy: false, last_used: now };
        self.0.entry(name.into()).or_insert(new).last_used = now;
    }

    /// Notes which pits are in use, and forgets those that have not been for too long.
    pub fn sweep(&mut self, now: Instant, has_queue: impl Fn(&str) -> bool) {
        self.0.retain(|name, pit| {
            if pit.is_busy || has_queue(name) {
                pit.last_used = now;
            }
            now - pit.last_used <= KEPT_FOR
        });
    }
}

impl FriendsPit {
    /// Frees the pit for its next game. `counted` is the outcome, if it belongs in the tally.
    pub fn end_game(&mut self, counted: Option<&Outcome>) {
        self.is_busy = false;
        self.shown.playing = None;
        let Some(Outcome { results, .. }) = counted else { return };
        let has_one_winner = results.iter().filter(|placing| placing.rank == 1).count() == 1;
        let tally = &mut self.shown.tally;
        for placing in results {
            if !tally.iter().any(|row| row.name == placing.name) {
                tally.push(TallyRow { name: placing.name.clone(), wins: 0, games: 0 });
            }
        }
        for row in tally.iter_mut() {
            if let Some(placing) = results.iter().find(|placing| placing.name == row.name) {
                row.games += 1;
                row.wins += u32::from(has_one_winner && placing.rank == 1);
            }
        }
        tally.sort_by_key(|row| (Reverse(row.wins), Reverse(row.games)));
        tally.truncate(MAX_TALLY_ROWS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pit_too_many_replaces_the_longest_unused() {
        let began = Instant::now();
        let mut pits = FriendsPits::default();
        for number in 0..=MAX_PITS {
            let now = began + Duration::from_secs(number as u64);
            pits.open(&number.to_string(), now, |name| name == "0");
        }
        assert_eq!(["0", "1", "2"].map(|name| pits.get(name).is_some()), [true, false, true]);
        assert_eq!(pits.0.len(), MAX_PITS);
    }
}
