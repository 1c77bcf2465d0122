//! A ladder in this process, with no port and no database file.

use std::{fs, future::pending, path::PathBuf, sync::Arc, time::Duration};

use serde_json::{Value, json};
use snake_server::{
    contest::{EntrantRegistry, TokenKey},
    ladder::{
        Command, Driver, EntrantView, FileWatcher, Ladder, Options, View,
        views::{HostEntrantView, Standing},
    },
    lobby::Arena,
    play::CpuBudget,
    store::Store,
};
use tempfile::TempDir;
use tokio::{sync::broadcast, time::timeout};

use crate::protocol::raw_client::{RawClient, settings};

/// Virtual time in most tests.
const TIMEOUT: Duration = Duration::from_secs(1000);

pub struct TestLadder {
    pub ladder: Ladder,
    pub arena: Arc<Arena>,
    messages: broadcast::Receiver<String>,
    pub folder: TempDir,
}

impl TestLadder {
    pub async fn start(text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(path(&folder), text).unwrap();
        let store = Store::in_memory().unwrap();
        let registry = EntrantRegistry::new("Test", TokenKey::random());
        let arena = Arena::open(settings(2), store.clone());
        arena.set_entrant_auth(registry.clone());
        let watcher = FileWatcher::open(&path(&folder));
        let options = Options { games: None, cpu: CpuBudget::new(2) };
        let (driver, ladder) =
            Driver::open(watcher.unwrap(), store, registry, options).await.unwrap();
        let messages = driver.messages();
        tokio::spawn(driver.run(arena.running_games().clone(), pending()));
        Self { ladder, arena, messages, folder }
    }

    pub fn save(&self, text: &str) {
        fs::write(path(&self.folder), text).unwrap();
    }

    pub async fn until(&self, holds: impl Fn(&View) -> bool) -> Arc<View> {
        let mut views = self.ladder.watch();
        let found = timeout(TIMEOUT, views.wait_for(|view| holds(view))).await;
        found.unwrap_or_else(|_| panic!("{:#?}", self.ladder.view())).unwrap().clone()
    }

    /// Skips to the next message that contains `words`.
    pub async fn wait_for_message(&mut self, words: &str) -> String {
        loop {
            let message = timeout(TIMEOUT, self.messages.recv()).await.expect(words).unwrap();
            if message.contains(words) {
                return message;
            }
        }
    }

    pub async fn command(&self, command: Value) -> Result<String, String> {
        let command: Command = serde_json::from_value(command).unwrap();
        self.ladder.command(command).await.map_err(|error| error.0)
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
    pub async fn connect(&self, name: &str) -> RawClient {
        let mut guest =
            RawClient::log_in(&self.arena, json!({"token": self.token(name).await})).await;
        guest.send(json!({"type": "ready"})).await;
        guest
    }

    /// Has `name` go round in circles, game after game. Each answer takes `think_time`, or never comes.
    pub async fn run_client(&self, name: &str, think_time: Option<Duration>) {
        let mut guest = self.connect(name).await;
        tokio::spawn(async move {
            while let Some(message) = guest.next().await {
                match (message["type"].as_str(), think_time) {
                    (Some("snapshot"), Some(think_time)) => {
                        if !think_time.is_zero() {
                            tokio::time::sleep(think_time).await;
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
