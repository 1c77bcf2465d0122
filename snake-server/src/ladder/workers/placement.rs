//! How many copies of a stream the broker keeps, and how large the stream may grow.

use std::error::Error;

use async_nats::jetstream::{
    Context, ErrorCode,
    context::{CreateStreamError, CreateStreamErrorKind},
    stream::Stream,
};
use serde_json::Value;

/// The fewest that go on working when one server stops.
const CLUSTER_REPLICAS: usize = 3;
/// A stream's size, if the account requires one and has room for this.
const MAX_BYTES: i64 = 256 << 20;
/// A ladder has three streams, and leaves a share of the account's storage for others.
const SHARES_OF_STORAGE: i64 = 4;

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub replicas: usize,
    /// -1 is no limit.
    pub max_bytes: i64,
}

/// Calls `make` with the best placement that the broker accepts.
pub(super) async fn create<T, F: Future<Output = Result<T, async_nats::Error>>>(
    jetstream: &Context,
    make: impl Fn(Placement) -> F,
) -> Result<T, async_nats::Error> {
    let mut placement = Placement { replicas: wanted_replicas(jetstream), max_bytes: -1 };
    loop {
        let error = match make(placement).await {
            Ok(made) => return Ok(made),
            Err(error) => error,
        };
        match error_code(&*error) {
            Some(ErrorCode::STREAM_MAX_BYTES_REQUIRED) if placement.max_bytes < 0 => {
                let account: Value = jetstream.request("INFO", &()).await?;
                placement.max_bytes = size_within(&account, placement.replicas);
            }
            // The cluster has too few servers, or the account may not use so many.
            Some(_) if placement.replicas > 1 => {
                placement = Placement { replicas: 1, max_bytes: -1 }
            }
            _ => return Err(error),
        }
    }
}

/// Copies a stream that was made with one replica to more servers, if the cluster now allows that.
/// The error says why it does not.
pub(super) async fn replicate(jetstream: &Context, stream: &Stream) -> Result<(), String> {
    let mut config = stream.cached_info().config.clone();
    let replicas = wanted_replicas(jetstream);
    if config.num_replicas >= replicas {
        return Ok(());
    }
    config.num_replicas = replicas;
    jetstream.update_stream(config).await.map(drop).map_err(|error| error.to_string())
}

fn wanted_replicas(jetstream: &Context) -> usize {
    if jetstream.client().server_info().cluster.is_some() { CLUSTER_REPLICAS } else { 1 }
}

fn error_code(error: &(dyn Error + 'static)) -> Option<ErrorCode> {
    let mut causes = std::iter::successors(Some(error), |&error| error.source());
    match causes.find_map(|cause| cause.downcast_ref::<CreateStreamError>())?.kind() {
        CreateStreamErrorKind::JetStream(error) => Some(error.error_code()),
        _ => None,
    }
}

/// `account` is the reply to `$JS.API.INFO`. The library cannot read that of a 2.9 broker.
fn size_within(account: &Value, replicas: usize) -> i64 {
    let tier = &account["tiers"][format!("R{replicas}")];
    let limits = &if tier.is_object() { tier } else { account }["limits"];
    let limit = |key: &str| limits[key].as_i64().filter(|&bytes| bytes > 0);
    let share = limit("max_storage").map(|bytes| bytes / SHARES_OF_STORAGE / replicas as i64);
    [share, limit("storage_max_stream_bytes")].into_iter().flatten().fold(MAX_BYTES, i64::min)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_required_size_fits_every_limit_of_the_account() {
        let limits =
            |all, one| json!({"limits": {"max_storage": all, "storage_max_stream_bytes": one}});
        assert_eq!(size_within(&limits(-1, -1), 3), MAX_BYTES);
        assert_eq!(size_within(&limits(1200, 0), 3), 100);
        assert_eq!(size_within(&limits(1200, 50), 1), 50);
        assert_eq!(size_within(&json!({"tiers": {"R1": limits(1200, -1)}}), 1), 300);
    }
}
