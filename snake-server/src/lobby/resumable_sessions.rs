//! The sessions that a `resume` can name.

use std::{collections::HashMap, sync::Arc};

use crate::{
    game::now,
    session::{RESUME_WINDOW, Session},
};

/// Even a small server remembers this many sessions that have left.
const FEWEST_IDLE: usize = 1_000;

pub(super) struct Sessions {
    sessions: HashMap<String, Arc<Session>>,
    most_idle: usize,
    /// The size at which to sweep without waiting for the timer.
    crowded_at: usize,
}

impl Sessions {
    pub fn new(connections: usize) -> Self {
        let most_idle = connections.max(FEWEST_IDLE);
        Self { sessions: HashMap::new(), most_idle, crowded_at: most_idle }
    }

    pub fn remember(&mut self, session: &Arc<Session>) {
        if self.sessions.len() >= self.crowded_at {
            self.sweep();
        }
        self.sessions.insert(session.resume_key(), session.clone());
    }

    pub fn find(&self, key: &str) -> Option<Arc<Session>> {
        self.sessions.get(key).filter(|session| session.resume_key() == key).cloned()
    }

    pub fn sessions(&self) -> Vec<Arc<Session>> {
        // A session whose key was revoked is still held under the old one.
        let current = self.sessions.iter().filter(|(key, session)| session.resume_key() == **key);
        current.map(|(_, session)| session.clone()).collect()
    }

    /// Forgets those that left too long ago, and the earliest to leave if too many have.
    pub fn sweep(&mut self) {
        let (now, mut left) = (
            now(),
            Vec::from_iter(self.sessions.values().filter_map(|session| session.idle_since())),
        );
        let excess = left.len().checked_sub(self.most_idle + 1);
        let cut_off = excess.map(|excess| *left.select_nth_unstable(excess).1);
        self.sessions.retain(|_, session| {
            session
                .idle_since()
                .is_none_or(|since| now - since <= RESUME_WINDOW && Some(since) > cut_off)
        });
        self.crowded_at = self.sessions.len().saturating_add(self.most_idle);
    }
}
