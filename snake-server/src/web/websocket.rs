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
use snake_shared::{
    draw::MAX_DRAWING_BYTES,
    wire::{MAX_CLIENT_MESSAGE, MAX_SERVER_MESSAGE},
};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::{AppState, access::Caller};

/// Above the protocol's limit, so that the client gets `too_large`. Beyond it the socket closes.
const MAX_MESSAGE: usize = MAX_DRAWING_BYTES + 4 * MAX_CLIENT_MESSAGE;

pub async fn upgrade(
    State(app): State<Arc<AppState>>,
    Extension(caller): Extension<Caller>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade
        .read_buffer_size(MAX_CLIENT_MESSAGE)
        .max_frame_size(MAX_MESSAGE)
        .max_message_size(MAX_MESSAGE)
        // Unsent messages must wait in the outbox, where a newer snapshot replaces an older one.
        .write_buffer_size(0)
        .max_write_buffer_size(2 * MAX_SERVER_MESSAGE)
        .on_upgrade(move |socket| {
            let (sink, stream) = socket.split();
            // A leading blank line selects the JSON encoding.
            let input = Input { stream, line: Bytes::from_static(b"\n") };
            let output = Output { sink, flushing: false };
            crate::lobby::serve_client(&app.arena, input, output, caller.from)
        })
}

/// Each message is one line. A ping is a blank one, so that it counts against the rate limit.
struct Input {
    stream: SplitStream<WebSocket>,
    line: Bytes,
}

/// Each write is one message. A pending write must be repeated, which the outbox does.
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
