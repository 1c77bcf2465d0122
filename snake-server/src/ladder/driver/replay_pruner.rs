//! Deletes old replays, in a task of its own so that games carry on meanwhile.

use std::time::{Duration, Instant};

use tokio::task::JoinSet;

use crate::{game::now, play::ResultWriter, store::ContestId};

const PRUNE_EVERY: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct ReplayPruner {
    /// How many of the newest games keep their replays. `None` keeps all.
    keep: Option<u64>,
    task: JoinSet<()>,
    /// When replays were last pruned, and how many games had been stored by then.
    last_run: Option<(Instant, u64)>,
}

impl ReplayPruner {
    /// Sets the limit, and makes a run due at once.
    pub fn set_limit(&mut self, keep: Option<u64>) {
        self.keep = keep;
        self.last_run = None;
    }

    pub fn start_if_due(&mut self, writer: &ResultWriter, contest: ContestId) {
        let Some(keep) = self.keep else { return };
        while self.task.try_join_next().is_some() {}
        let is_due = |(at, games)| now() - at >= PRUNE_EVERY && games < writer.games_stored();
        if self.task.is_empty() && self.last_run.is_none_or(is_due) {
            self.last_run = Some((now(), writer.games_stored()));
            let store = writer.store().clone();
            self.task.spawn(async move {
                if let Err(error) = store.prune_replays(contest, keep).await {
                    tracing::warn!("old replays are not dropped: {error}");
                }
            });
        }
    }

    /// Lets the last drawings be stored, prunes once more, and waits until that is done.
    pub async fn finish(&mut self, writer: &ResultWriter, contest: ContestId) {
        // The tasks that store drawings end with the ladder's threads.
        writer.store().wait_for_drawings(None).await;
        self.last_run = None;
        self.task.shutdown().await;
        self.start_if_due(writer, contest);
        self.task.join_next().await;
    }
}
