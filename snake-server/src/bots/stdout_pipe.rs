//! A child's standard output, read with one system call for each answer.
//!
//! tokio follows each read of a pipe with another that finds it empty, in case the writer has put
//! it in packet mode. No bot does, and those reads are a third of a tick's system calls.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use tokio::{
    io::{AsyncRead, ReadBuf},
    net::unix::pipe::Receiver,
    process::ChildStdout,
};

pub(super) struct StdoutPipe(Receiver);

impl StdoutPipe {
    pub fn new(stdout: ChildStdout) -> io::Result<Self> {
        Receiver::from_owned_fd(stdout.into_owned_fd()?).map(Self)
    }
}

impl AsyncRead for StdoutPipe {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let pipe = &self.0;
        loop {
            ready!(pipe.poll_read_ready(context))?;
            let (room, mut read) = (buffer.initialize_unfilled(), None);
            let result = pipe.try_io(|| {
                // A short read has emptied the pipe, which `WouldBlock` tells tokio.
                let count = *read.insert(pipe.try_read(room)?);
                if (1..room.len()).contains(&count) {
                    Err(io::ErrorKind::WouldBlock.into())
                } else {
                    Ok(())
                }
            });
            match (read, result) {
                (Some(count), _) => {
                    buffer.advance(count);
                    return Poll::Ready(Ok(()));
                }
                (None, Err(error)) if error.kind() != io::ErrorKind::WouldBlock => {
                    return Poll::Ready(Err(error));
                }
                (None, _) => {}
            }
        }
    }
}
