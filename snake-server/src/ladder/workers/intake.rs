//! The ladder's taking in of results: verified, stored, and only then acknowledged.

use std::collections::HashMap;

use async_nats::jetstream::Message;
use futures_util::StreamExt;
use parking_lot::Mutex;
use snake_shared::{GameId, Seed};
use tokio::sync::oneshot;

use super::{
    broker::{Broker, LADDER, Queue},
    wire::Report,
};
use crate::{
    game::FinishedGame,
    ladder::{Clerk, Unplayed},
};

/// Results that are handled at once, and so can share one write to the disk.
const AT_ONCE: usize = 256;

pub(super) struct Intake {
    pub clerk: Clerk,
    pub secret: Seed,
    /// The jobs that this run of the ladder waits for. Those of an earlier run are stored all the same.
    pub awaited: Mutex<HashMap<GameId, oneshot::Sender<Result<FinishedGame, Unplayed>>>>,
}

impl Intake {
    pub async fn run(&self, broker: &Broker) {
        let reports = broker.messages(Queue::Results, LADDER.into(), AT_ONCE);
        reports.for_each_concurrent(AT_ONCE, |message| self.take(message)).await;
    }

    async fn take(&self, message: Message) {
        let report = Report::decode(&message.payload);
        let Some(report) = report.filter(|it| it.order.is_sealed_by(self.secret)) else {
            tracing::warn!(
                "a result is dropped, since this database did not ask for it: does another ladder of this name use the broker?"
            );
            _ = message.ack().await;
            return;
        };
        let job = report.order.job.clone();
        let verified = tokio::task::spawn_blocking(|| report.verify()).await;
        let verified = verified.unwrap_or_else(|error| Err(Unplayed::failed(error)));
        // A store that fails for good stops the ladder, and the broker keeps the result.
        if let Ok(finished) = &verified
            && self.clerk.file(finished, &job.lineup).await.is_err()
        {
            return;
        }
        let waiting = self.awaited.lock().remove(&job.game);
        match (waiting, verified) {
            (Some(waiting), verified) => _ = waiting.send(verified),
            (None, Err(why)) => tracing::warn!("game {} is set aside: {why}", job.game),
            (None, Ok(_)) => {}
        }
        // If this is lost, the result comes again and is found to be stored.
        _ = message.ack().await;
    }
}
