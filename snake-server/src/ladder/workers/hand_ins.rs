//! Hand-ins reach workers through the broker's object store, under their hash.

use std::{collections::HashMap, time::Duration};

use async_nats::jetstream::object_store::{Config, ObjectStore};
use parking_lot::Mutex;
use tokio::{io::AsyncReadExt, time::timeout};

use super::{
    broker::Broker,
    placement::{self, Placement},
};
use crate::{
    bots::{BotLog, BotPool, BotSpec, MAX_UPLOAD_BYTES, SourceBot, Upload},
    ladder::{Job, JobError, job::HandInRef},
};

/// The broker drops a hand-in after this long. The ladder sends it again if it is still playing.
const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(60);

/// The ladder's side: makes sure that the broker has `uploads`.
pub(super) async fn publish(broker: &Broker, uploads: &[Upload]) -> Result<(), async_nats::Error> {
    if uploads.is_empty() {
        return Ok(());
    }
    let bucket = get_or_create_bucket(broker).await?;
    for upload in uploads {
        let hash = upload.hash();
        if bucket.info(&hash).await.is_err() {
            timeout(TRANSFER_TIMEOUT, bucket.put(hash.as_str(), &mut &*upload.bytes)).await??;
        }
    }
    Ok(())
}

/// A worker's side: the hand-in that each entrant last played with, and its processes.
#[derive(Default)]
pub(super) struct HandInCache(Mutex<HashMap<String, (HandInRef, BotPool)>>);

impl HandInCache {
    /// A pool for each hand-in of `job`, by its entrant's name. Each is built when it is first started.
    pub async fn fetch(
        &self,
        broker: &Broker,
        job: &Job,
    ) -> Result<HashMap<String, BotPool>, JobError> {
        let mut pools = HashMap::new();
        for (name, wanted) in &job.hand_ins {
            let cached = self.0.lock().get(name).filter(|(known, _)| known == wanted).cloned();
            let pool = match cached {
                Some((_, pool)) => pool,
                None => {
                    let upload = download(broker, wanted).await.map_err(|error| {
                        JobError::failed(format!("{name}'s hand-in cannot be fetched: {error}"))
                    })?;
                    let pool = BotPool::default();
                    pool.insert(
                        name,
                        BotSpec::Source(SourceBot::new("a hand-in".into(), upload)),
                        BotLog::default(),
                    );
                    self.0.lock().insert(name.clone(), (wanted.clone(), pool.clone()));
                    pool
                }
            };
            pools.insert(name.clone(), pool);
        }
        Ok(pools)
    }
}

async fn download(broker: &Broker, wanted: &HandInRef) -> Result<Upload, async_nats::Error> {
    let mut bytes = Vec::new();
    let bucket = broker.jetstream.get_object_store(bucket_name(broker)).await?;
    let mut object = bucket.get(&wanted.hash).await?.take(MAX_UPLOAD_BYTES as u64 + 1);
    timeout(TRANSFER_TIMEOUT, object.read_to_end(&mut bytes)).await??;
    let upload = Upload { file_name: wanted.file_name.clone(), bytes: bytes.into() };
    if upload.hash() != wanted.hash {
        return Err("the broker's copy does not match its hash".into());
    }
    Ok(upload)
}

fn bucket_name(broker: &Broker) -> String {
    format!("snakefest-{}-hand-ins", broker.tag)
}

async fn get_or_create_bucket(broker: &Broker) -> Result<ObjectStore, async_nats::Error> {
    let (jetstream, name) = (&broker.jetstream, bucket_name(broker));
    // An object store is a stream of this name.
    if let Ok(stream) = jetstream.get_stream(format!("OBJ_{name}")).await {
        broker.replicate(&stream).await;
        return Ok(jetstream.get_object_store(&name).await?);
    }
    placement::create(jetstream, |Placement { replicas: num_replicas, max_bytes }| {
        let bucket = name.clone();
        let config =
            Config { bucket, max_age: KEPT_FOR, num_replicas, max_bytes, ..Config::default() };
        async { Ok(jetstream.create_object_store(config).await?) }
    })
    .await
}
