//! Whether an entrant may hand in now. There is no I/O here.

use super::Submission;
use crate::{store::StoreError, text::local_time};

const MAX_UNJUDGED: usize = 5;
const MAX_PER_HOUR: usize = 60;
const HOUR_MS: u64 = 3_600_000;
/// What one entrant's hand-ins may add up to.
const MAX_COUNT: usize = 1000;
const MAX_TOTAL_BYTES: u64 = 512 << 20;

/// Why a hand-in was not taken. Nothing of it is stored.
#[derive(Debug, thiserror::Error)]
pub enum SubmitError {
    #[error("{0}")]
    Closed(String),
    #[error("{0}")]
    TooOften(String),
    #[error("the hand-in is not taken, because {0}")]
    BadFile(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub(super) fn past_deadline(deadline_ms: Option<u64>, now_ms: u64) -> Option<String> {
    let deadline = local_time(deadline_ms.filter(|&deadline| now_ms > deadline)?);
    Some(format!(
        "the deadline was {deadline}, and it is now {}: ask the host for longer",
        local_time(now_ms)
    ))
}

/// `earlier` are the entrant's own hand-ins, oldest first.
pub(super) fn check_rate(earlier: &[Submission], now_ms: u64) -> Result<(), SubmitError> {
    if earlier.iter().filter(|it| it.verdict.is_none()).count() >= MAX_UNJUDGED {
        let reason = format!(
            "{MAX_UNJUDGED} of your hand-ins are waiting: send another when one has its verdict"
        );
        return Err(SubmitError::TooOften(reason));
    }
    let allowed_from =
        earlier.iter().nth_back(MAX_PER_HOUR - 1).map(|it| it.submitted_ms + HOUR_MS);
    if let Some(time) = allowed_from.filter(|&time| time > now_ms).map(local_time) {
        let reason =
            format!("the limit is {MAX_PER_HOUR} hand-ins an hour: send another after {time}");
        return Err(SubmitError::TooOften(reason));
    }
    if earlier.len() >= MAX_COUNT
        || earlier.iter().map(|it| it.bytes).sum::<u64>() >= MAX_TOTAL_BYTES
    {
        let limit = format!("{MAX_COUNT} hand-ins or {} MiB in all", MAX_TOTAL_BYTES >> 20);
        return Err(SubmitError::Closed(format!(
            "you have reached the limit of {limit}: give the next to the host"
        )));
    }
    Ok(())
}
