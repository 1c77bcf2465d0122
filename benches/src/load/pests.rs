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

use super::crowd::open;

/// Each pest acts once in this many milliseconds.
const ROUND: usize = 20;
const LINE: &[u8] = b"{\"type\":\"name\",\"name\":\"a pest that takes ages\"}\n";
/// With 50 rounds a second, this is 20 times the limit on messages.
const LINES_IN_A_FLOOD: usize = 80;

/// They stop when this is dropped.
pub struct Pests {
    _stop: mpsc::Sender<()>,
}

struct Pest {
    stream: TcpStream,
    sent: usize,
}

impl Pests {
    pub fn start(address: SocketAddr, count: usize, pits: usize) -> Result<Self> {
        let join = move |index: usize| {
            let watch = ClientMessage::Watch { game: None, pit: Some((index % pits).to_string()) };
            let stream = open(address, Encoding::Json, &watch)?;
            // So that the server's writes soon back up.
            socket2::SockRef::from(&stream).set_recv_buffer_size(4096)?;
            anyhow::Ok(Pest { stream, sent: 0 })
        };
        let mut pests = (0..count).map(join).collect::<Result<Vec<_>>>()?;
        let ((stop, stopped), flood) = (mpsc::channel(), LINE.repeat(LINES_IN_A_FLOOD));
        thread::spawn(move || {
            super::stand_aside();
            for turn in (0..ROUND).cycle().take_while(|_| count > 0) {
                if stopped.recv_timeout(Duration::from_millis(1))
                    != Err(mpsc::RecvTimeoutError::Timeout)
                {
                    return;
                }
                for (index, pest) in pests.iter_mut().enumerate().skip(turn).step_by(ROUND) {
                    let bytes = match index % 3 {
                        0 => continue,
                        1 => &flood[pest.sent % LINE.len()..],
                        _ => &LINE[pest.sent % LINE.len()..][..1],
                    };
                    match pest.stream.write(bytes) {
                        Ok(count) => pest.sent += count,
                        Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                        // One that is thrown out comes straight back.
                        Err(_) => _ = join(index).map(|again| *pest = again),
                    }
                }
            }
        });
        Ok(Self { _stop: stop })
    }
}
