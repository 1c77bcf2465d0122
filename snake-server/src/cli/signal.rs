use std::io;

use futures_util::future::select_all;
#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlC as Signal, ctrl_c};

use super::CliError;

/// Ctrl-C, and on Unix a request to terminate or the terminal closing.
///
/// Once an `Interrupt` exists, these signals no longer end the process. Create it before starting
/// anything that needs cleaning up.
pub struct Interrupt(Vec<Signal>);

impl Interrupt {
    pub fn catch() -> Result<Self, CliError> {
        #[cfg(unix)]
        let signals = {
            // Bots have their own process groups and miss the terminal's hang-up, so catch it. With
            // no terminal, as under nohup, the signal's handling is left unchanged.
            let hangup = io::IsTerminal::is_terminal(&io::stderr()).then(SignalKind::hangup);
            [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup).map(signal)
        };
        #[cfg(windows)]
        let signals = [ctrl_c()];
        let signals: io::Result<_> = signals.into_iter().collect();
        signals
            .map(Self)
            .map_err(|error| CliError::failed(format!("cannot listen for Ctrl-C: {error}")))
    }

    /// Waits for a signal. It is safe to use in `select!`.
    pub async fn wait(&mut self) {
        select_all(self.0.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    }
}
