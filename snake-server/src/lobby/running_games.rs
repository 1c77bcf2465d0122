//! The games that are running.

use std::{collections::BTreeMap, sync::Arc};

use prometheus_client::{metrics::gauge::Gauge, registry::Registry};
use snake_shared::GameId;
use tokio::sync::watch;

use crate::game::LiveGame;

/// A running game, and the name of its pit.
#[derive(Clone, Debug)]
pub struct Listing {
    pub pit: Arc<str>,
    pub game: Arc<LiveGame>,
}

#[derive(Default)]
struct Index {
    by_id: BTreeMap<GameId, Listing>,
    by_pit: BTreeMap<(Arc<str>, GameId), Arc<LiveGame>>,
}

pub(super) struct Listings {
    /// Marked as changed only by a new game.
    index: watch::Sender<Index>,
    count: Gauge,
}

/// Keeps a game listed, and running.
pub(super) struct Listed {
    listing: Listing,
    index: watch::Sender<Index>,
    count: Gauge,
}

impl Listings {
    pub fn new(registry: &mut Registry) -> Self {
        let count = Gauge::default();
        registry.register("games", "Running games", count.clone());
        Self { index: watch::Sender::default(), count }
    }

    pub fn add(&self, pit: &str, game: Arc<LiveGame>) -> Listed {
        let (id, listing) = (game.start().game, Listing { pit: pit.into(), game });
        self.index.send_modify(|index| {
            index.by_pit.insert((listing.pit.clone(), id), listing.game.clone());
            index.by_id.insert(id, listing.clone());
        });
        self.count.inc();
        Listed { listing, index: self.index.clone(), count: self.count.clone() }
    }

    pub fn get(&self, id: GameId) -> Option<Listing> {
        self.index.borrow().by_id.get(&id).cloned()
    }

    pub fn newest(&self, limit: usize) -> Vec<Listing> {
        self.index.borrow().by_id.values().rev().take(limit).cloned().collect()
    }

    /// The newest game in `pit`, as soon as there is one.
    pub async fn newest_in(&self, pit: Arc<str>) -> Arc<LiveGame> {
        let mut changes = self.index.subscribe();
        loop {
            let games = (pit.clone(), GameId(0))..=(pit.clone(), GameId(u64::MAX));
            if let Some((_, game)) = changes.borrow_and_update().by_pit.range(games).next_back() {
                return game.clone();
            }
            _ = changes.changed().await;
        }
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        let Listing { pit, game } = &self.listing;
        game.abandon();
        self.index.send_if_modified(|index| {
            index.by_id.remove(&game.start().game);
            index.by_pit.remove(&(pit.clone(), game.start().game));
            false
        });
        self.count.dec();
    }
}
