//! The sessions that a `resume` can name.

use std::{collections::HashMap, sync::Arc};

use crate::{
    game::now,
    session::{RESUME_WINDOW, Session},
};

/// Even a small server remembers this many sessions whose clients have left.
const MIN_IDLE_LIMIT: usize = 1_000;

pub(super) struct ResumableSessions {
    by_key: HashMap<String, Arc<Session>>,
    max_idle: usize,
    /// The size at which to sweep without waiting for the timer.
    sweep_at: usize,
}

impl ResumableSessions {
    pub fn new(max_connections: usize) -> Self {
        let max_idle = max_connections.max(MIN_IDLE_LIMIT);
        Self { by_key: HashMap::new(), max_idle, sweep_at: max_idle }
    }

    pub fn insert(&mut self, session: &Arc<Session>) {
        if self.by_key.len() >= self.sweep_at {
            self.sweep();
        }
        self.by_key.insert(session.resume_key(), session.clone());
    }

    pub fn find(&self, key: &str) -> Option<Arc<Session>> {
        self.by_key.get(key).filter(|session| session.resume_key() == key).cloned()
    }

    pub fn all(&self) -> Vec<Arc<Session>> {
        // A session whose key was revoked is still held under the old one.
        let current = self.by_key.iter().filter(|(key, session)| session.resume_key() == **key);
        current.map(|(_, session)| session.clone()).collect()
    }

    /// Forgets those that left too long ago, and the earliest to leave if too many have.
    pub fn sweep(&mut self) {
        let now = now();
        let mut left_at: Vec<_> = self.by_key.values().filter_map(|it| it.idle_since()).collect();
        let excess = left_at.len().checked_sub(self.max_idle + 1);
        let cut_off = excess.map(|excess| *left_at.select_nth_unstable(excess).1);
        let is_kept = |since| now - since <= RESUME_WINDOW && Some(since) > cut_off;
        self.by_key.retain(|_, session| session.idle_since().is_none_or(is_kept));
        self.sweep_at = self.by_key.len().saturating_add(self.max_idle);
    }
}
