//! How the terminal and the web console reach a running contest.

use std::sync::Arc;

use serde::Serialize;
use tokio::sync::{mpsc, oneshot, watch};

use super::Token;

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

/// One entrant as the host sees it. `E` is what the entrant sees of itself.
#[derive(Clone, Serialize)]
pub struct HostEntrantView<E> {
    #[serde(flatten)]
    pub entrant: E,
    /// For its slip. If the host runs its bot, this signs in to its page and takes no seat.
    pub token: String,
    /// The `bot` of the host's file, without a URL's secrets.
    pub bot: Option<String>,
}

/// The public view of a kind of contest. It names what else that kind shows and takes.
pub trait ContestView {
    type Command;
    type HostView;
    type EntrantView;
    /// A request that only this kind takes.
    type Special;
}

pub enum Request<V: ContestView> {
    Command(V::Command, oneshot::Sender<Result<String, Refusal>>),
    Host(oneshot::Sender<V::HostView>),
    Entrant(Token, oneshot::Sender<Option<V::EntrantView>>),
    Special(V::Special),
}

/// A running contest, which shows a view `V`. Clones are cheap.
pub struct Handle<V: ContestView> {
    requests: mpsc::Sender<Request<V>>,
    view: watch::Receiver<Arc<V>>,
}

impl<V: ContestView> Handle<V> {
    /// A handle, and the two ends that the contest itself holds.
    pub fn new(view: V) -> (Self, mpsc::Receiver<Request<V>>, watch::Sender<Arc<V>>) {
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

    /// Says what was done. By then it is stored, and the view shows it.
    pub async fn command(&self, command: V::Command) -> Result<String, Refusal> {
        self.ask(|reply| Request::Command(command, reply)).await?
    }

    /// What only the host may see, tokens included.
    pub async fn host_view(&self) -> Result<V::HostView, Refusal> {
        self.ask(Request::Host).await
    }

    /// What the owner of `token` may see. The caller throttles guessing.
    pub async fn entrant_view(&self, token: &str) -> Option<V::EntrantView> {
        let token = Token::parse(token)?;
        self.ask(|reply| Request::Entrant(token, reply)).await.ok()?
    }

    pub(crate) async fn ask<T>(
        &self,
        request: impl FnOnce(oneshot::Sender<T>) -> Request<V>,
    ) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        // A request that cannot be sent drops `reply`, which ends the wait.
        let _ = self.requests.send(request(reply)).await;
        answer.await.map_err(|_| "the contest has stopped".into())
    }
}

impl<V: ContestView> Clone for Handle<V> {
    fn clone(&self) -> Self {
        Self { requests: self.requests.clone(), view: self.view.clone() }
    }
}
