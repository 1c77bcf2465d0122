//! The ladder's side: it queues jobs, and knows which workers there are.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{FutureExt, StreamExt, future::BoxFuture};
use parking_lot::Mutex;
use tokio::{
    sync::{oneshot, watch},
    time::{sleep, timeout},
};

use super::{
    broker::{Broker, MAX_JOBS, Queue, RESULT_CONSUMER},
    config_digest::ConfigDigest,
    hand_ins,
    messages::{Heartbeat, SignedJob, encode, sanitize},
    result_consumer::ResultConsumer,
    start_failures::{FilesFound, is_bots_fault},
};
use crate::{
    contest::LadderFile,
    ladder::{Job, JobError, JobResult, WorkerPool, views::WorkerView},
    store::StoreError,
    text::list,
};

/// How often the streams and each job are looked for, in case the broker has lost its disk.
const CHECK_EVERY: Duration = Duration::from_secs(3);
/// A worker that is silent for this long has gone.
const WORKER_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_WORKERS: usize = 1000;

/// When it stops, its jobs and their results stay with the broker for the next run.
pub struct Dispatcher {
    broker: Broker,
    results: ResultConsumer,
    config: watch::Sender<ConfigDigest>,
    file: Mutex<LadderFile>,
    /// By name and id.
    workers: Mutex<BTreeMap<(String, u32), KnownWorker>>,
    /// Why the streams cannot be set up.
    setup_error: Mutex<Option<String>>,
}

struct KnownWorker {
    last_seen: Instant,
    view: WorkerView,
    cannot_start: FilesFound,
}

impl Dispatcher {
    pub(crate) fn new(broker: Broker, file: &LadderFile, results: ResultConsumer) -> Self {
        let config = watch::Sender::new(ConfigDigest::of(file));
        let file = Mutex::new(file.clone());
        Self {
            broker,
            results,
            config,
            file,
            workers: Mutex::default(),
            setup_error: Mutex::default(),
        }
    }

    /// Keeps the streams in place, and receives heartbeats and results. It never returns.
    pub(crate) async fn run(self: Arc<Self>) {
        let mut changes = self.config.subscribe();
        self.set_up().await;
        let maintain_streams = async {
            loop {
                _ = timeout(CHECK_EVERY, changes.changed()).await;
                self.set_up().await;
            }
        };
        tokio::join!(maintain_streams, self.receive_heartbeats(), self.results.run(&self.broker));
    }

    /// Returns once the broker has the job, without waiting for its result.
    pub async fn enqueue(&self, job: Job) {
        let digest = self.config.borrow().digest();
        let signed = SignedJob::new(job, self.results.secret);
        self.broker.send(Queue::Jobs, &digest, &signed.key(), encode(&signed)).await;
    }

    async fn set_up(&self) {
        if self.broker.is_connected() {
            let digest = self.config.borrow().digest();
            let results = self.broker.set_up(Queue::Results, RESULT_CONSUMER).await;
            let both = results.and(self.broker.set_up(Queue::Jobs, &digest).await);
            *self.setup_error.lock() =
                both.err().map(|error| format!("its streams cannot be set up: {error}"));
        }
    }

    /// Queues the job, and queues it again whenever the broker has lost it. It never returns.
    /// A job is acknowledged only once its result is queued, and a result only once this future is
    /// no longer needed. So a job that is in neither stream has been lost.
    async fn keep_queued(&self, signed: &SignedJob, digest: &str) {
        let (broker, key) = (&self.broker, signed.key());
        let uploads: Vec<_> = {
            let file = self.file.lock();
            let playing =
                file.entrants.iter().filter(|it| signed.job.hand_ins.contains_key(&it.name));
            playing.filter_map(|it| it.bot.as_ref()?.upload().cloned()).collect()
        };
        loop {
            while let Err(error) = hand_ins::publish(broker, &uploads).await {
                *self.setup_error.lock() =
                    Some(format!("hand-ins cannot be stored there: {error}"));
                sleep(CHECK_EVERY).await;
            }
            broker.send(Queue::Jobs, digest, &key, encode(signed)).await;
            sleep(CHECK_EVERY).await;
            while !(broker.is_missing(Queue::Jobs, digest, &key).await
                && broker.is_missing(Queue::Results, RESULT_CONSUMER, &key).await)
            {
                sleep(CHECK_EVERY).await;
            }
        }
    }

    /// A bot that a worker could not start is suspended only if that is the bot's own fault.
    fn assign_blame(&self, error: JobError) -> JobError {
        let JobError::BotDidNotStart { name, .. } = &error else { return error };
        let here = FilesFound::here(&self.file.lock(), |other| other == name);
        let workers = self.workers.lock();
        let usable = workers.values().filter(|worker| worker.view.problem.is_none());
        if is_bots_fault(name, &here, usable.clone().map(|worker| &worker.cannot_start)) {
            return error;
        }
        let failing = usable.filter(|worker| worker.cannot_start.has(name));
        let failing: Vec<_> = failing.map(|worker| worker.view.name.as_str()).collect();
        let place = if failing.is_empty() { "a worker".into() } else { list(&failing) };
        JobError::failed(format!(
            "{name} could not start on {place}, and is not benched for that: check that its files are there"
        ))
    }

    async fn receive_heartbeats(&self) {
        let subject = self.broker.heartbeat_subject();
        let Ok(mut heartbeats) = self.broker.client.subscribe(subject).await else { return };
        while let Some(message) = heartbeats.next().await {
            let Ok(heartbeat) = serde_json::from_slice::<Heartbeat>(&message.payload) else {
                continue;
            };
            let problem =
                self.config.borrow().difference(&heartbeat.config).as_deref().map(sanitize);
            if let Some(reply) = message.reply {
                _ = self.broker.client.publish(reply, encode(&problem)).await;
            }
            let Heartbeat { id, name, jobs, playing, played, cannot_start, .. } = heartbeat;
            let name = sanitize(&name);
            let key = (name.clone(), id);
            let mut workers = self.workers.lock();
            if workers.len() < MAX_WORKERS || workers.contains_key(&key) {
                let view = WorkerView { name, jobs: jobs.min(MAX_JOBS), playing, played, problem };
                workers.insert(key, KnownWorker { last_seen: Instant::now(), view, cannot_start });
            }
        }
    }
}

impl WorkerPool for Dispatcher {
    fn play(self: Arc<Self>, job: Job) -> BoxFuture<'static, JobResult> {
        let (sender, result) = oneshot::channel();
        let mut config = self.config.subscribe();
        let digest = config.borrow().digest();
        let signed = SignedJob::new(job, self.results.secret);
        self.results.pending.lock().insert(signed.key(), sender);
        async move {
            let result = tokio::select! {
                biased;
                result = result => result.ok(),
                // A worker that has begun it still finishes, and that game is stored.
                _ = config.changed() => None,
                () = self.keep_queued(&signed, &digest) => None,
            };
            self.results.pending.lock().remove(&signed.key());
            result.unwrap_or(Err(JobError::Cancelled)).map_err(|error| self.assign_blame(error))
        }
        .boxed()
    }

    fn set_file(&self, file: &LadderFile) {
        *self.file.lock() = file.clone();
        if ConfigDigest::update(&self.config, file) {
            // Each is listed again at its next heartbeat, which is compared with the new file.
            self.workers.lock().clear();
        }
    }

    fn list(&self) -> Vec<WorkerView> {
        let mut workers = self.workers.lock();
        workers.retain(|_, worker| worker.last_seen.elapsed() < WORKER_TIMEOUT);
        workers.values().map(|worker| worker.view.clone()).collect()
    }

    fn broker_error(&self) -> Option<String> {
        if !self.broker.is_connected() {
            return Some("it cannot be reached. Games go on once it is back.".into());
        }
        let refusal = self.broker.refusals.current().map(|why| format!("it refused: {why}."));
        refusal.or_else(|| self.setup_error.lock().clone())
    }

    fn check_store(&self) -> Result<(), StoreError> {
        self.results.store_error.lock().take().map_or(Ok(()), Err)
    }
}
