//! A ladder in this process, with no port and no database file.

use std::{fs, future::pending, path::PathBuf, sync::Arc, time::Duration};

use serde_json::{Value, json};
use snake_server::{
    contest::{EntrantRegistry, TokenKey},
    ladder::{
        Command, Director, Edits, EntrantView, Ladder, Options, View,
        view::{HostEntrantView, Standing},
    },
    lobby::Arena,
    store::Store,
};
use tempfile::TempDir;
use tokio::{sync::broadcast, time::timeout};

use crate::protocol::guest::{Guest, settings};

/// Virtual time in most tests.
const PATIENCE: Duration = Duration::from_secs(1000);

pub struct Keeper {
    pub ladder: Ladder,
    pub arena: Arc<Arena>,
    news: broadcast::Receiver<String>,
    pub folder: TempDir,
}

impl Keeper {
    pub async fn start(text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(path(&folder), text).unwrap();
        let (store, registry) =
            (Store::in_memory().unwrap(), EntrantRegistry::new("Test", TokenKey::random()));
        let arena = Arena::open(settings(2), store.clone());
        arena.set_entrant_auth(registry.clone());
        let (edits, options) = (Edits::open(&path(&folder)), Options { games: None, cores: 2 });
        let (director, ladder) =
            Director::open(edits.unwrap(), store, registry, options).await.unwrap();
        let news = director.news();
        tokio::spawn(director.run(arena.clone(), pending()));
        Self { ladder, arena, news, folder }
    }

    pub fn save(&self, text: &str) {
        fs::write(path(&self.folder), text).unwrap();
    }

    pub async fn until(&self, holds: impl Fn(&View) -> bool) -> Arc<View> {
        let mut views = self.ladder.watch();
        let found = timeout(PATIENCE, views.wait_for(|view| holds(view))).await;
        found.unwrap_or_else(|_| panic!("{:#?}", self.ladder.view())).unwrap().clone()
    }

    /// Skips to news that has `words`.
    pub async fn hears(&mut self, words: &str) -> String {
        loop {
            let news = timeout(PATIENCE, self.news.recv()).await.expect(words).unwrap();
            if news.contains(words) {
                return news;
            }
        }
    }

    pub async fn command(&self, command: Value) -> Result<String, String> {
        let command: Command = serde_json::from_value(command).unwrap();
        self.ladder.command(command).await.map_err(|refusal| refusal.0)
    }

    pub async fn token(&self, name: &str) -> String {
        let entrants = self.ladder.host_view().await.unwrap().entrants;
        let is_named = |it: &HostEntrantView| it.entrant.standing.name == name;
        entrants.into_iter().find(is_named).unwrap().token
    }

    pub async fn entrant(&self, name: &str) -> EntrantView {
        self.ladder.entrant_view(&self.token(name).await).await.unwrap()
    }

    /// Connects as `name`, and asks for a game.
    pub async fn connect(&self, name: &str) -> Guest {
        let mut guest = Guest::enter(&self.arena, json!({"token": self.token(name).await})).await;
        guest.send(json!({"type": "ready"})).await;
        guest
    }

    /// Has `name` go round in circles, game after game. Each answer takes `thought`, or never comes.
    pub async fn field(&self, name: &str, thought: Option<Duration>) {
        let mut guest = self.connect(name).await;
        tokio::spawn(async move {
            while let Some(message) = guest.next().await {
                match (message["type"].as_str(), thought) {
                    (Some("snapshot"), Some(thought)) => {
                        if !thought.is_zero() {
                            tokio::time::sleep(thought).await;
                        }
                        guest.answer("left").await;
                    }
                    (Some("end"), _) => guest.send(json!({"type": "ready"})).await,
                    _ => {}
                }
            }
        });
    }
}

pub fn row<'a>(view: &'a View, name: &str) -> &'a Standing {
    view.standings.iter().find(|standing| standing.name == name).unwrap()
}

fn path(folder: &TempDir) -> PathBuf {
    folder.path().join("ladder.toml")
}
