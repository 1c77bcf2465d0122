//! Tests each version of an entrant before it plays, if the ladder's file has `tests`.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::task::{self, JoinSet};

use crate::{
    bots::{Bot, BotLog},
    contest::{
        ConfiguredBot, name_key,
        qualification::{CheckSuite, Qualification, Verdict},
    },
    game::now,
    session::Session,
    store::{ContestId, Store, StoreError},
};

/// A bot that fails is tested again after this long, and after twice as long each further time.
const FIRST_RETRY: Duration = Duration::from_secs(60);
const LONGEST_RETRY: Duration = Duration::from_secs(3600);
/// The passes are kept as a checkpoint, since losing them only has the bots tested again.
const CHECKPOINT: &str = "qualification 1";

/// An entrant on the ladder, as the qualifier needs it.
pub(super) struct Subject<'a> {
    pub player: u32,
    pub name: &'a str,
    pub bot: Option<&'a ConfiguredBot>,
    pub session: Option<&'a Arc<Session>>,
}

#[derive(Default)]
pub(super) struct Qualifier {
    /// `None` if the ladder has no qualification.
    suite: Option<Arc<CheckSuite>>,
    /// By player, a digest of its `bot` and the suite. A result counts only for the same digest.
    digests: BTreeMap<u32, String>,
    /// By player, the digest with which it passed.
    passes: BTreeMap<u32, String>,
    failures: BTreeMap<u32, Failure>,
    tasks: JoinSet<Verdict>,
    running: HashMap<task::Id, Test>,
}

struct Test {
    player: u32,
    name: String,
    digest: String,
    is_host_run: bool,
}

struct Failure {
    cases: Vec<String>,
    report: String,
    retry_at: Instant,
    /// The wait that ends at `retry_at`.
    wait: Duration,
}

impl Qualifier {
    pub async fn open(store: &Store, contest: ContestId) -> Result<Self, StoreError> {
        let passes = store.read(move |db| db.checkpoint(contest, CHECKPOINT)).await?;
        Ok(Self { passes: passes.unwrap_or_default(), ..Self::default() })
    }

    /// Call it whenever the file has changed. A player whose `bot` or suite is new is untested.
    pub fn set_file<'a>(
        &mut self,
        suite: Option<&Arc<CheckSuite>>,
        subjects: impl Iterator<Item = Subject<'a>>,
    ) {
        self.suite = suite.cloned();
        let old = std::mem::take(&mut self.digests);
        if let Some(key) = suite.map(|suite| suite.digest()) {
            // A hand-in passed its test before it was accepted.
            for Subject { player, bot, .. } in
                subjects.filter(|it| !it.bot.is_some_and(ConfiguredBot::is_hand_in))
            {
                let bot = bot.map_or("", |bot| &bot.text);
                let digest = blake3::keyed_hash(key.as_bytes(), bot.as_bytes());
                self.digests.insert(player, digest.to_string());
            }
        }
        self.failures.retain(|player, _| self.digests.get(player) == old.get(player));
    }

    /// `None` if the ladder has no qualification.
    pub fn status(&self, player: u32) -> Option<Qualification> {
        let digest = self.digests.get(&player)?;
        Some(if self.passes.get(&player) == Some(digest) {
            Qualification::Passed
        } else if self.running.values().any(|test| test.player == player) {
            Qualification::Testing
        } else if self.failures.contains_key(&player) {
            Qualification::Failed
        } else {
            Qualification::Untested
        })
    }

    pub fn may_play(&self, player: u32) -> bool {
        self.status(player).is_none_or(|status| status == Qualification::Passed)
    }

    /// A line for each case that a player failed in its latest test.
    pub fn failed_cases(&self, player: u32) -> Vec<String> {
        self.failures.get(&player).map(|failure| failure.cases.clone()).unwrap_or_default()
    }

    /// The author's report of a player's latest test, if it failed.
    pub fn report(&self, player: u32) -> Option<&str> {
        self.failures.get(&player).map(|failure| failure.report.as_str())
    }

    /// Has a player that failed tested again as soon as it can be.
    pub fn retry(&mut self, player: u32) {
        if let Some(failure) = self.failures.get_mut(&player) {
            failure.retry_at = now();
        }
    }

    /// Each host-run bot under test has a core to itself.
    pub fn cores_in_use(&self) -> usize {
        self.running.values().filter(|test| test.is_host_run).count()
    }

    /// Starts the tests that are due, those of host-run bots on at most `cores` cores.
    pub fn start_due<'a>(&mut self, subjects: impl Iterator<Item = Subject<'a>>, cores: usize) {
        let Some(suite) = self.suite.clone() else { return };
        for Subject { player, name, bot, session } in subjects {
            // Whoever connects next may have put the bot right.
            if session.is_some_and(|session| !session.status().connected) {
                self.retry(player);
            }
            let is_due = !self.may_play(player)
                && self.failures.get(&player).is_none_or(|failure| failure.retry_at <= now())
                // By name, since an older version's test may still be using the entrant's session.
                && !self.running.values().any(|test| name_key(&test.name) == name_key(name));
            if !is_due {
                continue;
            }
            let mut tested = match (session, bot.and_then(|bot| bot.spec().ok())) {
                (Some(session), _) if session.status().ready => Bot::connected(session.clone()),
                // It has a log of its own, which its author is not shown.
                (None, Some(spec)) if self.cores_in_use() < cores => {
                    Bot::new(name, spec, BotLog::default())
                }
                _ => continue,
            };
            let suite = suite.clone();
            let task = self.tasks.spawn(async move {
                let verdict = suite.run(&mut tested, |_| ()).await;
                tested.stop().await;
                verdict
            });
            let digest = self.digests[&player].clone();
            let test = Test { player, name: name.into(), digest, is_host_run: session.is_none() };
            self.running.insert(task.id(), test);
        }
    }

    /// Waits for a test to end, records it, and returns a message for the host. `None` if none is
    /// running. It is safe to use in `select!`.
    pub async fn next_ended(&mut self) -> Option<String> {
        let joined = self.tasks.join_next_with_id().await?;
        let task = joined.as_ref().map_or_else(|error| error.id(), |(task, _)| *task);
        let Test { player, name, digest, .. } = self.running.remove(&task)?;
        if self.digests.get(&player) != Some(&digest) {
            return Some(format!("The file changed during {name}'s test, which does not count."));
        }
        let (cases, report) = match joined {
            Ok((_, verdict)) => (verdict.failures(), verdict.report_for_author()),
            Err(error) => {
                (vec![format!("its test, through a bug in the server: {error}")], String::new())
            }
        };
        let earlier = self.failures.remove(&player);
        if cases.is_empty() {
            self.passes.insert(player, digest);
            return Some(format!("{name} qualified."));
        }
        let wait = earlier.map_or(FIRST_RETRY, |earlier| (2 * earlier.wait).min(LONGEST_RETRY));
        let lines: String = cases.iter().map(|case| format!("\n  failed {case}")).collect();
        self.failures.insert(player, Failure { cases, report, retry_at: now() + wait, wait });
        let minutes = wait.as_secs() / 60;
        Some(format!("{name} did not qualify, and is tested again in {minutes} min:{lines}"))
    }

    pub async fn save(&self, store: &Store, contest: ContestId) {
        if let Err(error) = store.set_checkpoint(contest, CHECKPOINT, &self.passes).await {
            tracing::warn!("bots will be tested again after a restart, because {error}");
        }
    }

    pub async fn cancel_all(&mut self) {
        self.tasks.shutdown().await;
        self.running.clear();
    }
}
