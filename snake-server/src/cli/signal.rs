use std::io;

use futures_util::future::select_all;
#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlC as Signal, ctrl_c};

use super::Failure;

/// Ctrl-C, and on Unix a request to terminate or the terminal closing.
///
/// From the moment that one is made, these no longer end the process, so make it before starting
/// anything that needs cleaning up.
pub struct Interrupt(Vec<Signal>);

impl Interrupt {
    pub fn catch() -> Result<Self, Failure> {
        #[cfg(unix)]
        let signals = {
            // A closing terminal does not reach bots in groups of their own. With no terminal, as
            // under nohup, a hang-up is left to do what it did.
            let hangup = io::IsTerminal::is_terminal(&io::stderr()).then(SignalKind::hangup);
            [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup).map(signal)
        };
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
