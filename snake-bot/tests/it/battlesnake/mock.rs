//! A Battlesnake that misbehaves on demand, and remembers what it was sent.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Seen {
    /// Counted from 0.
    pub connection: usize,
    /// Such as `POST /move`.
    pub line: String,
    pub headers: String,
    pub body: Value,
}

pub enum Act {
    Send(String),
    HangUp,
    /// Says nothing until the caller has given up, then sends this.
    Late(String),
}

pub struct Mock {
    pub address: SocketAddr,
    seen: Arc<Mutex<Vec<Seen>>>,
}

pub fn response(status: &str, body: &str) -> String {
    let length = body.len();
    format!("HTTP/1.1 {status}\r\nlocation: /elsewhere\r\ncontent-length: {length}\r\n\r\n{body}")
}

pub fn ok(body: &str) -> Act {
    Act::Send(response("200 OK", body))
}

impl Mock {
    pub fn start(script: impl Fn(&Seen) -> Act + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { address: listener.local_addr().unwrap(), seen: Arc::default() };
        let (seen, script) = (mock.seen.clone(), Arc::new(script));
        thread::spawn(move || {
            for (connection, socket) in listener.incoming().flatten().enumerate() {
                let (seen, script) = (seen.clone(), script.clone());
                thread::spawn(move || converse(&socket, connection, &seen, &*script));
            }
        });
        mock
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}

fn converse(
    mut socket: &TcpStream,
    connection: usize,
    seen: &Mutex<Vec<Seen>>,
    script: &impl Fn(&Seen) -> Act,
) -> io::Result<()> {
    let mut input = BufReader::new(socket);
    // What does not start as HTTP does is a TLS handshake.
    while input.fill_buf()?.first().is_some_and(u8::is_ascii_uppercase) {
        let head = input.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let head: Vec<_> = head.collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        input.read_exact(&mut body)?;
        let request = Seen {
            connection,
            line: head[0].trim_end_matches(" HTTP/1.1").into(),
            headers: head[1..].join("\n"),
            body: serde_json::from_slice(&body).unwrap_or_default(),
        };
        seen.lock().unwrap().push(request.clone());
        match script(&request) {
            Act::Send(text) => socket.write_all(text.as_bytes())?,
            Act::HangUp => break,
            Act::Late(text) => {
                input.fill_buf()?;
                socket.write_all(text.as_bytes())?;
            }
        }
    }
    Ok(())
}
