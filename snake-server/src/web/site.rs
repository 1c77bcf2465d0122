//! What every request can reach.

use std::{
    net::SocketAddr,
    sync::{Arc, OnceLock},
};

use super::{api::Printed, shelf::Shelf};
use crate::{fest::Fest, ladder::Ladder, lobby::Arena};

/// The contest that a server is running.
#[derive(Clone)]
pub enum Contest {
    Fest(Fest),
    Ladder(Ladder),
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The web port's address, as bound.
    pub web: SocketAddr,
    pub game_port: u16,
    /// Names to answer to besides the computer's own, in lower case.
    pub names: Vec<String>,
    /// Whether the console answers other computers.
    pub remote_console: bool,
    /// The most HTTP connections. A WebSocket counts as a game connection instead.
    pub connections: usize,
}

pub struct Site {
    pub(super) arena: Arc<Arena>,
    pub(super) options: Options,
    pub(super) shelf: Arc<Shelf>,
    pub(super) printed: Printed,
    contest: OnceLock<Contest>,
    secret: String,
}

impl Site {
    pub fn new(arena: Arc<Arena>, mut options: Options) -> Arc<Self> {
        options.names.push("localhost".into());
        if let Some(own) = hostname::get().ok().and_then(|name| name.into_string().ok()) {
            let own = own.to_ascii_lowercase();
            let short = own.split('.').next().unwrap_or_default();
            options.names.extend([format!("{short}.local"), short.into(), own.clone()]);
        }
        Arc::new(Self {
            arena,
            options,
            shelf: Arc::default(),
            printed: Printed::default(),
            contest: OnceLock::new(),
            secret: format!("{:032x}", rand::random::<u128>()),
        })
    }

    /// Shows a contest's pages and controls. Only the first counts.
    pub fn present(&self, contest: Contest) {
        _ = self.contest.set(contest);
    }

    /// What opens the console. It is new at every start.
    pub fn secret(&self) -> &str {
        &self.secret
    }

    pub(super) fn contest(&self) -> Option<&Contest> {
        self.contest.get()
    }

    pub(super) fn is_secret(&self, guess: &str) -> bool {
        // Hashes compare in constant time.
        blake3::hash(guess.as_bytes()) == blake3::hash(self.secret.as_bytes())
    }
}
