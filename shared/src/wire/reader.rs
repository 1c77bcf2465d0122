//! Splits a stream of bytes into frames.

use super::{Encoding, MAGIC, MAX_CLIENT_MESSAGE, MAX_SERVER_MESSAGE, binary};
use crate::draw::MAX_DRAWING_BYTES;

/// How much of a message's start is searched for what kind it is.
const TYPE_WITHIN: usize = 64;

/// One JSON line or binary frame, not yet decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    pub kind: u8,
    pub payload: &'a [u8],
}

impl<'a> Frame<'a> {
    /// A frame that holds JSON, such as a WebSocket's text.
    pub fn json(payload: &'a [u8]) -> Self {
        Self { kind: binary::JSON, payload }
    }

    /// A frame that holds a snapshot in `encoding`.
    pub fn snapshot(encoding: Encoding, payload: &'a [u8]) -> Self {
        Self {
            kind: if encoding == Encoding::Json { binary::JSON } else { binary::SNAPSHOT },
            payload,
        }
    }

    /// Whether it starts with the type `draw`. It need not be whole or valid.
    pub fn starts_as_draw(self) -> bool {
        let start = &self.payload[..self.payload.len().min(TYPE_WITHIN)];
        let mut bytes = start.iter().filter(|byte| !byte.is_ascii_whitespace());
        self.kind == binary::JSON && br#"{"type":"draw""#.iter().all(|it| bytes.next() == Some(it))
    }

    /// Whether its start names the type `draw` or a drawing's part. A writer that sorts its keys
    /// puts the type last, and its `draw` must be known before the size limit is applied.
    pub fn may_be_draw(self) -> bool {
        let start = &self.payload[..self.payload.len().min(TYPE_WITHIN)];
        let words = [r#""draw""#, r#""marks""#, r#""paths""#, r#""heat""#, r#""notes""#];
        let is_named = |word: &str| memchr::memmem::find(start, word.as_bytes()).is_some();
        self.kind == binary::JSON && words.into_iter().any(is_named)
    }

    /// Appends the frame to `out`, as it was on the wire.
    pub fn write(self, encoding: Encoding, out: &mut Vec<u8>) {
        match encoding {
            Encoding::Json => out.extend(self.payload.iter().chain(b"\n")),
            Encoding::Binary => binary::write_frame(self.kind, out, |out| out.extend(self.payload)),
        }
    }
}

/// A message over the limit. A JSON reader goes on with the next line; a binary one cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a message is over the limit of {} KiB", .0 >> 10)]
pub struct TooLarge(pub usize);

/// Cuts a stream of bytes into frames.
///
/// Take every frame after each `push`, and it holds at most one message plus that push.
#[derive(Debug)]
pub struct Reader {
    encoding: Option<Encoding>,
    limit: usize,
    buffer: Vec<u8>,
    /// Where the next frame starts.
    start: usize,
    /// How much of it is known to hold no line end, so that trickled bytes are scanned once.
    scanned: usize,
    /// Whether the rest of a line that was too large is still to come.
    discarding: bool,
}

impl Reader {
    /// Reads a client, whose first bytes choose the encoding.
    pub fn of_client() -> Self {
        Self::new(None, MAX_CLIENT_MESSAGE)
    }

    /// Reads a client that can only write lines, as a bot on standard output does. Its stray
    /// prints are among them, and can be as long as the snapshot that it is debugging.
    pub fn of_lines() -> Self {
        Self::new(Some(Encoding::Json), MAX_SERVER_MESSAGE / 4)
    }

    /// Reads a server.
    pub fn of_server(encoding: Encoding) -> Self {
        Self::new(Some(encoding), MAX_SERVER_MESSAGE)
    }

    fn new(encoding: Option<Encoding>, limit: usize) -> Self {
        Self { encoding, limit, buffer: Vec::new(), start: 0, scanned: 0, discarding: false }
    }

    /// The encoding to reply in: JSON until the other side has chosen.
    pub fn encoding(&self) -> Encoding {
        self.encoding.unwrap_or(Encoding::Json)
    }

    /// Adds bytes that have arrived.
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..self.start);
        self.start = 0;
        self.buffer.extend_from_slice(bytes);
    }

    /// Bytes that are not yet a whole frame.
    pub fn unfinished(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// The next whole frame, if one has arrived.
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_>>, TooLarge> {
        let unread = self.unfinished();
        match self.encoding {
            None if unread.starts_with(&MAGIC) => {
                self.start += MAGIC.len();
                self.encoding = Some(Encoding::Binary);
            }
            None if MAGIC.starts_with(unread) => return Ok(None),
            None => self.encoding = Some(Encoding::Json),
            // A server that refuses a connection before reading from it can only say so in JSON.
            // As a length, these bytes would be far over the limit.
            Some(Encoding::Binary)
                if self.limit == MAX_SERVER_MESSAGE && unread.starts_with(b"{\"ty") =>
            {
                self.encoding = Some(Encoding::Json);
            }
            Some(_) => {}
        }
        match self.encoding() {
            Encoding::Json => self.next_line(),
            Encoding::Binary => self.next_binary(),
        }
    }

    /// The limit of a frame of `length`, of which only the start may have arrived.
    #[inline]
    fn limit_of(&self, frame: Frame<'_>, length: usize) -> usize {
        let is_larger = self.limit < length.min(MAX_DRAWING_BYTES) && frame.may_be_draw();
        if is_larger { MAX_DRAWING_BYTES } else { self.limit }
    }

    fn next_line(&mut self) -> Result<Option<Frame<'_>>, TooLarge> {
        loop {
            let unread = &self.buffer[self.start..];
            let end = memchr::memchr(b'\n', &unread[self.scanned..]).map(|at| self.scanned + at);
            let line = &unread[..end.unwrap_or(unread.len())];
            let length = line.strip_suffix(b"\r").unwrap_or(line).len();
            let limit = self.limit_of(Frame::json(line), length);
            if end.is_none() && length <= limit {
                self.scanned = line.len();
                return Ok(None);
            }
            let from = self.start;
            self.start += line.len() + usize::from(end.is_some());
            self.scanned = 0;
            match std::mem::replace(&mut self.discarding, end.is_none()) {
                true => continue,
                false if length > limit => return Err(TooLarge(limit)),
                false => return Ok(Some(Frame::json(&self.buffer[from..from + length]))),
            }
        }
    }

    fn next_binary(&mut self) -> Result<Option<Frame<'_>>, TooLarge> {
        let Some((&[a, b, c, d, kind], rest)) = self.buffer[self.start..].split_first_chunk()
        else {
            return Ok(None);
        };
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        // Until its type has arrived, a JSON frame may be a `draw`.
        let limit = if kind == binary::JSON && rest.len() < TYPE_WITHIN {
            self.limit.max(MAX_DRAWING_BYTES)
        } else {
            self.limit_of(Frame { kind, payload: rest }, length)
        };
        if length > limit {
            return Err(TooLarge(limit));
        }
        let Some(payload) = rest.get(..length) else { return Ok(None) };
        self.start += binary::HEADER + length;
        Ok(Some(Frame { kind, payload }))
    }
}
