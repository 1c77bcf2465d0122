use std::io;

use futures_util::future::select_all;
#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlC as Signal, ctrl_c};

use super::CliError;
use crate::play::IS_SHUTTING_DOWN;

/// Ctrl-C, and on Unix a request to terminate or the terminal closing.
///
/// Once an `Interrupt` exists, these signals no longer end the process. Create it before starting
/// anything that needs cleaning up.
pub struct Interrupt {
    signals: Vec<Signal>,
    has_come: bool,
}

impl Interrupt {
    pub fn catch() -> Result<Self, CliError> {
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            signal_hook::flag::register(signal, IS_SHUTTING_DOWN.clone())
                .map_err(CliError::failed)?;
        }
        #[cfg(unix)]
        let signals = {
            // Bots have their own process groups and miss the terminal's hang-up, so catch it.
            let hangup = (!is_hangup_ignored()).then(SignalKind::hangup);
            [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup).map(signal)
        };
        #[cfg(windows)]
        let signals = [ctrl_c()];
        let signals: io::Result<_> = signals.into_iter().collect();
        signals
            .map(|signals| Self { signals, has_come: false })
            .map_err(|error| CliError::failed(format!("cannot listen for Ctrl-C: {error}")))
    }

    /// Waits for a signal. It is safe to use in `select!`.
    pub async fn wait(&mut self) {
        select_all(self.signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
        self.has_come = true;
    }

    /// Like [`wait`](Self::wait), but returns at once if that has already returned.
    pub async fn has_come(&mut self) {
        if !self.has_come {
            self.wait().await;
        }
    }
}

/// Whether this process was started with SIGHUP ignored, as `nohup` does. Reading that directly needs
/// unsafe code. A child inherits it, so a shell survives its own SIGHUP only if it is ignored here.
#[cfg(unix)]
fn is_hangup_ignored() -> bool {
    use std::process::{Command, Stdio};
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", "kill -HUP $$"])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    shell.status().is_ok_and(|status| status.success())
}
