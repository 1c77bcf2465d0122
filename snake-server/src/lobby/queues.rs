//! Who waits in which pit, and when each pit starts. It is told the time.

use std::{
    collections::{BTreeSet, HashMap},
    time::{Duration, Instant},
};

pub(super) struct Queues<T> {
    seats: usize,
    wait: Duration,
    pits: HashMap<String, Queue<T>>,
    starts: BTreeSet<(Instant, String)>,
}

pub(super) struct Queue<T> {
    pub members: Vec<T>,
    pub starts_at: Instant,
}

impl<T> Queues<T> {
    pub fn new(seats: usize, wait: Duration) -> Self {
        Self { seats, wait, pits: HashMap::new(), starts: BTreeSet::new() }
    }

    pub fn get(&self, pit: &str) -> Option<&Queue<T>> {
        self.pits.get(pit)
    }

    pub fn join(&mut self, pit: &str, member: T, now: Instant) {
        let queue = self.pits.entry(pit.into()).or_insert_with(|| {
            self.starts.insert((now + self.wait, pit.into()));
            Queue { members: Vec::new(), starts_at: now + self.wait }
        });
        queue.members.push(member);
    }

    pub fn leave(&mut self, pit: &str, is_leaving: impl Fn(&T) -> bool) {
        let Some(queue) = self.pits.get_mut(pit) else { return };
        queue.members.retain(|member| !is_leaving(member));
        if queue.members.is_empty() {
            self.take(pit);
        }
    }

    /// The members of `pit`, if it is full.
    pub fn take_full(&mut self, pit: &str) -> Option<Vec<T>> {
        (self.get(pit)?.members.len() >= self.seats).then(|| self.take(pit))
    }

    /// A pit whose wait is over, with its members.
    pub fn take_due(&mut self, now: Instant) -> Option<(String, Vec<T>)> {
        let (_, pit) = self.starts.first().filter(|(at, _)| *at <= now)?.clone();
        let members = self.take(&pit);
        Some((pit, members))
    }

    pub fn next_start(&self) -> Option<Instant> {
        self.starts.first().map(|(at, _)| *at)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.starts.iter().map(|(_, pit)| pit.as_str())
    }

    fn take(&mut self, pit: &str) -> Vec<T> {
        let Some((pit, queue)) = self.pits.remove_entry(pit) else { return Vec::new() };
        self.starts.remove(&(queue.starts_at, pit));
        queue.members
    }
}
