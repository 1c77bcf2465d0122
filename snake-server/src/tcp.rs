//! The game port. It only accepts connections and moves bytes; the lobby speaks the protocol.

use std::{
    io::{self, Read, Write},
    net::SocketAddr,
    sync::Arc,
    time::Duration,
};

use snake_shared::wire::{Encoding, ErrorCode, ServerMessage, WireError};
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use crate::lobby::Arena;

/// Room for a whole class, or a load test, to connect at once.
const BACKLOG: u32 = 4096;
const KEEPALIVE_IDLE: Duration = Duration::from_secs(20);
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(5);
pub const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(20);

/// Listens on `address`. Port 0 is any free port.
pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // This lets a server restart at once. On Windows it would let two share a port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Hands every connection to the arena. It never returns.
pub async fn accept(listener: TcpListener, arena: Arc<Arena>) {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset};
    let spare_descriptor = || Socket::new(Domain::IPV4, Type::STREAM, None).ok();
    let (mut spare, mut warned) = (spare_descriptor(), false);
    loop {
        while arena.is_flooded() {
            tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
        }
        match listener.accept().await {
            Ok((stream, from)) => {
                if let Err(error) = set_options(&stream) {
                    tracing::debug!(%from, "cannot set a socket's options: {error}");
                }
                let (input, output) = stream.into_split();
                tokio::spawn(crate::lobby::serve_client(&arena, input, output, from.ip()));
            }
            Err(error) if matches!(error.kind(), ConnectionAborted | ConnectionReset) => {}
            Err(error) => {
                if !std::mem::replace(&mut warned, true) {
                    tracing::warn!("turning newcomers away: {error}");
                }
                // Out of file descriptors, a new client would hang. Free the spare to tell it why.
                drop(spare.take());
                match tokio::time::timeout(ACCEPT_RETRY_DELAY, listener.accept()).await {
                    Ok(Ok((stream, _))) => _ = reject(stream, &server_full_message()),
                    _ => tokio::time::sleep(ACCEPT_RETRY_DELAY).await,
                }
                spare = spare_descriptor();
            }
        }
    }
}

/// Turns off Nagle's delay, and turns on keepalive to tell dead clients from silent ones.
pub fn set_options(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let socket = SockRef::from(stream);
    // Unsent snapshots belong in the outbox, where newer ones replace them, and not in the kernel.
    #[cfg(target_os = "linux")]
    socket.set_tcp_notsent_lowat(16 << 10)?;
    socket.set_tcp_keepalive(
        &TcpKeepalive::new().with_time(KEEPALIVE_IDLE).with_interval(KEEPALIVE_INTERVAL),
    )
}

/// Sends `answer` and closes the connection, without blocking.
pub fn reject(stream: TcpStream, answer: &[u8]) -> io::Result<()> {
    let mut stream = stream.into_std()?;
    // Closing with unread input would reset the connection, and the answer could be lost.
    _ = stream.read(&mut [0; 2048]);
    stream.write_all(answer)?;
    stream.shutdown(std::net::Shutdown::Write)
}

fn server_full_message() -> Vec<u8> {
    let message = "the server has no room for more connections: try again later";
    let error = WireError::new(ErrorCode::Full, message);
    let mut line = Vec::new();
    ServerMessage::Error(error).encode(Encoding::Json, &mut line);
    line
}
