//! A Battlesnake that misbehaves on demand, and remembers what it was sent.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Request {
    /// Counted from 0.
    pub connection: usize,
    /// Such as `POST /move`.
    pub line: String,
    pub headers: String,
    pub body: Value,
}

pub enum Action {
    Send(String),
    HangUp,
    /// Says nothing until the caller has given up, then sends this.
    Late(String),
}

pub struct Mock {
    pub address: SocketAddr,
    seen: Arc<Mutex<Vec<Request>>>,
}

pub fn response(status: &str, body: &str) -> String {
    let length = body.len();
    format!("HTTP/1.1 {status}\r\ncontent-length: {length}\r\n\r\n{body}")
}

pub fn redirect(status: u16, location: &str) -> Action {
    Action::Send(response(&format!("{status} Moved\r\nlocation: {location}"), ""))
}

pub fn ok(body: &str) -> Action {
    Action::Send(response("200 OK", body))
}

impl Mock {
    pub fn start(script: impl Fn(&Request) -> Action + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { address: listener.local_addr().unwrap(), seen: Arc::default() };
        let seen = mock.seen.clone();
        let script = Arc::new(script);
        thread::spawn(move || {
            for (connection, socket) in listener.incoming().flatten().enumerate() {
                let seen = seen.clone();
                let script = script.clone();
                thread::spawn(move || serve_connection(&socket, connection, &seen, &*script));
            }
        });
        mock
    }

    pub fn seen(&self) -> Vec<Request> {
        self.seen.lock().unwrap().clone()
    }
}

fn serve_connection(
    mut socket: &TcpStream,
    connection: usize,
    seen: &Mutex<Vec<Request>>,
    script: &impl Fn(&Request) -> Action,
) -> io::Result<()> {
    let mut input = BufReader::new(socket);
    // Anything that does not start with an HTTP method is a TLS handshake, and ends the connection.
    while input.fill_buf()?.first().is_some_and(u8::is_ascii_uppercase) {
        let head = input.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let head: Vec<_> = head.collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        input.read_exact(&mut body)?;
        let request = Request {
            connection,
            line: head[0].trim_end_matches(" HTTP/1.1").into(),
            headers: head[1..].join("\n"),
            body: serde_json::from_slice(&body).unwrap_or_default(),
        };
        seen.lock().unwrap().push(request.clone());
        match script(&request) {
            Action::Send(text) => socket.write_all(text.as_bytes())?,
            Action::HangUp => break,
            Action::Late(text) => {
                input.fill_buf()?;
                socket.write_all(text.as_bytes())?;
            }
        }
    }
    Ok(())
}
