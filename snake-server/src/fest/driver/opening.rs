//! Finds a fest in the store, or begins it, and squares it with the host's file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::{StreamExt, stream};

use super::{Driver, Exams, Field};
use crate::bots::{BotError, BotSpec};
use crate::contest::qualification::CheckSuite;
use crate::contest::{Division, EntrantRegistry, FestFile, FileError};
use crate::fest::book::Book;
use crate::fest::changes::reconcile;
use crate::fest::record::{History, Terms};
use crate::fest::{Fest, View};
use crate::lobby::Settings;
use crate::store::{Contest, ContestKind, Store, StoreError};

/// Bots that are tried at once, for each core.
const TRIALS: usize = 4;

/// Who moves the fest along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The host starts each heat.
    Hosted,
    /// Nothing waits for the host.
    Auto,
    /// As `Auto`, with a house bot in every seat and no qualification.
    Rehearsal,
}

/// All that the host has asked for, read and checked before anything is written.
pub struct Programme {
    pub file: FestFile,
    pub mode: Mode,
    /// Read again for a latecomer or a new bot.
    pub(super) path: PathBuf,
    pub(super) exam: Option<Arc<CheckSuite>>,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(
        "{} has changed in a way that would alter what {name:?} has played:\n  {}\nUndo the change to go on, or start afresh under another name or --db",
        .path.display(),
        .differences.join("\n  ")
    )]
    Changed { path: PathBuf, name: String, differences: Vec<String> },
}

impl Programme {
    pub fn load(path: &Path, mode: Mode) -> Result<Self, FileError> {
        let file = FestFile::load(path)?;
        let bots = file.settings(Division::Automated);
        let exam = file
            .tests
            .as_deref()
            .map(|tests| CheckSuite::new(bots.rules, bots.tick_ms, Some(tests)));
        let exam = exam.transpose()?.filter(|_| mode != Mode::Rehearsal).map(Arc::new);
        Ok(Self { file, mode, path: path.to_owned(), exam })
    }

    /// What the host should know of the file's bots before they play.
    pub fn warning(&self) -> Option<String> {
        let lines = self.file.entrants.iter().filter_map(|entrant| entrant.bot.as_ref());
        let specs: Vec<BotSpec> = lines.filter_map(|line| line.spec().ok()).collect();
        BotSpec::rules_warning(&specs, &self.file.settings(Division::Automated).rules)
    }

    /// Practice pits have the board and speed of the human division, or else of the bots'.
    pub fn practice(&self) -> Settings {
        let has_people = self.file.entrants_in(Division::Human).next().is_some();
        let division = if has_people { Division::Human } else { Division::Automated };
        let settings = self.file.settings(division);
        let timing = settings.timing(division);
        Settings { rules: settings.rules, players: settings.seats, timing, ..Settings::default() }
    }
}

impl Driver {
    /// Lists the entrants at `registry`. Nothing is played until [`run`](Self::run).
    pub async fn open(
        programme: Programme,
        store: Store,
        registry: Arc<EntrantRegistry>,
    ) -> Result<(Self, Fest), OpenError> {
        let Programme { file, mode, path, .. } = &programme;
        let contest = store.contest(&file.name, ContestKind::Fest, &Terms::of(file)).await?;
        let (id, history) = (contest.id, read(&store, contest).await?);
        let mut book = Book::open(&history)?;
        let update =
            reconcile(file, &history, &book, *mode == Mode::Hosted).map_err(|differences| {
                OpenError::Changed { path: path.clone(), name: file.name.clone(), differences }
            })?;
        if !update.decisions.is_empty() || update.terms != history.terms {
            // In this order, a start that is cut off halfway is completed by the next.
            for decision in &update.decisions {
                store.decide(id, decision, &[]).await?;
            }
            store.set_settings(id, &update.terms).await?;
            let decisions = [history.decisions, update.decisions].concat();
            book = Book::open(&History { terms: update.terms, decisions, ..history })?;
        }

        let (fest, inbox, publisher) = Fest::new(View::default());
        let mut driver = Self {
            field: Field::new(registry, &programme, &book),
            programme,
            store,
            contest: id,
            book,
            exams: Exams::default(),
            calls: Default::default(),
            unsaved: Default::default(),
            paused: None,
            stalled: None,
            cores: crate::cores(),
            jobs: Default::default(),
            retiring: Default::default(),
            forecasts: Default::default(),
            inbox,
            publisher,
        };
        driver.publish();
        Ok((driver, fest))
    }

    /// Starts and stops each host-run bot that has yet to play, and says which would not start.
    pub fn try_bots(&self) -> impl Future<Output = Vec<BotError>> + use<> {
        let open = self.book.brackets().filter(|(_, bracket)| !bracket.is_over());
        let players = open.flat_map(|(division, bracket)| {
            let entered = bracket.everyone().filter(|&who| !bracket.is_withdrawn(who));
            entered.map(move |who| self.field.get(division, who))
        });
        let trials = players.filter(|player| player.is_program()).map(|player| {
            let mut bot = player.bot();
            async move {
                let tried = bot.prepare().await;
                bot.stop().await;
                tried.err()
            }
        });
        let trials = stream::iter(trials.collect::<Vec<_>>()).buffered(TRIALS * self.cores);
        trials.filter_map(std::future::ready).collect()
    }
}

async fn read(store: &Store, contest: Contest) -> Result<History, StoreError> {
    store.read(move |db| History::read(db, &contest)).await
}
