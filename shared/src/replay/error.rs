use super::format::{MAX_BYTES, VERSION};

/// Why bytes are not a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    #[error("this is not a Snake Fest replay")]
    NotAReplay,
    #[error(
        "this replay has format version {0}, and this program reads up to {VERSION}: upgrade it"
    )]
    FromTheFuture(u16),
    #[error("this replay is cut short or damaged: its checksum does not match")]
    Damaged,
    #[error("this replay is over the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("this replay is not valid: {0}")]
    Invalid(&'static str),
    #[error("playing this replay does not give the result that it records: {0}")]
    Mismatch(String),
    #[error("{0}")]
    Unreadable(String),
}
