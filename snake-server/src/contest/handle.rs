//! How the terminal and the web console reach a running contest.

use std::sync::Arc;

use serde::Serialize;
use tokio::sync::{mpsc, oneshot, watch};

/// Requests that may wait for a contest at once. Further callers wait for room.
const QUEUE: usize = 64;

/// Why nothing was done, in a sentence for the host.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for Refusal {
    fn from(message: &str) -> Self {
        Self(message.to_owned())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    /// The host runs its bot.
    HostRun,
    Away,
    /// Connected, but has not sent `ready`.
    Connected,
    Ready,
    Playing,
}

/// A running contest, which takes requests `R` and shows a view `V`. Clones are cheap.
pub struct Handle<R, V> {
    requests: mpsc::Sender<R>,
    view: watch::Receiver<Arc<V>>,
}

impl<R, V> Handle<R, V> {
    /// A handle, and the two ends that the contest itself holds.
    pub fn new(view: V) -> (Self, mpsc::Receiver<R>, watch::Sender<Arc<V>>) {
        let (requests, inbox) = mpsc::channel(QUEUE);
        let (publisher, view) = watch::channel(Arc::new(view));
        (Self { requests, view }, inbox, publisher)
    }

    /// What anyone may see. It holds no secret.
    pub fn view(&self) -> Arc<V> {
        self.view.borrow().clone()
    }

    /// The newest view, as it changes.
    pub fn watch(&self) -> watch::Receiver<Arc<V>> {
        self.view.clone()
    }

    pub(crate) async fn ask<T>(
        &self,
        request: impl FnOnce(oneshot::Sender<T>) -> R,
    ) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        // A request that cannot be sent drops `reply`, which ends the wait.
        let _ = self.requests.send(request(reply)).await;
        answer.await.map_err(|_| "the contest has stopped".into())
    }
}

impl<R, V> Clone for Handle<R, V> {
    fn clone(&self) -> Self {
        Self { requests: self.requests.clone(), view: self.view.clone() }
    }
}
