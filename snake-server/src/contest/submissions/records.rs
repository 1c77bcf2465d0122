//! A course's hand-ins and their verdicts, and the order in which they are judged. There is no I/O here.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::{
    bots::{SourceBot, Upload},
    contest::name_key,
    store::StoredSubmission,
};

pub type Submission = StoredSubmission<Verdict>;

impl Submission {
    /// `content` is its file.
    pub(super) fn source_bot(&self, content: Vec<u8>) -> SourceBot {
        let upload = Upload { file_name: self.file_name.clone(), bytes: content.into() };
        SourceBot::new(format!("hand-in {}", self.id), upload)
    }
}

/// It is stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Why the hand-in was rejected. `None` if it was accepted.
    pub reason: Option<String>,
    pub language: Option<String>,
    pub built: bool,
    pub scores: Vec<Score>,
    /// Whether it was rejected only because the host lacked something, such as a compiler.
    #[serde(default)]
    pub host_error: bool,
}

impl Verdict {
    pub fn score_against(&self, rival: &str) -> Option<&Score> {
        self.scores.iter().find(|score| score.rival == rival)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub rival: String,
    pub games: u64,
    pub wins: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Queued,
    Building,
    Testing,
    Accepted,
    Rejected,
}

/// A hand-in as its author and the host see it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SubmissionView {
    pub id: u64,
    pub entrant: String,
    pub filename: String,
    pub bytes: u64,
    pub submitted_ms: u64,
    pub status: Status,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What the compiler printed.
    pub output: String,
    /// The entry test's report.
    pub report: String,
    /// Whether it is the entrant's last accepted hand-in.
    pub current: bool,
    /// While it is queued, how many will be judged before it.
    pub ahead: Option<usize>,
}

#[derive(Default)]
pub struct Records {
    /// Oldest first, by the key of the entrant's name.
    by_entrant: BTreeMap<String, Vec<Submission>>,
    /// The hand-ins that are being judged.
    in_progress: HashMap<u64, Status>,
    /// For each entrant, how many hand-ins had been started when its last one was.
    last_turn: HashMap<String, u64>,
    turns: u64,
}

impl Records {
    pub fn new(submissions: impl IntoIterator<Item = Submission>) -> Self {
        let mut records = Self::default();
        submissions.into_iter().for_each(|submission| records.add(submission));
        records
    }

    pub(super) fn add(&mut self, submission: Submission) {
        self.by_entrant.entry(name_key(&submission.entrant)).or_default().push(submission);
    }

    /// Oldest first.
    pub fn of(&self, entrant: &str) -> &[Submission] {
        self.by_entrant.get(&name_key(entrant)).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, id: u64) -> Option<&Submission> {
        self.by_entrant.values().flatten().find(|submission| submission.id == id)
    }

    /// The entrant's last accepted hand-in.
    pub fn current(&self, entrant: &str) -> Option<&Submission> {
        self.of(entrant)
            .iter()
            .rfind(|it| it.verdict.as_ref().is_some_and(|it| it.reason.is_none()))
    }

    pub(super) fn all_current(&self) -> impl Iterator<Item = &Submission> {
        self.by_entrant.keys().filter_map(|entrant| self.current(entrant))
    }

    pub(super) fn unjudged(&self) -> usize {
        self.by_entrant.values().flatten().filter(|it| it.verdict.is_none()).count()
    }

    /// Marks the next hand-in as being built, and returns it.
    pub(super) fn start_next(&mut self) -> Option<Submission> {
        let is_busy =
            |entrant: &str| self.of(entrant).iter().any(|it| self.in_progress.contains_key(&it.id));
        let next = self.queue().into_iter().find(|it| !is_busy(&it.entrant))?.clone();
        self.turns += 1;
        self.last_turn.insert(name_key(&next.entrant), self.turns);
        self.in_progress.insert(next.id, Status::Building);
        Some(next)
    }

    pub(super) fn mark_testing(&mut self, id: u64) {
        self.in_progress.insert(id, Status::Testing);
    }

    pub(super) fn finish(&mut self, id: u64, verdict: Verdict) {
        self.in_progress.remove(&id);
        if let Some(submission) = self.by_entrant.values_mut().flatten().find(|it| it.id == id) {
            submission.verdict = Some(verdict);
        }
    }

    /// It lacks `output` and `report`, which are only in the store.
    pub fn view(&self, submission: &Submission) -> SubmissionView {
        let Submission { id, entrant, file_name, bytes, submitted_ms, verdict, .. } =
            submission.clone();
        let status = match &verdict {
            Some(Verdict { reason: None, .. }) => Status::Accepted,
            Some(_) => Status::Rejected,
            None => self.in_progress.get(&id).copied().unwrap_or(Status::Queued),
        };
        let ahead =
            (status == Status::Queued).then(|| self.queue().iter().position(|it| it.id == id));
        SubmissionView {
            id,
            current: self.current(&entrant).is_some_and(|current| current.id == id),
            entrant,
            filename: file_name,
            bytes,
            submitted_ms,
            status,
            verdict: verdict.unwrap_or_default(),
            output: String::new(),
            report: String::new(),
            ahead: ahead.flatten(),
        }
    }

    /// Entrants take turns, so one that sends many does not delay one that sends its first.
    fn queue(&self) -> Vec<&Submission> {
        let mut queue = Vec::new();
        for (entrant, submissions) in &self.by_entrant {
            let last_turn = self.last_turn.get(entrant).copied().unwrap_or(0);
            let unjudged = submissions.iter().filter(|it| it.verdict.is_none()).enumerate();
            let waiting = unjudged.filter(|(_, it)| !self.in_progress.contains_key(&it.id));
            queue.extend(waiting.map(|(round, it)| ((round, last_turn, it.id), it)));
        }
        queue.sort_by_key(|&(order, _)| order);
        queue.into_iter().map(|(_, submission)| submission).collect()
    }
}

#[cfg(test)]
mod tests;
