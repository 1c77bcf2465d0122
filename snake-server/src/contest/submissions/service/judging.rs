//! The tasks that judge the waiting hand-ins, and store their verdicts.

use std::{collections::HashSet, sync::Arc, time::Duration};

use tokio::time::sleep;

use super::Submissions;
use crate::{
    contest::{
        name_key,
        submissions::{
            Submission, Verdict,
            judge::{Judgement, judge, score},
        },
    },
    play::rule_out_shutdown,
    store::StoreError,
};

const STORE_RETRY: Duration = Duration::from_secs(1);
/// How often to look for scores that are missing.
const SCORE_INTERVAL: Duration = Duration::from_secs(2);

impl Submissions {
    pub(super) async fn judge_forever(self: Arc<Self>) {
        let mut changes = self.records.subscribe();
        loop {
            let mut next = None;
            changes.mark_unchanged();
            self.records.send_if_modified(|records| {
                next = records.start_next();
                false
            });
            match next {
                Some(submission) => self.judge_one(submission).await,
                None => _ = changes.changed().await,
            }
        }
    }

    async fn judge_one(&self, submission: Submission) {
        let Submission { id, entrant, .. } = &submission;
        let source = submission.source_bot(retry(|| self.content(&submission)).await);
        let on_built = || self.records.send_modify(|records| records.mark_testing(*id));
        let Judgement { verdict, output, report } =
            judge(entrant, &source, &self.course(), self.seed, on_built).await;
        retry(|| self.store.set_verdict(*id, verdict.clone(), &output, &report)).await;
        self.tell_host(&format!("{entrant}'s hand-in {id} is {}.", summary(&verdict)));
        // One that is judged again may be older than the entrant's current one.
        let is_newest = self.with_records(|all| all.current(entrant).is_none_or(|it| it.id < *id));
        if verdict.reason.is_none() && is_newest {
            self.accepted
                .send_modify(|accepted| _ = accepted.0.insert(name_key(entrant), (*id, source)));
        }
        self.records.send_modify(|records| records.finish(*id, verdict));
    }

    /// Plays current hand-ins against rivals that are new, or that could not start before.
    /// Each pair is tried once in a run of the server.
    pub(super) async fn add_missing_scores(self: Arc<Self>) {
        let mut tried = HashSet::new();
        loop {
            let (course, accepted) = (self.course(), self.accepted.borrow().clone());
            for rival in &course.config.rivals {
                for (entrant, &(id, ref source)) in &accepted.0 {
                    let verdict = self.with_records(|all| {
                        all.current(entrant).filter(|it| it.id == id)?.verdict.clone()
                    });
                    let unscored = verdict.filter(|it| it.score_against(&rival.0).is_none());
                    if let Some(mut verdict) = unscored
                        && tried.insert((id, rival.1.text.clone()))
                        && let Some(score) = score(source, rival, &course, self.seed).await
                    {
                        rule_out_shutdown().await;
                        verdict.scores.push(score);
                        self.replace_verdict(id, verdict).await;
                    }
                }
            }
            sleep(SCORE_INTERVAL).await;
        }
    }

    async fn replace_verdict(&self, id: u64, verdict: Verdict) {
        let texts = || {
            let name = self.name.clone();
            self.store.read(move |db| db.submissions(&name).texts(id))
        };
        let (output, report) = retry(texts).await;
        retry(|| self.store.set_verdict(id, verdict.clone(), &output, &report)).await;
        self.records.send_modify(|records| records.finish(id, verdict));
    }
}

/// Waits for the store for as long as it fails, and warns once.
async fn retry<T, F: Future<Output = Result<T, StoreError>>>(attempt: impl Fn() -> F) -> T {
    let mut has_warned = false;
    loop {
        match attempt().await {
            Ok(value) => return value,
            Err(error) if !has_warned && error != StoreError::Closed => {
                tracing::warn!("hand-ins are waiting, because {error}")
            }
            Err(_) => {}
        }
        has_warned = true;
        sleep(STORE_RETRY).await;
    }
}

fn summary(verdict: &Verdict) -> String {
    let scores = verdict
        .scores
        .iter()
        .map(|it| format!(", won {} of {} against {}", it.wins, it.games, it.rival));
    match &verdict.reason {
        Some(reason) => format!("rejected: {}", reason.trim_end_matches('.')),
        None => format!("accepted{}", String::from_iter(scores)),
    }
}
