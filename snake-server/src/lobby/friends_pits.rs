//! What is remembered of friends' pits from game to game. It is told the time.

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
    last_used: Instant,
}

impl FriendsPits {
    pub fn get(&self, name: &str) -> Option<&FriendsPit> {
        self.0.get(name)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut FriendsPit> {
        self.0.get_mut(name)
    }

    /// Starts to remember `name`, unless it is known. `is_in_use` says whether friends wait or play in a pit.
    pub fn open(&mut self, name: &str, now: Instant, is_in_use: impl Fn(&str) -> bool) {
        if self.0.len() >= MAX_PITS && !self.0.contains_key(name) {
            let unused = self.0.iter().filter(|(name, _)| !is_in_use(name));
            if let Some((oldest, _)) = unused.min_by_key(|(_, pit)| pit.last_used) {
                self.0.remove(&oldest.clone());
            }
        }
        let new = FriendsPit { shown: Friends::default(), last_used: now };
        self.0.entry(name.into()).or_insert(new).last_used = now;
    }

    /// Notes which pits are in use, and forgets those that have not been for too long.
    pub fn sweep(&mut self, now: Instant, is_in_use: impl Fn(&str) -> bool) {
        self.0.retain(|name, pit| {
            if is_in_use(name) {
                pit.last_used = now;
            }
            now - pit.last_used <= KEPT_FOR
        });
    }
}

impl FriendsPit {
    /// `counted` is the outcome, if it belongs in the tally.
    pub fn end_game(&mut self, counted: Option<&Outcome>) {
        self.shown.playing = None;
        let Some(outcome @ Outcome { results, .. }) = counted else { return };
        let tally = &mut self.shown.tally;
        for placing in results {
            if !tally.iter().any(|row| row.name == placing.name) {
                tally.push(TallyRow { name: placing.name.clone(), wins: 0, games: 0 });
            }
        }
        for row in tally.iter_mut() {
            if let Some(placing) = results.iter().find(|placing| placing.name == row.name) {
                row.games += 1;
                row.wins += u32::from(outcome.winner() == Some(placing));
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
