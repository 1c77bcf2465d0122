//! The ladder's side: it queues jobs, and knows which workers there are.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{FutureExt, StreamExt, future::BoxFuture};
use parking_lot::Mutex;
use snake_shared::Seed;
use tokio::{
    sync::{oneshot, watch},
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{
    broker::{Broker, LADDER, MOST_JOBS, Queue},
    intake::Intake,
    terms::Terms,
    wire::{Order, Pulse, encode, tame},
};
use crate::{
    contest::LadderFile,
    game::FinishedGame,
    ladder::{Clerk, Job, Unplayed, Workers, view::WorkerView},
};

/// How often the streams and each job are looked for, in case the broker has lost its disk.
const CHECK_EVERY: Duration = Duration::from_secs(3);
/// A worker that is silent for this long has gone.
const SILENCE: Duration = Duration::from_secs(5);
const MOST_WORKERS: usize = 1000;

/// Dropping it leaves its jobs and their results with the broker, for the next run.
pub struct Dispatch {
    shared: Arc<Shared>,
    _task: AbortOnDropHandle<()>,
}

struct Shared {
    broker: Broker,
    intake: Intake,
    terms: watch::Sender<Terms>,
    /// By name and id, with when each was last heard.
    crew: Mutex<BTreeMap<(String, u32), (Instant, WorkerView)>>,
    /// Why the streams cannot be set up.
    trouble: Mutex<Option<String>>,
}

impl Dispatch {
    /// Runs on the current runtime. `clerk` and `secret` are the director's credentials.
    pub fn start(broker: Broker, file: &LadderFile, (clerk, secret): (Clerk, Seed)) -> Self {
        let shared = Arc::new(Shared {
            broker,
            intake: Intake { clerk, secret, awaited: Mutex::default() },
            terms: watch::Sender::new(Terms::of(file)),
            crew: Mutex::default(),
            trouble: Mutex::default(),
        });
        let running = shared.clone();
        let task = tokio::spawn(async move {
            let mut changes = running.terms.subscribe();
            running.set_up().await;
            let upkeep = async {
                loop {
                    _ = timeout(CHECK_EVERY, changes.changed()).await;
                    running.set_up().await;
                }
            };
            tokio::join!(upkeep, running.hear_pulses(), running.intake.run(&running.broker));
        });
        Self { shared, _task: AbortOnDropHandle::new(task) }
    }

    /// Returns once the broker has the job, without waiting for its result.
    pub async fn enqueue(&self, job: Job) {
        let (digest, secret) = (self.shared.terms.borrow().digest(), self.shared.intake.secret);
        let order = Order::sealed(job, secret);
        self.shared.broker.send(Queue::Jobs, &digest, &order.key(), encode(&order)).await;
    }
}

impl Workers for Dispatch {
    fn play(&self, job: Job) -> BoxFuture<'static, Result<FinishedGame, Unplayed>> {
        let (shared, game, (sender, result)) = (self.shared.clone(), job.game, oneshot::channel());
        let mut terms = shared.terms.subscribe();
        let (digest, order) = (terms.borrow().digest(), Order::sealed(job, shared.intake.secret));
        shared.intake.awaited.lock().insert(game, sender);
        async move {
            let result = tokio::select! {
                biased;
                result = result => result.ok(),
                // A worker that has begun it still finishes, and that game is stored.
                _ = terms.changed() => None,
                () = shared.keep_queued(&order, &digest) => None,
            };
            shared.intake.awaited.lock().remove(&game);
            result.unwrap_or(Err(Unplayed::CalledOff))
        }
        .boxed()
    }

    fn follow(&self, file: &LadderFile) {
        let terms = Terms::of(file);
        if self.shared.terms.send_if_modified(|old| std::mem::replace(old, terms.clone()) != terms)
        {
            // Each is listed again with its next pulse, and by then judged by the new terms.
            self.shared.crew.lock().clear();
        }
    }

    fn list(&self) -> Vec<WorkerView> {
        let mut crew = self.shared.crew.lock();
        crew.retain(|_, (heard, _)| heard.elapsed() < SILENCE);
        crew.values().map(|(_, worker)| worker.clone()).collect()
    }

    fn trouble(&self) -> Option<String> {
        if !self.shared.broker.is_connected() {
            return Some("it cannot be reached. Games go on once it is back.".into());
        }
        self.shared.trouble.lock().clone()
    }
}

impl Shared {
    async fn set_up(&self) {
        if self.broker.is_connected() {
            let digest = self.terms.borrow().digest();
            let results = self.broker.set_up(Queue::Results, LADDER).await;
            let both = results.and(self.broker.set_up(Queue::Jobs, &digest).await);
            *self.trouble.lock() =
                both.err().map(|error| format!("its streams cannot be set up: {error}"));
        }
    }

    /// Never returns. A job leaves its queue only after its result has entered the other, and that
    /// only after the wait here has ended. So one that is in neither has been lost.
    async fn keep_queued(&self, order: &Order, digest: &str) {
        let (broker, key) = (&self.broker, order.key());
        loop {
            broker.send(Queue::Jobs, digest, &key, encode(order)).await;
            sleep(CHECK_EVERY).await;
            while !(broker.lacks(Queue::Jobs, digest, &key).await
                && broker.lacks(Queue::Results, LADDER, &key).await)
            {
                sleep(CHECK_EVERY).await;
            }
        }
    }

    async fn hear_pulses(&self) {
        let Ok(mut pulses) = self.broker.client.subscribe(self.broker.pulses()).await else {
            return;
        };
        while let Some(message) = pulses.next().await {
            let Ok(pulse) = serde_json::from_slice::<Pulse>(&message.payload) else { continue };
            let problem = self.terms.borrow().difference(&pulse.terms).map(|it| tame(&it));
            if let Some(reply) = message.reply {
                _ = self.broker.client.publish(reply, encode(&problem)).await;
            }
            let Pulse { id, name, jobs, playing, played, .. } = pulse;
            let (name, jobs) = (tame(&name), jobs.min(MOST_JOBS));
            let (key, mut crew) = ((name.clone(), id), self.crew.lock());
            if crew.len() < MOST_WORKERS || crew.contains_key(&key) {
                let worker = WorkerView { name, jobs, playing, played, problem };
                crew.insert(key, (Instant::now(), worker));
            }
        }
    }
}
