//! The error for a frame that cannot be decoded.

/// A frame that is not a message. The text says why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadMessage(pub String);

impl From<serde_json::Error> for BadMessage {
    fn from(error: serde_json::Error) -> Self {
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        Self(if error.is_data() { cause.into() } else { format!("not JSON: {cause}") })
    }
}

/// Quotes enough of a word to recognise it.
pub(super) fn excerpt(word: &str) -> String {
    format!("{:?}", word.chars().take(32).collect::<String>())
}
