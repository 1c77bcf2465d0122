//! How the terminal and the web console reach a running contest.

use std::sync::Arc;

use tokio::sync::{mpsc, oneshot, watch};

use super::token::Token;

/// Requests that may wait for a contest at once. Further callers wait for room.
const MAX_QUEUED_REQUESTS: usize = 64;

/// Why a command changed nothing, in a sentence for the host.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CommandError(pub String);

impl From<String> for CommandError {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for CommandError {
    fn from(message: &str) -> Self {
        Self(message.to_owned())
    }
}

/// The public view of a kind of contest. Its associated types are that kind's other views and requests.
pub trait ContestView {
    type Command;
    type HostView;
    type EntrantView;
    /// A request that only this kind takes.
    type OtherRequest;
}

pub enum Request<V: ContestView> {
    Command(V::Command, oneshot::Sender<Result<String, CommandError>>),
    Host(oneshot::Sender<V::HostView>),
    Entrant(Token, oneshot::Sender<Option<V::EntrantView>>),
    Other(V::OtherRequest),
}

/// A running contest, which shows a view `V`. Clones are cheap.
pub struct ContestHandle<V: ContestView> {
    requests: mpsc::Sender<Request<V>>,
    view: watch::Receiver<Arc<V>>,
}

impl<V: ContestView> ContestHandle<V> {
    /// Returns the handle, and the driver's ends of its two channels.
    pub fn new(view: V) -> (Self, mpsc::Receiver<Request<V>>, watch::Sender<Arc<V>>) {
        let (requests, receiver) = mpsc::channel(MAX_QUEUED_REQUESTS);
        let (publisher, view) = watch::channel(Arc::new(view));
        (Self { requests, view }, receiver, publisher)
    }

    /// What anyone may see. It holds no secret.
    pub fn view(&self) -> Arc<V> {
        self.view.borrow().clone()
    }

    /// Whether its driver has ended, and so answers no more requests.
    pub fn has_stopped(&self) -> bool {
        self.requests.is_closed()
    }

    /// The newest view, as it changes.
    pub fn watch(&self) -> watch::Receiver<Arc<V>> {
        self.view.clone()
    }

    /// Runs a command and says what was done. By then the change is stored and in the view.
    pub async fn command(&self, command: V::Command) -> Result<String, CommandError> {
        self.ask(|reply| Request::Command(command, reply)).await?
    }

    /// What only the host may see, tokens included.
    pub async fn host_view(&self) -> Result<V::HostView, CommandError> {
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
    ) -> Result<T, CommandError> {
        let (reply, response) = oneshot::channel();
        // A request that cannot be sent drops `reply`, which ends the wait.
        let _ = self.requests.send(request(reply)).await;
        response.await.map_err(|_| "the contest has stopped".into())
    }
}

impl<V: ContestView> Clone for ContestHandle<V> {
    fn clone(&self) -> Self {
        Self { requests: self.requests.clone(), view: self.view.clone() }
    }
}
