//! Clients that behave badly: a third never read, a third flood, and a third trickle bytes.

use std::{
    io::{ErrorKind, Write},
    net::{SocketAddr, TcpStream},
    sync::mpsc,
    thread,
    time::Duration,
};

use anyhow::Result;
use snake_shared::wire::{ClientMessage, Encoding};

use super::{clients::open, priority::lower_thread_priority};

/// Each client acts once in this many milliseconds.
const ROUND_MS: usize = 20;
const LINE: &[u8] = b"{\"type\":\"name\",\"name\":\"a pest that takes ages\"}\n";
/// With 50 rounds a second, this is 20 times the limit on messages.
const FLOOD_LINES: usize = 80;

/// The clients stop when this is dropped.
pub struct MisbehavingClients {
    _stop: mpsc::Sender<()>,
}

struct MisbehavingClient {
    stream: TcpStream,
    sent: usize,
}

impl MisbehavingClients {
    pub fn start(address: SocketAddr, count: usize, pits: usize) -> Result<Self> {
        let join = move |index: usize| {
            let watch = ClientMessage::Watch { game: None, pit: Some((index % pits).to_string()) };
            let stream = open(address, Encoding::Json, &watch)?;
            // A small receive buffer makes the server's writes back up soon.
            socket2::SockRef::from(&stream).set_recv_buffer_size(4096)?;
            anyhow::Ok(MisbehavingClient { stream, sent: 0 })
        };
        let mut clients = (0..count).map(join).collect::<Result<Vec<_>>>()?;
        let (stop, stopped) = mpsc::channel();
        let flood = LINE.repeat(FLOOD_LINES);
        thread::spawn(move || {
            lower_thread_priority();
            for slot in (0..ROUND_MS).cycle().take_while(|_| count > 0) {
                if stopped.recv_timeout(Duration::from_millis(1))
                    != Err(mpsc::RecvTimeoutError::Timeout)
                {
                    return;
                }
                for (index, client) in clients.iter_mut().enumerate().skip(slot).step_by(ROUND_MS) {
                    let bytes = match index % 3 {
                        0 => continue,
                        1 => &flood[client.sent % LINE.len()..],
                        _ => &LINE[client.sent % LINE.len()..][..1],
                    };
                    match client.stream.write(bytes) {
                        Ok(count) => client.sent += count,
                        Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                        // A client that is disconnected reconnects at once.
                        Err(_) => {
                            if let Ok(again) = join(index) {
                                *client = again;
                            }
                        }
                    }
                }
            }
        });
        Ok(Self { _stop: stop })
    }
}
