//! Finding a server and opening a socket to it.

use std::{
    io,
    net::{Ipv6Addr, TcpStream, ToSocketAddrs},
    time::Duration,
};

use snake_shared::wire::DEFAULT_PORT;
use socket2::{SockRef, TcpKeepalive};

use crate::Error;

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
const KEEPALIVE_IDLE: Duration = Duration::from_secs(10);
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(2);

/// Connects to `HOST` or `HOST:PORT`, trying each address that the name has.
pub(crate) fn open(address: &str) -> Result<TcpStream, Error> {
    let address = with_port(address.trim());
    let unreachable = |error: io::Error| {
        let reason = error.to_string();
        let reason = reason.split(" (os error").next().unwrap_or_default().to_lowercase();
        Error::Unreachable { address: address.clone(), reason }
    };
    let mut candidates: Vec<_> = address.to_socket_addrs().map_err(unreachable)?.collect();
    // Servers listen on IPv4 unless told otherwise, and Windows takes seconds to refuse.
    candidates.sort_by_key(|candidate| candidate.is_ipv6());
    let mut first_error = None;
    for candidate in candidates {
        match TcpStream::connect_timeout(&candidate, CONNECT_TIMEOUT) {
            Ok(stream) => return Ok(stream),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(unreachable(first_error.unwrap_or_else(|| io::ErrorKind::NotFound.into())))
}

/// Turns off Nagle's delay, and makes a dead network show as an error instead of silence.
pub(crate) fn configure(stream: &TcpStream) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(WRITE_TIMEOUT))?;
    let keepalive = TcpKeepalive::new().with_time(KEEPALIVE_IDLE).with_interval(KEEPALIVE_INTERVAL);
    SockRef::from(stream).set_tcp_keepalive(&keepalive)
}

fn with_port(address: &str) -> String {
    match address.trim_matches(['[', ']']).parse::<Ipv6Addr>() {
        Ok(host) => format!("[{host}]:{DEFAULT_PORT}"),
        Err(_) if address.contains(':') => address.to_owned(),
        Err(_) => format!("{address}:{DEFAULT_PORT}"),
    }
}

#[cfg(test)]
mod tests {
    use super::with_port;

    #[test]
    fn an_address_without_a_port_gets_the_default() {
        assert_eq!(with_port("pit.example"), "pit.example:7777");
        assert_eq!(with_port("127.0.0.1:9"), "127.0.0.1:9");
        assert_eq!(with_port("::1"), "[::1]:7777");
        assert_eq!(with_port("[::1]"), "[::1]:7777");
        assert_eq!(with_port("[::1]:9"), "[::1]:9");
    }
}
