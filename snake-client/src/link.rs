//! The sending half of a connection, shared by the player, its controls and the receiver.

use std::{
    io::{self, Write},
    net::{Shutdown, SocketAddr, TcpStream},
    sync::{Mutex, MutexGuard, PoisonError},
};

use snake_shared::wire::{Answering, ClientMessage, Encoding, Ready, Steer};

use crate::{Drawing, Error, Options, inbox::Inbox};

#[derive(Debug)]
pub(crate) enum Sink {
    Socket(TcpStream),
    Stdout,
}

#[derive(Debug)]
pub(crate) struct Link {
    pub options: Options,
    pub inbox: Inbox,
    /// Whether the server's `welcome` said that it takes drawings.
    pub can_draw: bool,
    /// The address of the server's web pages, if it gave one.
    pub web: Option<SocketAddr>,
    /// What shows a guest its own drawings there. An entrant has its token for that.
    pub guest_secret: Option<String>,
    sender: Mutex<Sender>,
}

#[derive(Debug)]
struct Sender {
    sink: Sink,
    buffer: Vec<u8>,
    /// The last `ready` or `watch`, until the server has dealt with it. It is sent again after a
    /// resume, because the server forgets it when the connection drops.
    request: Option<ClientMessage>,
}

impl Link {
    pub fn new(options: Options, sink: Sink) -> Self {
        let sender = Mutex::new(Sender { sink, buffer: Vec::new(), request: None });
        Self {
            options,
            inbox: Inbox::default(),
            can_draw: false,
            web: None,
            guest_secret: None,
            sender,
        }
    }

    pub fn send(&self, message: ClientMessage) {
        let mut sender = self.lock();
        sender.write([&message]);
        if matches!(message, ClientMessage::Ready(_) | ClientMessage::Watch { .. }) {
            sender.request = Some(message);
        }
    }

    /// Sends a turn, and the drawing that goes before it, in one write.
    pub fn answer(&self, answering: Answering, to: Steer, drawing: Option<Drawing>) {
        let draw = drawing.map(|it| ClientMessage::Draw { answering, drawing: Box::new(it) });
        let turn = ClientMessage::Turn { to, answering: Some(answering) };
        self.lock().write(draw.iter().chain([&turn]));
    }

    pub fn ready(&self) -> ClientMessage {
        let Options { level, friends, .. } = self.options;
        ClientMessage::Ready(Ready { pit: self.options.pit.clone(), level, friends, solo: false })
    }

    /// Forgets the pending request if `is_done` says that the server has dealt with it.
    pub fn clear_request(&self, is_done: impl FnOnce(&mut ClientMessage) -> bool) {
        self.lock().request.take_if(is_done);
    }

    /// Carries on over a new socket, and repeats the pending request, or else `fallback`. Returns
    /// whether it sent one.
    pub fn resume(&self, socket: TcpStream, fallback: Option<ClientMessage>) -> bool {
        let mut sender = self.lock();
        sender.sink = Sink::Socket(socket);
        if self.inbox.is_closed() {
            sender.shut_down();
        }
        sender.request = sender.request.take().or(fallback);
        let Some(request) = sender.request.clone() else { return false };
        sender.write([&request]);
        true
    }

    pub fn close(&self, reason: Error) {
        self.inbox.close(reason);
        self.lock().shut_down();
    }

    fn lock(&self) -> MutexGuard<'_, Sender> {
        self.sender.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sender {
    /// A write error only closes the socket. The receiver then sees the connection end, and
    /// reconnects or reports it.
    fn write<'a>(&mut self, messages: impl IntoIterator<Item = &'a ClientMessage>) {
        let messages = messages.into_iter();
        self.buffer.clear();
        let written = match &mut self.sink {
            Sink::Socket(socket) => {
                messages.for_each(|message| message.encode(Encoding::Binary, &mut self.buffer));
                socket.write_all(&self.buffer)
            }
            Sink::Stdout => {
                // The blank line ends whatever a stray `print!` has left unfinished.
                self.buffer.push(b'\n');
                messages.for_each(|message| message.encode(Encoding::Json, &mut self.buffer));
                let mut stdout = io::stdout().lock();
                stdout.write_all(&self.buffer).and_then(|()| stdout.flush())
            }
        };
        if written.is_err() {
            self.shut_down();
        }
    }

    fn shut_down(&self) {
        if let Sink::Socket(socket) = &self.sink {
            _ = socket.shutdown(Shutdown::Both);
        }
    }
}
