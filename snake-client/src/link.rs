//! The sending half of a connection, shared by the player, its controls and the listener.

use std::{
    io::{self, Write},
    net::{Shutdown, TcpStream},
    sync::{Mutex, MutexGuard, PoisonError},
};

use snake_shared::wire::{ClientMessage, Encoding};

use crate::{Error, Options, inbox::Inbox};

#[derive(Debug)]
pub(crate) enum Sink {
    Socket(TcpStream),
    Stdout,
}

#[derive(Debug)]
pub(crate) struct Link {
    pub options: Options,
    pub inbox: Inbox,
    sender: Mutex<Sender>,
}

#[derive(Debug)]
struct Sender {
    sink: Sink,
    buffer: Vec<u8>,
    /// A `ready` or `watch` that still stands. A server forgets it with the connection.
    request: Option<ClientMessage>,
}

impl Link {
    pub fn new(options: Options, sink: Sink) -> Self {
        let sender = Mutex::new(Sender { sink, buffer: Vec::new(), request: None });
        Self { options, inbox: Inbox::default(), sender }
    }

    pub fn send(&self, message: ClientMessage) {
        let mut sender = self.lock();
        sender.write(&message);
        if matches!(message, ClientMessage::Ready { .. } | ClientMessage::Watch { .. }) {
            sender.request = Some(message);
        }
    }

    pub fn ready(&self) -> ClientMessage {
        ClientMessage::Ready { pit: self.options.pit.clone() }
    }

    /// Forgets the standing request if `met` says that the server has dealt with it.
    pub fn settle(&self, met: impl FnOnce(&mut ClientMessage) -> bool) {
        self.lock().request.take_if(met);
    }

    /// Carries on over a new socket, and repeats the standing request, or else `fallback`.
    /// Returns whether it sent one.
    pub fn resume(&self, socket: TcpStream, fallback: Option<ClientMessage>) -> bool {
        let mut sender = self.lock();
        sender.sink = Sink::Socket(socket);
        if self.inbox.is_closed() {
            sender.hang_up();
        }
        sender.request = sender.request.take().or(fallback);
        sender.request.clone().inspect(|request| sender.write(request)).is_some()
    }

    pub fn close(&self, reason: Error) {
        self.inbox.close(reason);
        self.lock().hang_up();
    }

    fn lock(&self) -> MutexGuard<'_, Sender> {
        self.sender.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sender {
    /// A failure is left for the listener, which sees the connection end and knows what to do.
    fn write(&mut self, message: &ClientMessage) {
        self.buffer.clear();
        let written = match &mut self.sink {
            Sink::Socket(socket) => {
                message.encode(Encoding::Binary, &mut self.buffer);
                socket.write_all(&self.buffer)
            }
            Sink::Stdout => {
                // The blank line ends whatever a stray `print!` has left unfinished.
                self.buffer.push(b'\n');
                message.encode(Encoding::Json, &mut self.buffer);
                let mut stdout = io::stdout().lock();
                stdout.write_all(&self.buffer).and_then(|()| stdout.flush())
            }
        };
        if written.is_err() {
            self.hang_up();
        }
    }

    fn hang_up(&self) {
        if let Sink::Socket(socket) = &self.sink {
            _ = socket.shutdown(Shutdown::Both);
        }
    }
}
