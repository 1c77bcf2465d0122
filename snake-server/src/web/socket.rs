//! Makes a WebSocket look like a stream of JSON lines, which the arena serves as it does TCP.

use std::{
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use axum::{
    Extension,
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    response::Response,
};
use bytes::Bytes;
use futures_util::{
    SinkExt, StreamExt,
    stream::{SplitSink, SplitStream},
};
use snake_shared::wire::{MAX_CLIENT_MESSAGE, MAX_SERVER_MESSAGE};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::{Site, guard::Caller};

/// Above the protocol's limit, so that the arena can say `too_large`. Larger still just closes.
const MAX_MESSAGE: usize = 4 * MAX_CLIENT_MESSAGE;

pub async fn upgrade(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade
        .read_buffer_size(MAX_CLIENT_MESSAGE)
        .max_frame_size(MAX_MESSAGE)
        .max_message_size(MAX_MESSAGE)
        // What is waiting belongs in the outbox, where a newer snapshot replaces an older one.
        .write_buffer_size(0)
        .max_write_buffer_size(2 * MAX_SERVER_MESSAGE)
        .on_upgrade(move |socket| {
            let (sink, stream) = socket.split();
            // A first blank line settles the encoding as JSON.
            let input = Input { stream, line: Bytes::from_static(b"\n") };
            crate::lobby::serve_client(
                &site.arena,
                input,
                Output { sink, flushing: false },
                caller.from,
            )
        })
}

/// Each message is one line. A ping is a blank one, so that it counts against the rate limit.
struct Input {
    stream: SplitStream<WebSocket>,
    line: Bytes,
}

/// Each write is one message. One that is pending must be tried again, as the outbox does.
struct Output {
    sink: SplitSink<WebSocket, Message>,
    flushing: bool,
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.line.is_empty() {
            let data = match ready!(self.stream.poll_next_unpin(context)) {
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => Bytes::new(),
                Some(Ok(Message::Close(_)) | Err(_)) | None => return Poll::Ready(Ok(())),
                Some(Ok(message)) => message.into_data(),
            };
            let flat = data.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte });
            self.line = flat.chain([b'\n']).collect();
        }
        let count = self.line.len().min(buffer.remaining());
        buffer.put_slice(&self.line.split_to(count));
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Output {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        line: &[u8],
    ) -> Poll<io::Result<usize>> {
        if !self.flushing {
            ready!(self.sink.poll_ready_unpin(context)).map_err(io::Error::other)?;
            let text = str::from_utf8(line.trim_ascii_end()).map_err(io::Error::other)?;
            self.sink.start_send_unpin(Message::text(text)).map_err(io::Error::other)?;
            self.flushing = true;
        }
        ready!(self.as_mut().poll_flush(context))?;
        self.flushing = false;
        Poll::Ready(Ok(line.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.sink.poll_flush_unpin(context).map_err(io::Error::other)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.sink.poll_close_unpin(context).map_err(io::Error::other)
    }
}
