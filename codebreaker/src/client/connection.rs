//! The client's end of the line protocol.

use std::time::Duration;

use anyhow::{anyhow, bail};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::time::timeout;

use crate::protocol::{self, END_OF_RESPONSE, Incoming, LineReader};

/// The longest line that the client takes, from the server or from standard input.
pub const MAX_LINE: usize = 64 * 1024;
/// The timeout for anything that does not depend on another player: a connection, a greeting or a
/// score.
pub const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Connection {
    lines: LineReader<OwnedReadHalf>,
    writer: OwnedWriteHalf,
}

pub enum Received {
    Text(String),
    /// The end of a response: the server wants a line.
    Prompted,
    Closed,
}

impl Connection {
    pub async fn open(host: &str, port: u16) -> anyhow::Result<Self> {
        let stream = timeout(TIMEOUT, TcpStream::connect((host, port)))
            .await
            .unwrap_or_else(|elapsed| Err(elapsed.into()))
            .map_err(|error| {
                anyhow!(
                    "cannot connect to {host} port {port}: {error}\n\
                     Check the host and port, and that `codebreaker server` or `codebreaker moonet` is running there."
                )
            })?;
        let (reader, writer) = stream.into_split();
        let lines = LineReader::new(reader, MAX_LINE);
        Ok(Self { lines, writer })
    }

    /// Safe to cancel.
    pub async fn receive(&mut self) -> anyhow::Result<Received> {
        let incoming = self.lines.next().await;
        match incoming.map_err(|error| anyhow!("lost the connection to the server: {error}"))? {
            Incoming::Line(line) if line == END_OF_RESPONSE => Ok(Received::Prompted),
            Incoming::Line(line) => Ok(Received::Text(line)),
            Incoming::End => Ok(Received::Closed),
            Incoming::TooLong => bail!("the server sent a line of more than {MAX_LINE} bytes"),
        }
    }

    /// A write error is ignored, and `receive` reports the closed connection, because the server's
    /// last lines may still be unread.
    pub async fn send(&mut self, line: &str) {
        let _ = protocol::send(&mut self.writer, &format!("{line}\n")).await;
    }
}
