use std::io;

use futures_util::future::select_all;
#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlC as Signal, ctrl_c};

use super::Failure;

/// Ctrl-C, and on Unix a request to terminate.
///
/// From the moment that one is made, these no longer end the process, so make it before starting
/// anything that needs cleaning up.
pub struct Interrupt(Vec<Signal>);

impl Interrupt {
    pub fn catch() -> Result<Self, Failure> {
        #[cfg(unix)]
        let signals = [SignalKind::interrupt(), SignalKind::terminate()].map(signal);
        #[cfg(windows)]
        let signals = [ctrl_c()];
        let signals: io::Result<_> = signals.into_iter().collect();
        signals
            .map(Self)
            .map_err(|error| Failure::failed(format!("cannot listen for Ctrl-C: {error}")))
    }

    /// Waits for one. It is safe to use in `select!`.
    pub async fn wait(&mut self) {
        select_all(self.0.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    }
}
