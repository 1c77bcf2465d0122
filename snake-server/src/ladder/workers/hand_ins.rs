//! Hand-ins reach workers through the broker's object store, under their hash.

use std::{collections::HashMap, time::Duration};

use async_nats::jetstream::object_store::{Config, ObjectStore};
use parking_lot::Mutex;
use tokio::{io::AsyncReadExt, time::timeout};

use super::broker::Broker;
use crate::{
    bots::{BotLog, BotPool, BotSpec, MAX_UPLOAD_BYTES, SourceBot, Upload},
    ladder::{Job, JobError, job::HandInRef},
};

/// The broker drops a hand-in after this long. The ladder sends it again if it is still playing.
const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(60);

/// The ladder's side: makes sure that the broker has `uploads`.
pub(super) async fn publish(broker: &Broker, uploads: &[Upload]) -> Result<(), async_nats::Error> {
    for upload in uploads {
        let (bucket, hash) = (bucket(broker).await?, upload.hash());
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
    let mut object =
        bucket(broker).await?.get(&wanted.hash).await?.take(MAX_UPLOAD_BYTES as u64 + 1);
    timeout(TRANSFER_TIMEOUT, object.read_to_end(&mut bytes)).await??;
    let upload = Upload { file_name: wanted.file_name.clone(), bytes: bytes.into() };
    if upload.hash() != wanted.hash {
        return Err("the broker's copy does not match its hash".into());
    }
    Ok(upload)
}

async fn bucket(broker: &Broker) -> Result<ObjectStore, async_nats::Error> {
    let bucket = format!("snakefest-{}-hand-ins", broker.tag);
    match broker.jetstream.get_object_store(&bucket).await {
        Ok(found) => Ok(found),
        Err(_) => Ok(broker
            .jetstream
            .create_object_store(Config { bucket, max_age: KEPT_FOR, ..Config::default() })
            .await?),
    }
}
