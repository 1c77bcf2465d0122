//! The one task that owns a running ladder.

mod games;
mod show;
mod upkeep;

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use snake_shared::Seed;
use tokio::{
    sync::{broadcast, mpsc, watch},
    task::{self, JoinSet},
    time::{MissedTickBehavior, interval},
};

use super::{
    Clerk, Edits, Job, Ladder, Unplayed, View, Workers, clerk::Tally, handle::Request,
    records::Book, schedule::Schedule, stable::Stable, view::SetAsideView,
};
use crate::{
    contest::{ConfiguredBot, EntrantRegistry},
    game::FinishedGame,
    lobby::Arena,
    session::Session,
    store::{ContestKind, Store, StoreError},
};

/// How often the file, the bots' pace and the view are looked at.
const BEAT: Duration = Duration::from_millis(250);
/// News that may wait for a reader. One that falls further behind misses the oldest.
const NEWS: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Plays this many games at full speed, and stops.
    pub games: Option<u64>,
    pub cores: usize,
}

/// Why a ladder stopped before it was told to.
#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    #[error(transparent)]
    Store(#[from] StoreError),
    /// It was to play a number of games, and cannot.
    #[error("{0}")]
    Stuck(String),
}

pub struct Director {
    options: Options,
    edits: Edits,
    /// What is wrong with the file as it is saved.
    file_error: Option<String>,
    store: Store,
    /// The contest's stored secret.
    secret: Seed,
    book: Arc<Book>,
    clerk: Clerk,
    tally: watch::Receiver<Tally>,
    /// Why the store failed the director itself, during this beat.
    store_trouble: Option<StoreError>,
    registry: Arc<EntrantRegistry>,
    /// By the number of the player.
    entries: BTreeMap<u32, Entry>,
    schedule: Schedule,
    stable: Arc<Stable>,
    workers: Option<Arc<dyn Workers>>,
    games: JoinSet<Result<FinishedGame, Unplayed>>,
    jobs: HashMap<task::Id, Job>,
    set_aside: VecDeque<SetAsideView>,
    pruning: JoinSet<()>,
    /// When replays were last pruned, and the games stored by then.
    pruned: Option<(Instant, u64)>,
    paused: bool,
    /// The games stored by each of the last few minutes' beats.
    counts: VecDeque<(Instant, u64)>,
    inbox: mpsc::Receiver<Request>,
    publisher: watch::Sender<Arc<View>>,
    news: broadcast::Sender<String>,
}

/// An entrant that is not retired.
struct Entry {
    name: String,
    bot: Option<ConfiguredBot>,
    /// `None` if the host runs it.
    session: Option<Arc<Session>>,
    /// The ticks on which it was late in its latest game, and those that it lived.
    lateness: (u32, u32),
}

impl Director {
    /// Finds the file's ladder in the store or begins it, and lists its entrants at the `registry`.
    pub async fn open(
        edits: Edits,
        store: Store,
        registry: Arc<EntrantRegistry>,
        options: Options,
    ) -> Result<(Self, Ladder), StoreError> {
        let file = edits.file().clone();
        let contest = store.contest(&file.name, ContestKind::Ladder, &()).await?;
        let book = store.read(move |db| Book::load(db, contest.id)).await?;
        let luck = file.seed.unwrap_or(contest.seed).derive("ladder pairings", book.games());
        let clerk = Clerk::new(store.clone(), contest.id);
        let (ladder, inbox, publisher) = Ladder::new(View::default());
        let mut director = Self {
            options,
            edits,
            file_error: None,
            store,
            secret: contest.seed,
            book: Arc::new(book),
            tally: clerk.tally(),
            clerk,
            store_trouble: None,
            registry,
            entries: BTreeMap::new(),
            schedule: Schedule::new(luck),
            stable: Arc::default(),
            workers: None,
            games: JoinSet::new(),
            jobs: HashMap::new(),
            set_aside: VecDeque::new(),
            pruning: JoinSet::new(),
            pruned: None,
            paused: false,
            counts: VecDeque::new(),
            inbox,
            publisher,
            news: broadcast::Sender::new(NEWS),
        };
        director.follow(&file).await?;
        director.publish();
        Ok((director, ladder))
    }

    /// What workers need: a way to store their games, and a secret to know their jobs by.
    pub fn credentials(&self) -> (Clerk, Seed) {
        (self.clerk.clone(), self.secret)
    }

    /// Sends the games of host-run bots to `workers` from now on.
    pub fn employ(&mut self, workers: Arc<dyn Workers>) {
        self.workers = Some(workers);
        self.publish();
    }

    /// What the keeper should hear of, as it happens. It may quote bots' logs.
    pub fn news(&self) -> broadcast::Receiver<String> {
        self.news.subscribe()
    }

    /// Plays until it has played enough, or `stop` resolves. Games under way then count nowhere.
    pub async fn run(
        mut self,
        arena: Arc<Arena>,
        stop: impl Future<Output = ()>,
    ) -> Result<(), Stopped> {
        let stopped = self.direct(&arena, stop).await;
        self.games.shutdown().await;
        self.jobs.drain().for_each(|(_, job)| _ = self.schedule.end(job.game, crate::game::now()));
        // Writes are made in order, so after this one no game is still on its way to the disk.
        self.book.checkpoint(&self.store).await;
        let counted = self.catch_up().await;
        self.publish();
        self.stable.close().await;
        stopped.and(counted.map_err(Stopped::Store))
    }

    async fn direct(
        &mut self,
        arena: &Arc<Arena>,
        stop: impl Future<Output = ()>,
    ) -> Result<(), Stopped> {
        let (mut stop, mut beat) = (pin!(stop), interval(BEAT));
        beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            self.start_games(arena).await?;
            if self.is_done()? {
                self.pruned = None;
                self.pruning.shutdown().await;
                self.prune();
                self.pruning.join_next().await;
                return Ok(());
            }
            tokio::select! {
                biased;
                () = &mut stop => return Ok(()),
                _ = beat.tick() => self.beat(arena).await?,
                _ = self.tally.changed() => self.catch_up().await?,
                Some(ended) = self.games.join_next_with_id() => self.settle(ended),
                Some(request) = self.inbox.recv() => self.answer(request).await,
                () = self.registry.status_changed() => {}
            }
        }
    }

    async fn beat(&mut self, arena: &Arena) -> Result<(), StoreError> {
        if self.store_trouble.take().is_some() {
            self.catch_up().await?;
            // It is the next game's id that may have been refused, and a spare one costs nothing.
            let id = self.store.next_game_id().await;
            self.bear(id)?;
        }
        if self.edits.are_due() {
            _ = self.reload().await;
        }
        self.watch_paces(arena);
        self.prune();
        self.publish();
        Ok(())
    }

    /// Rates the games that have been stored.
    async fn catch_up(&mut self) -> Result<(), StoreError> {
        let trouble = self.tally.borrow_and_update().trouble.clone();
        if let Some(fatal) = trouble.filter(|error| !error.is_temporary()) {
            return Err(fatal);
        }
        let counted = Arc::make_mut(&mut self.book).catch_up(&self.store).await;
        self.bear(counted).map(drop)
    }

    /// Turns an error that may pass into a pause.
    fn bear<T>(&mut self, result: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
        match result {
            Err(error) if error.is_temporary() => {
                self.store_trouble = Some(error);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    fn played(&self) -> u64 {
        self.tally.borrow().stored
    }

    fn tell(&self, news: impl Into<String>) {
        _ = self.news.send(news.into());
    }
}
