//! A worker's side: it plays the jobs that its own copy of the file allows.

use std::{
    collections::{HashMap, HashSet},
    pin::pin,
    sync::Arc,
    time::Duration,
};

use async_nats::{
    Request,
    jetstream::{AckKind, Message},
};
use futures_util::{StreamExt, future::join3};
use parking_lot::Mutex;
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    broker::{ACK_WAIT, Broker, Queue, RESULT_CONSUMER, RETRY_AFTER},
    config_digest::ConfigDigest,
    hand_ins::HandInCache,
    messages::{Heartbeat, JobReport, SignedJob, encode, sanitize},
    start_failures::FilesFound,
};
use crate::{
    bots::BotPool,
    contest::LadderFile,
    game::Clock,
    ladder::{FileWatcher, Job, JobError, JobResult, job::set_bots},
    play::RunningGames,
    text::quoted_log,
};

/// The times that a job is handed out before it is set aside.
const MAX_ATTEMPTS: i64 = 4;
const HEARTBEAT_EVERY: Duration = Duration::from_secs(1);
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(3);
/// How long a worker that is stopping waits to give its jobs back to the broker.
const SHUTDOWN_WITHIN: Duration = Duration::from_secs(1);
/// Room in a message for its subject and headers.
const HEADER_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug, Default)]
pub struct WorkerProgress {
    pub playing: usize,
    pub played: u64,
}

pub struct Worker {
    broker: Broker,
    name: String,
    /// The games that it plays at once.
    jobs: usize,
    /// Prints a line for whoever runs the worker.
    print: fn(&str),
    bots: BotPool,
    hand_ins: HandInCache,
    running_games: RunningGames,
    config: watch::Sender<ConfigDigest>,
    file: Mutex<Option<LadderFile>>,
    /// The bots that did not start the last time that they were tried.
    cannot_start: Mutex<HashSet<String>>,
    pub progress: watch::Sender<WorkerProgress>,
    /// Cancel it to stop the worker.
    pub stop: CancellationToken,
}

impl Worker {
    pub fn new(broker: Broker, name: String, jobs: usize, print: fn(&str)) -> Arc<Self> {
        let running_games = RunningGames::new(Clock::Precise, &mut Default::default());
        let (bots, config, file, cannot_start, progress, stop) = Default::default();
        Arc::new(Self {
            broker,
            name,
            jobs,
            print,
            bots,
            hand_ins: HandInCache::default(),
            running_games,
            config,
            file,
            cannot_start,
            progress,
            stop,
        })
    }

    /// Works until it is stopped, and then gives its unfinished jobs back.
    pub async fn run(self: Arc<Self>, mut watcher: FileWatcher) {
        self.apply_file(watcher.file());
        let job_tasks: JoinSet<()> = (0..self.jobs).map(|_| self.clone().take_jobs()).collect();
        let ladder = watcher.file().name.clone();
        let refusals =
            self.broker.refusals.follow(|why| (self.print)(&format!("The broker refused: {why}.")));
        let background =
            join3(self.send_heartbeats(&ladder), self.watch_file(&mut watcher), refusals);
        self.stop.run_until_cancelled(background).await;
        let shutdown = async {
            job_tasks.join_all().await;
            _ = self.broker.client.flush().await;
        };
        _ = timeout(SHUTDOWN_WITHIN, shutdown).await;
        self.bots.close().await;
    }

    fn apply_file(&self, file: &LadderFile) {
        let changed = set_bots(&self.bots, file);
        self.cannot_start.lock().retain(|name| !changed.contains(name));
        *self.file.lock() = Some(file.clone());
        ConfigDigest::update(&self.config, file);
    }

    async fn watch_file(&self, watcher: &mut FileWatcher) {
        loop {
            sleep(RETRY_AFTER).await;
            if !watcher.has_changed() {
                continue;
            }
            match watcher.read() {
                Ok(file) => {
                    self.apply_file(&file);
                    watcher.accept(file);
                }
                Err(error) => {
                    if let Some(message) = watcher.reject(&error.to_string()) {
                        (self.print)(&message);
                    }
                }
            }
        }
    }

    async fn send_heartbeats(&self, ladder: &str) {
        let id = rand::random();
        let mut last_state = String::new();
        loop {
            let state = self.send_heartbeat(id, ladder).await;
            if state != last_state {
                (self.print)(&state);
                last_state = state;
            }
            sleep(HEARTBEAT_EVERY).await;
        }
    }

    /// Returns a sentence that says whether the ladder accepts this worker.
    async fn send_heartbeat(&self, id: u32, ladder: &str) -> String {
        if !self.broker.is_connected() {
            return "The broker cannot be reached. Waiting for it.".into();
        }
        let WorkerProgress { playing, played } = *self.progress.borrow();
        let (name, jobs) = (self.name.clone(), self.jobs);
        let config = self.config.borrow().clone();
        let has_failed = |name: &str| self.cannot_start.lock().contains(name);
        let cannot_start = self.file.lock().as_ref().map(|file| FilesFound::here(file, has_failed));
        let cannot_start = cannot_start.unwrap_or_default();
        let heartbeat = Heartbeat { id, name, jobs, playing, played, config, cannot_start };
        let request = Request::new().payload(encode(&heartbeat)).timeout(Some(HEARTBEAT_TIMEOUT));
        let reply = self.broker.client.send_request(self.broker.heartbeat_subject(), request).await;
        match reply.map(|reply| serde_json::from_slice::<Option<String>>(&reply.payload)) {
            Ok(Ok(None)) => format!("Taking games from {ladder}."),
            Ok(Ok(Some(difference))) => format!(
                "This worker refuses games: {}. Save the ladder's file over this one.",
                sanitize(&difference)
            ),
            _ => format!("Waiting for a ladder called {ladder:?} to run with --nats."),
        }
    }

    async fn take_jobs(self: Arc<Self>) {
        let mut config = self.config.subscribe();
        loop {
            let digest = config.borrow_and_update().digest();
            let mut deliveries = pin!(self.broker.messages(Queue::Jobs, digest, 1));
            loop {
                tokio::select! {
                    biased;
                    () = self.stop.cancelled() => return,
                    _ = config.changed() => break,
                    Some(message) = deliveries.next() => self.handle_delivery(message).await,
                }
            }
        }
    }

    /// Handles one delivery, and marks it as in progress so that it is not handed out again.
    async fn handle_delivery(&self, message: Message) {
        let attempt = message.info().map_or(1, |info| info.delivered);
        let keep_alive = async {
            loop {
                sleep(ACK_WAIT / 5).await;
                _ = message.ack_with(AckKind::Progress).await;
            }
        };
        self.progress.send_modify(|progress| progress.playing += 1);
        let is_done = tokio::select! {
            is_done = self.attempt_job(&message.payload, attempt) => is_done,
            () = keep_alive => false,
            () = self.stop.cancelled() => false,
        };
        self.progress.send_modify(|progress| progress.playing -= 1);
        _ = message.ack_with(if is_done { AckKind::Ack } else { AckKind::Nak(None) }).await;
        if !is_done {
            // Waiting lets another worker take the job, and it may succeed there.
            let backoff = RETRY_AFTER * attempt.clamp(1, MAX_ATTEMPTS) as u32;
            self.stop.run_until_cancelled(sleep(backoff)).await;
        }
    }

    async fn play(&self, job: &Job) -> JobResult {
        let takes_hand_ins = self.file.lock().as_ref().is_some_and(|it| it.submissions.is_some());
        if !takes_hand_ins && !job.hand_ins.is_empty() {
            return Err(JobError::Cancelled);
        }
        let hand_ins = self.hand_ins.fetch(&self.broker, job).await?;
        let lease = |name: &str| hand_ins.get(name).unwrap_or(&self.bots).lease(name);
        match job.play(lease, HashMap::new(), &self.running_games, None).await {
            // It started for the ladder, so it is this machine that lacks something.
            Err(JobError::BotDidNotStart { name, log }) if hand_ins.contains_key(&name) => {
                Err(JobError::failed(log.first().unwrap_or(&name)))
            }
            result => result,
        }
    }

    /// Returns true once the job needs no further attempt.
    async fn attempt_job(&self, signed: &[u8], attempt: i64) -> bool {
        let Self { broker, name, progress, print, .. } = self;
        let Ok(signed) = serde_json::from_slice::<SignedJob>(signed) else {
            print("A job that cannot be read is dropped.");
            return true;
        };
        let result = if attempt > MAX_ATTEMPTS {
            Err(JobError::failed(format!(
                "{MAX_ATTEMPTS} workers in turn took it and did not finish"
            )))
        } else {
            match self.play(&signed.job).await {
                Err(JobError::Cancelled) => {
                    Err(JobError::failed("it names a bot that the worker's file lacks"))
                }
                result => result,
            }
        };
        match &result {
            Ok(_) => self.cannot_start.lock().retain(|bot| !signed.job.names.contains(bot)),
            Err(JobError::BotDidNotStart { name, .. }) => {
                self.cannot_start.lock().insert(name.clone());
            }
            Err(_) => {}
        }
        let game = signed.job.game;
        let key = signed.key();
        let is_played = result.is_ok();
        if let Err(why) = &result {
            let log = if let JobError::BotDidNotStart { log, .. } = why { &log[..] } else { &[] };
            print(format!("Game {game} is not played: {why}\n{}", quoted_log(log)).trim_end());
            if attempt < MAX_ATTEMPTS {
                return false;
            }
        }
        let max_bytes = broker.client.max_payload().saturating_sub(HEADER_BYTES);
        let mut report = JobReport::new(signed.clone(), name, result).encode_within(max_bytes);
        if report.len() > max_bytes {
            let size = report.len() + HEADER_BYTES;
            let why = format!("its result needs a broker whose max_payload is over {size} bytes");
            report = JobReport::new(signed, name, Err(JobError::failed(why))).encode();
        }
        broker.send(Queue::Results, RESULT_CONSUMER, &key, report).await;
        progress.send_modify(|progress| progress.played += u64::from(is_played));
        true
    }
}
