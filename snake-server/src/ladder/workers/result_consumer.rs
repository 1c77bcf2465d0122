//! Receives the workers' results. Each is verified, stored, and only then acknowledged.

use std::collections::HashMap;

use async_nats::jetstream::Message;
use futures_util::StreamExt;
use parking_lot::Mutex;
use snake_shared::Seed;
use tokio::sync::oneshot;

use super::{
    broker::{Broker, Queue, RESULT_CONSUMER},
    messages::JobReport,
};
use crate::{
    ladder::{JobError, JobResult},
    play::ResultWriter,
    store::{ContestId, StoreError},
};

/// Results that are handled at once, and so can share one write to the disk.
const AT_ONCE: usize = 256;

pub(crate) struct ResultConsumer {
    writer: ResultWriter,
    contest: ContestId,
    pub secret: Seed,
    /// The jobs that this run of the ladder waits for. Results of an earlier run are stored too.
    /// They are found by key, because after a restore an earlier job can have the same game id.
    pub pending: Mutex<HashMap<String, oneshot::Sender<JobResult>>>,
    /// Why the store has refused a result for good.
    pub store_error: Mutex<Option<StoreError>>,
}

impl ResultConsumer {
    pub fn new(writer: ResultWriter, contest: ContestId, secret: Seed) -> Self {
        Self { writer, contest, secret, pending: Mutex::default(), store_error: Mutex::default() }
    }

    pub async fn run(&self, broker: &Broker) {
        let reports = broker.messages(Queue::Results, RESULT_CONSUMER.into(), AT_ONCE);
        reports.for_each_concurrent(AT_ONCE, |message| self.handle(message)).await;
    }

    async fn handle(&self, message: Message) {
        let report = JobReport::decode(&message.payload);
        let Some(report) = report.filter(|report| report.signed.is_signed_with(self.secret)) else {
            tracing::warn!(
                "a result is dropped, since this database did not ask for it: does another ladder of this name use the broker?"
            );
            _ = message.ack().await;
            return;
        };
        let (job, key) = (report.signed.job.clone(), report.signed.key());
        let verified = tokio::task::spawn_blocking(|| report.verify()).await;
        let mut verified = verified.unwrap_or_else(|error| Err(JobError::failed(error)));
        // A store that fails for good stops the ladder, and the broker keeps the result.
        if let Ok(finished) = &mut verified {
            let meta = job.lineup.meta(self.contest, job.game);
            if let Err(error) = self.writer.save(finished, meta.clone()).await {
                *self.store_error.lock() = Some(error);
                return;
            }
            let drawings = std::mem::take(&mut finished.drawings);
            if !drawings.is_empty() {
                self.writer.store().save_drawings(job.game, meta, async {
                    tokio::task::spawn_blocking(|| drawings.checked()).await.unwrap_or_default()
                });
            }
        }
        let waiting = self.pending.lock().remove(&key);
        match (waiting, verified) {
            (Some(waiting), verified) => _ = waiting.send(verified),
            (None, Err(why)) => tracing::warn!("game {} is set aside: {why}", job.game),
            (None, Ok(_)) => {}
        }
        // If this is lost, the result comes again and is found to be stored.
        _ = message.ack().await;
    }
}
