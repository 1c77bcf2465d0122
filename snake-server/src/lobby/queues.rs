//! Who waits in which pit, and when each pit starts. It is told the time.

use std::{
    collections::{BTreeSet, HashMap},
    time::{Duration, Instant},
};

pub(super) struct Queues<T> {
    wait: Duration,
    pits: HashMap<String, Queue<T>>,
    starts: BTreeSet<(Instant, String)>,
}

pub(super) struct Queue<T> {
    pub members: Vec<T>,
    /// `None` if it waits until a member starts it.
    pub starts_at: Option<Instant>,
}

impl<T> Queues<T> {
    pub fn new(wait: Duration) -> Self {
        Self { wait, pits: HashMap::new(), starts: BTreeSet::new() }
    }

    pub fn get(&self, pit: &str) -> Option<&Queue<T>> {
        self.pits.get(pit)
    }

    pub fn join(&mut self, pit: &str, member: T, now: Instant) {
        let queue = self.pits.entry(pit.into()).or_insert_with(|| {
            self.starts.insert((now + self.wait, pit.into()));
            Queue { members: Vec::new(), starts_at: Some(now + self.wait) }
        });
        queue.members.push(member);
    }

    /// Keeps the queue for `pit` from becoming due.
    pub fn hold(&mut self, pit: &str) {
        if let Some(at) = self.pits.get_mut(pit).and_then(|queue| queue.starts_at.take()) {
            self.starts.remove(&(at, pit.into()));
        }
    }

    /// Lets a queue that was held become due, after the usual wait.
    pub fn release(&mut self, pit: &str, now: Instant) {
        if let Some(queue) = self.pits.get_mut(pit).filter(|queue| queue.starts_at.is_none()) {
            queue.starts_at = Some(now + self.wait);
            self.starts.insert((now + self.wait, pit.into()));
        }
    }

    pub fn leave(&mut self, pit: &str, is_leaving: impl Fn(&T) -> bool) {
        let Some(queue) = self.pits.get_mut(pit) else { return };
        queue.members.retain(|member| !is_leaving(member));
        if queue.members.is_empty() {
            self.take(pit);
        }
    }

    pub fn members_mut(&mut self, pit: &str) -> &mut [T] {
        self.pits.get_mut(pit).map_or(&mut [], |queue| &mut queue.members)
    }

    /// A pit whose wait is over.
    pub fn first_due(&self, now: Instant) -> Option<&str> {
        self.starts.first().filter(|(at, _)| *at <= now).map(|(_, pit)| pit.as_str())
    }

    pub fn next_start(&self) -> Option<Instant> {
        self.starts.first().map(|(at, _)| *at)
    }

    /// The pits that are not held, soonest first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.starts.iter().map(|(_, pit)| pit.as_str())
    }

    /// Empties the queue for `pit`.
    pub fn take(&mut self, pit: &str) -> Vec<T> {
        self.hold(pit);
        self.pits.remove(pit).map_or_else(Vec::new, |queue| queue.members)
    }
}
