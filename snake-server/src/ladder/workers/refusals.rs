//! What the broker has lately refused to do.
//!
//! NATS does not answer a request that its permissions forbid. It sends a separate error, and the
//! request would only seem to time out.

use std::time::{Duration, Instant};

use async_nats::{Event, ServerError};
use snake_shared::names::printable;
use tokio::sync::watch;

/// Whatever was refused is tried again well within this time. So if no refusal follows, the cause has gone.
const CURRENT_FOR: Duration = Duration::from_secs(30);
const MAX_CHARS: usize = 300;

/// Clones share the refusal.
#[derive(Clone, Default)]
pub(super) struct Refusals(watch::Sender<Option<Refusal>>);

struct Refusal {
    text: String,
    at: Instant,
    /// A subscription is asked for again only on a new connection.
    is_lasting: bool,
}

impl Refusals {
    pub fn note_event(&self, event: Event) {
        match event {
            Event::ServerError(ServerError::Other(text)) if text.starts_with("Permissions") => {
                let is_lasting = text.contains("Subscription");
                let then = if is_lasting { ", and start this program again" } else { "" };
                self.set(format!("{}. Allow that subject{then}", shortened(&text)), is_lasting);
            }
            Event::ServerError(error) => self.note(&error.to_string()),
            Event::Disconnected => _ = self.0.send_replace(None),
            _ => {}
        }
    }

    pub fn note(&self, text: &str) {
        self.set(shortened(text), false);
    }

    /// One refusal causes others, so the first is kept for a while.
    fn set(&self, text: String, is_lasting: bool) {
        self.0.send_if_modified(|kept| {
            let is_replaced =
                kept.as_ref().is_none_or(|it| !it.is_lasting && it.at.elapsed() > CURRENT_FOR / 2);
            if is_replaced {
                *kept = Some(Refusal { text, at: Instant::now(), is_lasting });
            }
            is_replaced
        });
    }

    pub fn current(&self) -> Option<String> {
        let kept = self.0.borrow();
        let current = kept.as_ref().filter(|it| it.is_lasting || it.at.elapsed() < CURRENT_FOR);
        current.map(|it| it.text.clone())
    }

    /// Calls `report` with each new refusal. It never returns.
    pub async fn follow(&self, report: impl Fn(&str)) {
        let (mut changes, mut last) = (self.0.subscribe(), None);
        loop {
            let current = self.current();
            if let Some(text) = current.as_ref().filter(|_| current != last) {
                report(text);
            }
            last = current;
            _ = changes.changed().await;
        }
    }
}

fn shortened(text: &str) -> String {
    printable(text).chars().take(MAX_CHARS).collect()
}
