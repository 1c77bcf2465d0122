//! The peers that a `resume` can name.

use std::{collections::HashMap, sync::Arc};

use crate::{
    game::now,
    seat::{Peer, RESUME_WINDOW},
};

/// Even a small server remembers this many peers that have left.
const FEWEST_IDLE: usize = 1_000;

pub(super) struct Sessions {
    peers: HashMap<String, Arc<Peer>>,
    most_idle: usize,
    /// The size at which to sweep without waiting for the timer.
    crowded_at: usize,
}

impl Sessions {
    pub fn new(connections: usize) -> Self {
        let most_idle = connections.max(FEWEST_IDLE);
        Self { peers: HashMap::new(), most_idle, crowded_at: most_idle }
    }

    pub fn remember(&mut self, peer: &Arc<Peer>) {
        if self.peers.len() >= self.crowded_at {
            self.sweep();
        }
        self.peers.insert(peer.resume_key(), peer.clone());
    }

    pub fn find(&self, key: &str) -> Option<Arc<Peer>> {
        self.peers.get(key).filter(|peer| peer.resume_key() == key).cloned()
    }

    pub fn peers(&self) -> Vec<Arc<Peer>> {
        // A peer whose key was revoked is still held under the old one.
        let current = self.peers.iter().filter(|(key, peer)| peer.resume_key() == **key);
        current.map(|(_, peer)| peer.clone()).collect()
    }

    /// Forgets those that left too long ago, and the earliest to leave if too many have.
    pub fn sweep(&mut self) {
        let (now, mut left) =
            (now(), Vec::from_iter(self.peers.values().filter_map(|peer| peer.idle_since())));
        let excess = left.len().checked_sub(self.most_idle + 1);
        let cut_off = excess.map(|excess| *left.select_nth_unstable(excess).1);
        self.peers.retain(|_, peer| {
            peer.idle_since()
                .is_none_or(|since| now - since <= RESUME_WINDOW && Some(since) > cut_off)
        });
        self.crowded_at = self.peers.len().saturating_add(self.most_idle);
    }
}
