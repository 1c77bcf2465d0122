//! A fest on the paused clock, run from its terminal, with entrants on in-memory pipes.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use serde_json::{Value, json};
use snake_server::{
    cli::fest::Terminal,
    contest::{Division, EntrantRegistry, TokenKey},
    fest::{Driver, Fest, FestConfig, Mode, OpenError, RunError, View, views::HeatView},
    game::Clock,
    lobby::{Arena, Settings},
    store::{Scope, Seq, Store, StoredGame},
};
use tempfile::TempDir;
use tokio::{sync::watch, task::JoinHandle, time::timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::protocol::raw_client::RawClient;

/// The last snake alive wins, and no apple gets in the way.
const RULES: &str =
    "[rules]\nwidth = 12\nheight = 12\napples = 0\nwinner = 'survival'\nmax_ticks = 120\n";
const NAMES: [&str; 6] = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"];

/// A file with the first `count` of [`NAMES`], each of which has `more` keys.
pub fn file(top: &str, count: usize, more: &str) -> String {
    let entrants = NAMES[..count].iter().map(|name| entrant(name, more));
    format!("name = 'Test'\nseed = 1\n{top}\n{RULES}{}", entrants.collect::<String>())
}

pub fn entrant(name: &str, more: &str) -> String {
    format!("[[entrant]]\nname = '{name}'\n{more}\n")
}

/// The file, store and token key, which survive a restart.
#[derive(Clone)]
pub struct SavedFiles {
    pub folder: Arc<TempDir>,
    pub store: Store,
    key: TokenKey,
}

pub struct TestFest {
    pub files: SavedFiles,
    pub arena: Arc<Arena>,
    pub fest: Fest,
    registry: Arc<EntrantRegistry>,
    running: JoinHandle<Result<(), RunError>>,
}

/// A connected entrant that plays until it is dropped.
pub struct Player {
    /// Its `start` and `end` messages.
    pub heard: watch::Receiver<Vec<Value>>,
    _task: AbortOnDropHandle<()>,
}

impl SavedFiles {
    pub fn with(file: &str) -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        let store = Store::in_memory().unwrap();
        let files = Self { folder, store, key: TokenKey::random() };
        fs::write(files.path(), file).unwrap();
        files
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("fest.toml")
    }

    pub fn edit(&self, edit: impl FnOnce(String) -> String) {
        fs::write(self.path(), edit(fs::read_to_string(self.path()).unwrap())).unwrap();
    }

    pub async fn open(&self, mode: Mode) -> Result<TestFest, OpenError> {
        let config = FestConfig::load(&self.path(), mode).unwrap();
        let registry = EntrantRegistry::new(&config.file.name, self.key.clone());
        let practice = Settings {
            clock: Clock::Runtime,
            house: snake_server::lobby::House::None,
            ..config.practice_settings()
        };
        let (driver, fest) = Driver::open(config, self.store.clone(), registry.clone()).await?;
        let arena = Arena::open(practice, self.store.clone());
        arena.set_entrant_auth(registry.clone());
        let running = tokio::spawn(driver.run(arena.clone()));
        Ok(TestFest { files: self.clone(), arena, fest, registry, running })
    }

    pub async fn games(&self) -> Vec<StoredGame> {
        self.store.read(|db| db.games(Scope::All, Seq::default()).collect()).await.unwrap()
    }
}

impl TestFest {
    pub async fn hosted(file: &str) -> Self {
        SavedFiles::with(file).open(Mode::Hosted).await.unwrap()
    }

    pub async fn auto(file: &str) -> Self {
        SavedFiles::with(file).open(Mode::Auto).await.unwrap()
    }

    /// Stops the fest where it stands, as a crash would.
    pub async fn kill(self) -> SavedFiles {
        self.running.abort();
        assert!(self.running.await.unwrap_err().is_cancelled());
        self.files
    }

    /// Types a line at the terminal.
    pub async fn type_line(&self, line: &str) -> String {
        Terminal::new(self.fest.clone()).execute(line).await.unwrap()
    }

    /// Types a line that must be accepted.
    pub async fn command(&self, line: &str) -> String {
        let reply = self.type_line(line).await;
        assert!(!reply.starts_with("Not done"), "{line}: {reply}");
        reply
    }

    pub async fn assert_refused(&self, line: &str, why: &str) {
        let reply = self.type_line(line).await;
        assert!(reply.starts_with("Not done") && reply.contains(why), "{line}: {reply}");
    }

    pub async fn until(&self, mut holds: impl FnMut(&View) -> bool) -> Arc<View> {
        let mut views = self.fest.watch();
        let waited = timeout(Duration::from_secs(36_000), views.wait_for(|view| holds(view))).await;
        let view = waited.unwrap_or_else(|_| panic!("stuck at {:#?}", self.fest.view()));
        view.expect("a running fest").clone()
    }

    pub async fn over(&self) -> Arc<View> {
        self.until(|view| view.over).await
    }

    /// Starts each round as it is drawn.
    pub async fn play_to_end(&self) -> Arc<View> {
        loop {
            let view = self.until(|view| view.over || view.divisions[0].next_heat.is_some()).await;
            if view.over {
                return view;
            }
            self.command("start all").await;
        }
    }

    pub fn token(&self, name: &str) -> String {
        let token =
            Division::ALL.into_iter().find_map(|division| self.registry.token(division, name));
        token.unwrap().reveal()
    }

    pub async fn sign_in(&self, name: &str) -> RawClient {
        RawClient::log_in(&self.arena, json!({"token": self.token(name)})).await
    }

    /// Connects an entrant that circles for `ticks_alive` ticks of each game, and then runs into a wall.
    pub async fn player(&self, name: &str, ticks_alive: u64) -> Player {
        let mut guest = self.sign_in(name).await;
        let (sender, heard) = watch::channel(Vec::new());
        guest.send(json!({"type": "ready"})).await;
        guest.assert_open().await;
        let task = tokio::spawn(async move {
            while let Some(message) = guest.next().await {
                match message["type"].as_str().unwrap() {
                    "snapshot" if message["tick"].as_u64() < Some(ticks_alive) => {
                        guest.answer("left").await
                    }
                    "snapshot" => guest.answer("straight").await,
                    kind => {
                        if kind == "end" {
                            guest.send(json!({"type": "ready"})).await;
                        }
                        sender.send_modify(|heard| heard.push(message));
                    }
                }
            }
        });
        Player { heard, _task: AbortOnDropHandle::new(task) }
    }

    /// The first `count` of [`NAMES`], each of which beats all those after it.
    pub async fn players(&self, count: usize) -> Vec<Player> {
        let mut players = Vec::new();
        for (index, name) in NAMES[..count].iter().enumerate() {
            players.push(self.player(name, 15 * (NAMES.len() - index) as u64).await);
        }
        players
    }
}

impl Player {
    pub fn ends(&self) -> usize {
        self.heard.borrow().iter().filter(|message| message["type"] == "end").count()
    }
}

/// The first heat of the first division.
pub fn heat(view: &View) -> &HeatView {
    &view.divisions[0].rounds[0].heats[0]
}

pub fn ranking(view: &View) -> Vec<&str> {
    view.divisions[0].standings.iter().map(|standing| standing.name.as_str()).collect()
}
