//! A running course's hand-ins: takes them, stores them, and has them judged in turn.

mod judging;

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use snake_shared::{Seed, names::printable};
use tokio::{
    sync::{broadcast, watch},
    task::{JoinSet, spawn_blocking},
    time::sleep,
};

use super::{
    AcceptedBots, Course, Records, Submission, SubmissionView, SubmitError,
    drop_folder::DropFolder, intake,
};
use crate::{
    bots::Upload,
    contest::{CommandError, name_key},
    store::{Store, StoreError, now_ms},
    text::local_time,
};

const FOLDER_INTERVAL: Duration = Duration::from_secs(2);
/// Messages that may wait for the host's terminal. Beyond this the oldest are dropped.
const MAX_MESSAGES: usize = 256;
/// How many of an entrant's newest hand-ins are listed with their compiler's output and report.
const MAX_WITH_TEXTS: usize = 20;

pub struct Submissions {
    name: String,
    store: Store,
    seed: Seed,
    course: Mutex<Arc<Course>>,
    records: watch::Sender<Records>,
    accepted: watch::Sender<AcceptedBots>,
    /// Entrants' own deadlines, by the key of their names.
    extensions: Mutex<HashMap<String, u64>>,
    /// Why nobody may hand in.
    closed: Mutex<Option<String>>,
    folder: tokio::sync::Mutex<DropFolder>,
    messages: broadcast::Sender<String>,
}

impl Submissions {
    /// Loads the hand-ins of the course called `name`. Those with no verdict wait for [`run`](Self::run).
    pub async fn open(
        name: &str,
        course: Course,
        store: Store,
        seed: Seed,
    ) -> Result<Arc<Self>, StoreError> {
        let course_name = name.to_owned();
        let loading = store.read(move |db| {
            let stored = db.submissions(&course_name);
            let mut all: Vec<Submission> = stored.all()?;
            // The host may have installed what was missing.
            all.iter_mut().for_each(|it| _ = it.verdict.take_if(|verdict| verdict.host_error));
            let records = Records::new(all);
            let mut accepted = AcceptedBots::default();
            for it in records.all_current() {
                accepted.0.insert(
                    name_key(&it.entrant),
                    (it.id, it.source_bot(stored.content(&it.hash)?)),
                );
            }
            Ok((records, accepted, stored.extensions()?))
        });
        let (records, accepted, extensions) = loading.await?;
        Ok(Arc::new(Self {
            name: name.into(),
            store,
            seed,
            course: Mutex::new(Arc::new(course)),
            records: watch::Sender::new(records),
            accepted: watch::Sender::new(accepted),
            extensions: Mutex::new(extensions),
            closed: Mutex::default(),
            folder: Default::default(),
            messages: broadcast::Sender::new(MAX_MESSAGES),
        }))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn course(&self) -> Arc<Course> {
        self.course.lock().clone()
    }

    pub fn set_course(&self, course: Course) {
        *self.course.lock() = Arc::new(course);
    }

    /// Refuses all further hand-ins from entrants, for `reason`.
    pub fn close(&self, reason: String) {
        *self.closed.lock() = Some(reason);
    }

    pub fn accepted(&self) -> watch::Receiver<AcceptedBots> {
        self.accepted.subscribe()
    }

    /// Lines for the host's terminal.
    pub fn messages(&self) -> broadcast::Receiver<String> {
        self.messages.subscribe()
    }

    pub fn with_records<T>(&self, read: impl FnOnce(&Records) -> T) -> T {
        read(&self.records.borrow())
    }

    /// The later of the course's deadline and the entrant's own.
    pub fn deadline_ms(&self, entrant: &str) -> Option<u64> {
        let own = self.extensions.lock().get(&name_key(entrant)).copied();
        Some(self.course().config.deadline_ms?.max(own.unwrap_or(0)))
    }

    /// Why `entrant` cannot hand in now, whatever it sends.
    pub fn why_closed(&self, entrant: &str) -> Option<String> {
        if self.course().entrant(entrant).is_none() {
            return Some(
                "this entrant's bot is named in the host's file, so it takes no hand-ins".into(),
            );
        }
        let closed = self.closed.lock().clone();
        closed.or_else(|| intake::past_deadline(self.deadline_ms(entrant), now_ms()))
    }

    /// Fails if `entrant` cannot hand in now.
    fn check_open(&self, entrant: &str) -> Result<(), SubmitError> {
        if let Some(reason) = self.why_closed(entrant) {
            return Err(SubmitError::Closed(reason));
        }
        intake::check_rate(self.records.borrow().of(entrant), now_ms())
    }

    /// Returns once the hand-in is on the disk.
    pub async fn submit(
        self: Arc<Self>,
        entrant: String,
        upload: Upload,
    ) -> Result<SubmissionView, SubmitError> {
        self.check_open(&entrant)?;
        // In a task of its own, so that a client which hangs up cannot leave it stored but not queued.
        let storing = tokio::spawn(async move {
            let checked = upload.clone();
            let check =
                spawn_blocking(move || checked.check()).await.map_err(|_| StoreError::Closed)?;
            check.map_err(SubmitError::BadFile)?;
            Ok(self.enqueue(&entrant, upload, false).await?)
        });
        storing.await.map_err(|_| StoreError::Closed)?
    }

    /// An entrant's hand-ins, newest first.
    pub async fn list(&self, entrant: &str) -> Result<Vec<SubmissionView>, StoreError> {
        let mut views: Vec<_> =
            self.with_records(|all| all.of(entrant).iter().rev().map(|it| all.view(it)).collect());
        let name = self.name.clone();
        let reading = self.store.read(move |db| {
            for view in views.iter_mut().take(MAX_WITH_TEXTS) {
                (view.output, view.report) = db.submissions(&name).texts(view.id)?;
            }
            Ok(views)
        });
        reading.await
    }

    /// The file of a hand-in, as it was sent.
    pub async fn content(&self, submission: &Submission) -> Result<Vec<u8>, StoreError> {
        let (name, hash) = (self.name.clone(), submission.hash.clone());
        self.store.read(move |db| db.submissions(&name).content(&hash)).await
    }

    /// Gives one entrant a deadline of its own. Returns a sentence for the host.
    pub async fn extend(&self, entrant: &str, until_ms: u64) -> Result<String, CommandError> {
        let course = self.course();
        let entrant = &course
            .entrant(entrant)
            .ok_or_else(|| format!("no entrant is called {entrant:?}"))?
            .name;
        let deadline_ms = course.config.deadline_ms.ok_or("this course has no deadline")?;
        if jiff::Timestamp::from_millisecond(until_ms.try_into().unwrap_or(i64::MAX)).is_err() {
            return Err("until_ms must be milliseconds since 1970, and before the year 9999".into());
        }
        if let Some(reason) = self.closed.lock().clone() {
            return Err(reason.into());
        }
        self.store.set_extension(&self.name, &name_key(entrant), until_ms).await?;
        self.extensions.lock().insert(name_key(entrant), until_ms);
        Ok(format!("{entrant} may hand in until {}.", local_time(until_ms.max(deadline_ms))))
    }

    /// Judges up to `at_once` hand-ins at a time, and watches the host's folder. It never returns.
    pub async fn run(self: Arc<Self>, at_once: usize) {
        let mut judges: JoinSet<()> = (0..at_once).map(|_| self.clone().judge_forever()).collect();
        judges.spawn(self.clone().add_missing_scores());
        loop {
            self.read_folder().await;
            sleep(FOLDER_INTERVAL).await;
        }
    }

    /// Resolves once all that is in the folder or the queue now has its verdict. It needs `run`.
    pub async fn all_judged(&self) {
        self.read_folder().await;
        _ = self.records.subscribe().wait_for(|records| records.unjudged() == 0).await;
    }

    async fn enqueue(
        &self,
        entrant: &str,
        upload: Upload,
        from_folder: bool,
    ) -> Result<SubmissionView, StoreError> {
        let mut submission = Submission {
            id: 0,
            entrant: entrant.into(),
            file_name: upload.file_name.clone(),
            hash: upload.hash(),
            bytes: upload.bytes.len() as u64,
            submitted_ms: now_ms(),
            from_folder,
            verdict: None,
        };
        submission.id =
            self.store.add_submission(&self.name, submission.clone(), upload.bytes).await?;
        self.records.send_modify(|records| records.add(submission.clone()));
        Ok(self.with_records(|records| records.view(&submission)))
    }

    async fn read_folder(&self) {
        let mut folder = self.folder.lock().await;
        let (mut taken, course) = (std::mem::take(&mut *folder), self.course());
        let Ok((items, taken)) = spawn_blocking(move || (taken.look(&course), taken)).await else {
            return;
        };
        *folder = taken;
        for item in items {
            let (entrant, upload) = match item {
                Ok(item) => item,
                Err(message) => {
                    self.tell_host(&message);
                    continue;
                }
            };
            // The folder is read again at every start, and must not undo what was sent since.
            let hash = upload.hash();
            let is_known = |all: &Records| {
                let is_same_item =
                    |it: &&Submission| it.from_folder && it.file_name == upload.file_name;
                all.of(&entrant).iter().rfind(is_same_item).is_some_and(|it| it.hash == hash)
            };
            if !self.with_records(is_known) && self.enqueue(&entrant, upload, true).await.is_err() {
                folder.forget();
            }
        }
    }

    fn tell_host(&self, message: &str) {
        _ = self.messages.send(printable(message));
    }
}
