//! One ladder's streams, consumers and subjects.

use std::time::Duration;

use async_nats::{
    Client,
    connection::State,
    jetstream::{
        self, Context, Message,
        consumer::{PullConsumer, pull},
        message::PublishMessage,
        stream::{self, LastRawMessageErrorKind, RetentionPolicy},
    },
};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt, stream::unfold};
use tokio::time::{sleep, timeout};

use super::{LoginError, login, terms::digest};

/// A job or a result that nobody has spoken for in this long is delivered again.
pub(super) const ACK_WAIT: Duration = Duration::from_secs(10);
/// The wait before anything that failed is tried again.
pub(super) const RETRY_AFTER: Duration = Duration::from_millis(500);
/// How long one request for messages stands.
const PULL_FOR: Duration = Duration::from_secs(2);
/// Games that all workers together can be playing.
pub(super) const MOST_JOBS: usize = 10_000;
/// The one consumer of results.
pub(super) const LADDER: &str = "ladder";

/// Each is a work-queue stream, whose subjects end in a consumer's name and a job's key.
#[derive(Clone, Copy, Debug)]
pub(super) enum Queue {
    /// It has a consumer for the workers that share the ladder's terms, named by their digest.
    /// No other worker is so much as offered a job.
    Jobs,
    Results,
}

/// A connection, and the place of one ladder on it. Clones are cheap.
#[derive(Clone)]
pub struct Broker {
    pub(super) client: Client,
    jetstream: Context,
    /// Stands for the ladder's name, which may hold anything.
    tag: String,
}

impl Broker {
    pub async fn connect(urls: &str, ladder: &str) -> Result<Self, LoginError> {
        let client = login::connect(urls).await?;
        if !client.server_info().jetstream {
            let reason = "the NATS broker has no JetStream: start it as `nats-server -js`";
            return Err(LoginError::Usage(reason.into()));
        }
        Ok(Self { jetstream: jetstream::new(client.clone()), client, tag: digest(ladder) })
    }

    pub(super) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Where workers say that they are there.
    pub(super) fn pulses(&self) -> String {
        format!("snakefest.{}.pulse", self.tag)
    }

    /// Makes sure of the stream and of this consumer, and removes any other with its messages.
    pub(super) async fn set_up(&self, queue: Queue, name: &str) -> Result<(), async_nats::Error> {
        let config = stream::Config {
            name: self.stream(queue),
            subjects: vec![self.subject(queue, "*", "*")],
            retention: RetentionPolicy::WorkQueue,
            ..Default::default()
        };
        let stream = self.jetstream.get_or_create_stream(config).await?;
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
                max_ack_pending: MOST_JOBS as i64,
                max_waiting: MOST_JOBS as i64,
                ..Default::default()
            };
            stream.create_consumer(config).await?;
        }
        Ok(())
    }

    /// Returns once the broker has it. However often that takes, it is queued once.
    pub(super) async fn send(&self, queue: Queue, consumer: &str, key: &str, payload: Bytes) {
        loop {
            if self.is_connected() {
                let message = PublishMessage::build().payload(payload.clone()).message_id(key);
                let sent = self.jetstream.send_publish(self.subject(queue, consumer, key), message);
                match async { sent.await?.await }.await {
                    Ok(_) => return,
                    Err(error) => tracing::debug!("{key} is not queued yet: {error}"),
                }
            }
            sleep(RETRY_AFTER).await;
        }
    }

    /// Whether the broker says for sure that it has no such message.
    pub(super) async fn lacks(&self, queue: Queue, consumer: &str, key: &str) -> bool {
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
        let batches = unfold(state, move |(broker, name, mut known)| async move {
            loop {
                let asked = async {
                    let stream = broker.stream(queue);
                    let consumer: PullConsumer = match known.take() {
                        Some(consumer) => consumer,
                        None => {
                            broker.jetstream.get_consumer_from_stream(&name, stream).await.ok()?
                        }
                    };
                    let batch = consumer.batch().max_messages(at_once).expires(PULL_FOR);
                    let batch = batch.messages().await.ok()?;
                    known = Some(consumer);
                    Some(batch)
                };
                // Requests made while it is away would all reach the broker when it is back.
                if broker.is_connected()
                    && let Some(batch) = asked.await
                {
                    return Some((batch, (broker, name, known)));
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
        format!("snakefest-{}-{}", self.tag, queue.word())
    }

    fn subject(&self, queue: Queue, consumer: &str, key: &str) -> String {
        format!("snakefest.{}.{}.{consumer}.{key}", self.tag, queue.word())
    }
}

impl Queue {
    fn word(self) -> &'static str {
        match self {
            Self::Jobs => "jobs",
            Self::Results => "results",
        }
    }
}
