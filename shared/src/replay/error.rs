use super::format::{MAX_BYTES, VERSION};

/// Why bytes are not a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// They do not begin as a replay does.
    #[error("this is not a Snake Fest replay")]
    NotAReplay,
    /// A later release wrote them, in this version of the format.
    #[error(
        "this replay has format version {0}, and this program reads up to {VERSION}: upgrade it"
    )]
    FromTheFuture(u16),
    /// The checksum does not match.
    #[error("this replay is cut short or damaged: its checksum does not match")]
    Damaged,
    /// There are more than a replay can have.
    #[error("this replay is over the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// They describe something that the rules do not allow.
    #[error("this replay is not valid: {0}")]
    Invalid(&'static str),
    /// The moves do not lead to the recorded result.
    #[error("playing this replay does not give the result that it records: {0}")]
    Mismatch(String),
    /// Reading them failed, for this reason.
    #[error("{0}")]
    Unreadable(String),
}
