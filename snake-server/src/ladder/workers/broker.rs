//! One ladder's streams, consumers and subjects.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use async_nats::{
    Client,
    connection::State,
    jetstream::{
        self, Context, ErrorCode, Message,
        consumer::{PullConsumer, pull},
        context::PublishErrorKind,
        message::PublishMessage,
        stream::{
            self, ConsumerErrorKind, DiscardPolicy, LastRawMessageErrorKind, RetentionPolicy,
        },
    },
};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt, stream::unfold};
use tokio::time::{sleep, timeout};

use super::{
    config_digest::digest,
    connect::{ConnectError, connect},
    placement::{self, Placement},
    refusals::Refusals,
};

/// A job or a result that is neither acknowledged nor marked as in progress for this long is delivered again.
pub(super) const ACK_WAIT: Duration = Duration::from_secs(10);
/// The wait before anything that failed is tried again.
pub(super) const RETRY_AFTER: Duration = Duration::from_millis(500);
/// How long one request for messages stays open.
const PULL_FOR: Duration = Duration::from_secs(2);
/// Games that all workers together can be playing.
pub(super) const MAX_JOBS: usize = 10_000;
/// The name of the one consumer of results.
pub(super) const RESULT_CONSUMER: &str = "ladder";

/// Each is a work-queue stream, whose subjects end in a consumer's name and a job's key.
#[derive(Clone, Copy, Debug)]
pub(super) enum Queue {
    /// It has a consumer for the workers that share the ladder's settings, named by their digest.
    /// No other worker is offered a job.
    Jobs,
    Results,
}

/// A connection to the broker, for one ladder's streams. Clones are cheap.
#[derive(Clone)]
pub struct Broker {
    pub(super) client: Client,
    pub(super) jetstream: Context,
    /// A hash of the ladder's name, since a name may hold characters that a subject cannot.
    pub(super) tag: String,
    pub(super) refusals: Refusals,
    /// Whether the host has been told that a cluster keeps only one copy of a stream.
    has_warned: Arc<AtomicBool>,
}

impl Broker {
    pub async fn connect(urls: &str, ladder: &str) -> Result<Self, ConnectError> {
        let refusals = Refusals::default();
        let client = connect(urls, refusals.clone()).await?;
        if !client.server_info().jetstream {
            let reason = "the NATS broker has no JetStream. Debian's package starts such a broker on port 4222: \
                start your own with `nats-server -js -p 4223`, and give that port to --nats";
            return Err(ConnectError::Usage(reason.into()));
        }
        let jetstream = jetstream::new(client.clone());
        Ok(Self { jetstream, client, tag: digest(ladder), refusals, has_warned: Arc::default() })
    }

    pub(super) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// The subject to which workers send heartbeats.
    pub(super) fn heartbeat_subject(&self) -> String {
        format!("snakefest.{}.pulse", self.tag)
    }

    /// Failing to copy a stream to more servers stops nothing, so it is only a warning.
    pub(super) async fn replicate(&self, stream: &stream::Stream) {
        if let Err(why) = placement::replicate(&self.jetstream, stream).await
            && !self.has_warned.swap(true, Ordering::Relaxed)
        {
            tracing::warn!(
                "for now the NATS cluster keeps one copy of the queue, so games stop if that server does: {why}"
            );
        }
    }

    /// Creates the stream and this consumer if necessary, and removes other consumers and their messages.
    pub(super) async fn set_up(&self, queue: Queue, name: &str) -> Result<(), async_nats::Error> {
        let stream = placement::create(&self.jetstream, |Placement { replicas, max_bytes }| {
            let config = stream::Config {
                name: self.stream(queue),
                subjects: vec![self.subject(queue, "*", "*")],
                retention: RetentionPolicy::WorkQueue,
                num_replicas: replicas,
                max_bytes,
                // A full stream refuses a message, which is sent again. It must not drop an older one.
                discard: DiscardPolicy::New,
                ..Default::default()
            };
            async { Ok(self.jetstream.get_or_create_stream(config).await?) }
        })
        .await?;
        self.replicate(&stream).await;
        let names: Vec<String> = stream.consumer_names().try_collect().await?;
        for other in names.iter().filter(|other| *other != name) {
            stream.purge().filter(self.subject(queue, other, "*")).await?;
            stream.delete_consumer(other).await?;
        }
        if !names.iter().any(|other| other == name) {
            let config = pull::Config {
                durable_name: Some(name.into()),
                filter_subject: self.subject(queue, name, "*"),
                ack_wait: ACK_WAIT,
                max_ack_pending: MAX_JOBS as i64,
                max_waiting: MAX_JOBS as i64,
                ..Default::default()
            };
            if let Err(error) = stream.create_consumer(config.clone()).await {
                let is_over_limit = matches!(error.kind(), ConsumerErrorKind::JetStream(error)
                    if error.error_code() == ErrorCode::CONSUMER_MAX_PENDING_ACK_EXCESS);
                if !is_over_limit {
                    return Err(error.into());
                }
                // With 0, the broker chooses a number that the account allows.
                stream.create_consumer(pull::Config { max_ack_pending: 0, ..config }).await?;
            }
        }
        Ok(())
    }

    /// Retries until the broker has the message. The retries do not queue it twice.
    pub(super) async fn send(&self, queue: Queue, consumer: &str, key: &str, payload: Bytes) {
        // JetStream drops a message whose id it has seen in the last two minutes, even if that one
        // has left the queue. A restored database makes the same keys again, so the id is not the key.
        let id = format!("{key}-{:x}", rand::random::<u64>());
        loop {
            if self.is_connected() {
                let message = PublishMessage::build().payload(payload.clone()).message_id(&id);
                let sent = self.jetstream.send_publish(self.subject(queue, consumer, key), message);
                match async { sent.await?.await }.await {
                    Ok(_) => return,
                    Err(error) if error.kind() == PublishErrorKind::Other => {
                        self.refusals
                            .note(&format!("its {} stream takes no more: {error}", queue.as_str()));
                    }
                    Err(error) => tracing::debug!("{key} is not queued yet: {error}"),
                }
            }
            sleep(RETRY_AFTER).await;
        }
    }

    /// Whether the broker says for sure that it has no such message.
    pub(super) async fn is_missing(&self, queue: Queue, consumer: &str, key: &str) -> bool {
        let stream = self.jetstream.get_stream_no_info(self.stream(queue)).await;
        let Some(stream) = stream.ok().filter(|_| self.is_connected()) else { return false };
        let found =
            stream.get_last_raw_message_by_subject(&self.subject(queue, consumer, key)).await;
        found.is_err_and(|error| error.kind() == LastRawMessageErrorKind::NoMessageFound)
    }

    /// A consumer's messages, through any restart of the broker. It asks for more, `at_once` at a
    /// time, only when it is polled.
    pub(super) fn messages(
        &self,
        queue: Queue,
        name: String,
        at_once: usize,
    ) -> impl Stream<Item = Message> + use<> {
        let state = (self.clone(), name, None::<PullConsumer>);
        let batches = unfold(state, move |(broker, name, mut cached)| async move {
            loop {
                let request = async {
                    let stream = broker.stream(queue);
                    let consumer: PullConsumer = match cached.take() {
                        Some(consumer) => consumer,
                        None => {
                            broker.jetstream.get_consumer_from_stream(&name, stream).await.ok()?
                        }
                    };
                    let batch = consumer.batch().max_messages(at_once).expires(PULL_FOR);
                    let batch = batch.messages().await.ok()?;
                    cached = Some(consumer);
                    Some(batch)
                };
                // Requests made while disconnected would all reach the broker when it is back.
                if broker.is_connected()
                    && let Some(batch) = request.await
                {
                    return Some((batch, (broker, name, cached)));
                }
                sleep(RETRY_AFTER).await;
            }
        });
        batches.flat_map(|batch| {
            // A broker that restarts forgets the request, and so never ends it.
            unfold(batch, |mut batch| async move {
                match timeout(PULL_FOR + RETRY_AFTER, batch.next()).await.ok()?? {
                    Ok(message) => return Some((message, batch)),
                    Err(error) => tracing::debug!("nothing is delivered: {error}"),
                }
                sleep(RETRY_AFTER).await;
                None
            })
        })
    }

    fn stream(&self, queue: Queue) -> String {
        format!("snakefest-{}-{}", self.tag, queue.as_str())
    }

    fn subject(&self, queue: Queue, consumer: &str, key: &str) -> String {
        format!("snakefest.{}.{}.{consumer}.{key}", self.tag, queue.as_str())
    }
}

impl Queue {
    fn as_str(self) -> &'static str {
        match self {
            Self::Jobs => "jobs",
            Self::Results => "results",
        }
    }
}
