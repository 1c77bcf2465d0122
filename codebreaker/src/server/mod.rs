//! Hosting a game: the listener, its sessions, and stopping.

mod banner;
mod session;
mod shared_game;
#[cfg(test)]
mod tests;

use std::io::{self, ErrorKind, Write};
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, anyhow};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use self::shared_game::SharedGame;
use crate::cli::ServerFlags;
use crate::game::Game;

/// Connections beyond the sessions, for those being closed or turned away. Any more wait unaccepted.
const SPARE_CONNECTIONS: usize = 256;
/// Standard streams, the listener and the runtime's own.
const OTHER_FILES: usize = 32;
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

/// Serves `game` until Ctrl-C.
pub async fn run<G: Game>(game: G, port: u16, flags: ServerFlags) -> anyhow::Result<()> {
    let listener = listen(SocketAddr::new(flags.bind, port)).await?;
    let mut stop = pin!(stop_signal().context("cannot watch for Ctrl-C")?);

    let max_sessions = usize::from(flags.max_sessions);
    let max_connections = max_sessions + SPARE_CONNECTIONS;
    // If this fails, `accept` reports it when the files run out.
    let _ = rlimit::increase_nofile_limit((max_connections + OTHER_FILES) as u64);
    banner::print(G::NAME, listener.local_addr()?);

    let idle = Duration::from_secs(flags.idle);
    let mut shared_game = SharedGame::new(game, max_sessions);
    let mut connections = JoinSet::new();
    let mut failing = false;
    loop {
        tokio::select! {
            () = &mut stop => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < max_connections => match accepted {
                Ok((stream, _)) => {
                    failing = false;
                    let _ = stream.set_nodelay(true);
                    match shared_game.join() {
                        Some(seat) => connections.spawn(session::play(stream, seat, idle)),
                        None => connections.spawn(session::reject(stream)),
                    };
                }
                Err(error) => {
                    if !std::mem::replace(&mut failing, true) {
                        let _ = writeln!(io::stderr(), "Cannot accept a player; retrying: {error}");
                    }
                    sleep(ACCEPT_RETRY).await;
                }
            },
        }
    }

    drop(listener);
    shared_game.shut_down();
    let _ = timeout(SHUTDOWN_GRACE, connections.join_all()).await;
    let _ = writeln!(io::stderr(), "{} has stopped.", G::NAME);
    Ok(())
}

async fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => {
                "the port is in use. Give another, or 0 for any free one".into()
            }
            ErrorKind::AddrNotAvailable => {
                "that is not an address of this computer. Try --bind 0.0.0.0".into()
            }
            ErrorKind::PermissionDenied => "permission denied. Try a port above 1023".into(),
            _ => error.to_string(),
        };
        anyhow!("cannot listen on {address}: {cause}")
    })
}

/// Starts to watch at once, so that a signal sent just after the banner is not missed.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
