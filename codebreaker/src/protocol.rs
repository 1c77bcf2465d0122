//! The line protocol of the Java teaching client BetterClient.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::timeout;

/// Alone on a line, it ends a response and asks the client for one line.
pub const END_OF_RESPONSE: &str = "[EOR]";
pub const EXIT: &str = "EXIT";
/// The most bytes in a client's line, not counting its ending.
pub const MAX_LINE: usize = 1024;
const SEND_TIMEOUT: Duration = Duration::from_secs(30);

pub fn is_exit(line: &str) -> bool {
    line.trim().eq_ignore_ascii_case(EXIT)
}

/// Some lines for one player. They never quote a player's input, so none can forge the marker.
#[derive(Debug, PartialEq, Eq)]
pub struct Response {
    pub text: String,
    pub then: NextStep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextStep {
    /// Send the marker: the player's line is next.
    Ask,
    /// Hold the marker back: more will follow.
    Hold,
    /// Close the connection, with no marker.
    Close,
}

impl Response {
    pub fn ask(text: impl Into<String>) -> Self {
        Self::new(text, NextStep::Ask)
    }

    pub fn hold(text: impl Into<String>) -> Self {
        Self::new(text, NextStep::Hold)
    }

    pub fn close(text: impl Into<String>) -> Self {
        Self::new(text, NextStep::Close)
    }

    fn new(text: impl Into<String>, then: NextStep) -> Self {
        let text = text.into();
        Self { text, then }
    }

    pub fn encode(&self) -> String {
        match self.then {
            NextStep::Ask => format!("{}\n{END_OF_RESPONSE}\n", self.text),
            NextStep::Hold | NextStep::Close => format!("{}\n", self.text),
        }
    }
}

/// Writes `text`, giving up on a peer that has stopped reading.
pub async fn send(writer: &mut (impl AsyncWrite + Unpin), text: &str) -> io::Result<()> {
    timeout(SEND_TIMEOUT, writer.write_all(text.as_bytes())).await?
}

#[derive(Debug, PartialEq, Eq)]
pub enum Incoming {
    /// A line without its LF or CRLF. Invalid UTF-8 has become U+FFFD.
    Line(String),
    TooLong,
    End,
}

/// Splits a stream into lines of bounded length.
pub struct LineReader<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    limit: usize,
}

impl<R: AsyncRead + Unpin> LineReader<R> {
    pub fn new(reader: R, limit: usize) -> Self {
        Self { reader: BufReader::new(reader), line: Vec::new(), limit }
    }

    /// Safe to cancel: a partly read line is kept for the next call.
    pub async fn next(&mut self) -> io::Result<Incoming> {
        loop {
            let bytes = self.reader.fill_buf().await?;
            let ended = bytes.is_empty();
            if ended && self.line.is_empty() {
                return Ok(Incoming::End);
            }
            let newline = bytes.iter().position(|&byte| byte == b'\n');
            let length = newline.unwrap_or(bytes.len());
            self.line.extend_from_slice(&bytes[..length]);
            self.reader.consume(length + usize::from(newline.is_some()));

            let line = self.line.strip_suffix(b"\r").unwrap_or(&self.line);
            if line.len() > self.limit {
                return Ok(Incoming::TooLong);
            }
            if ended || newline.is_some() {
                let line = String::from_utf8_lossy(line).into_owned();
                self.line.clear();
                return Ok(Incoming::Line(line));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(text: &str) -> Incoming {
        Incoming::Line(text.into())
    }

    #[tokio::test]
    async fn a_line_ends_in_lf_or_crlf_or_with_the_stream() {
        let mut reader = LineReader::new(&b"a\nb\r\n\n\xff\nc"[..], 4);
        for expected in ["a", "b", "", "\u{fffd}", "c"] {
            assert_eq!(reader.next().await.unwrap(), line(expected));
        }
        assert_eq!(reader.next().await.unwrap(), Incoming::End);
    }

    #[tokio::test]
    async fn the_limit_does_not_count_the_ending() {
        let mut reader = LineReader::new(&b"1234\n1234\r\n12345\n"[..], 4);
        assert_eq!(reader.next().await.unwrap(), line("1234"));
        assert_eq!(reader.next().await.unwrap(), line("1234"));
        assert_eq!(reader.next().await.unwrap(), Incoming::TooLong);
    }

    #[tokio::test]
    async fn an_endless_line_is_refused() {
        let mut reader = LineReader::new(tokio::io::repeat(b'\r'), MAX_LINE);
        assert_eq!(reader.next().await.unwrap(), Incoming::TooLong);
    }

    #[tokio::test(start_paused = true)]
    async fn a_line_sent_in_pieces_survives_cancelled_reads() {
        let (mut writer, stream) = tokio::io::duplex(16);
        let mut reader = LineReader::new(stream, 4);
        for &byte in "éé\r".as_bytes() {
            writer.write_u8(byte).await.unwrap();
            assert!(timeout(SEND_TIMEOUT, reader.next()).await.is_err());
        }
        writer.write_u8(b'\n').await.unwrap();
        assert_eq!(reader.next().await.unwrap(), line("éé"));
    }
}
