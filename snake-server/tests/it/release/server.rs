//! A running `snake-server`, reached through its two ports.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
};

use serde_json::{Value, json};

use crate::program::{Folder, Reply, Running, TIMEOUT, request};

pub struct Server {
    pub running: Running,
    /// The game port's.
    pub address: String,
    web_address: String,
    pub host_secret: String,
}

/// A connection to the game port. A binary frame that is not JSON is a list: its kind and payload.
pub struct Connection {
    stream: BufReader<TcpStream>,
    binary: bool,
}

impl Server {
    pub fn start(folder: &Folder, line: &str) -> Self {
        let running = folder.start(&format!("{line} --port 0"));
        let address = running.after("listening on ");
        let console = running.after("Console:");
        let (web_address, secret) =
            console.trim().trim_start_matches("http://").split_once("/host#").unwrap();
        Self { running, address, web_address: web_address.into(), host_secret: secret.into() }
    }

    /// A GET, or a POST if there is a body.
    pub fn request(&self, path: &str, bearer: Option<&str>, body: Option<&Value>) -> Reply {
        let authorization = bearer.map(|bearer| format!("Authorization: Bearer {bearer}"));
        let mut headers = vec!["Content-Type: application/json"];
        headers.extend(authorization.as_deref());
        let line = format!("{} {path}", if body.is_some() { "POST" } else { "GET" });
        let body = body.map(Value::to_string).unwrap_or_default();
        request(open(&self.web_address), &line, &headers, &body)
    }

    pub fn connect(&self, binary: bool) -> Connection {
        let mut stream = open(&self.address);
        if binary {
            stream.write_all(b"\0SNK").unwrap();
        }
        Connection { stream: BufReader::new(stream), binary }
    }
}

impl Connection {
    pub fn send(&mut self, message: &Value) {
        let bytes = if self.binary {
            let frame: Vec<u8> = serde_json::from_value(message.clone())
                .unwrap_or_else(|_| format!("\0{message}").into_bytes());
            [&(frame.len() as u32 - 1).to_le_bytes()[..], &frame].concat()
        } else {
            format!("{message}\n").into_bytes()
        };
        // If the server has closed the connection, the next read reports it.
        _ = self.stream.get_mut().write_all(&bytes);
    }

    /// `None` once the connection is closed.
    pub fn receive(&mut self) -> Option<Value> {
        if !self.binary {
            let line = self.stream.by_ref().lines().next()?.ok()?;
            return Some(serde_json::from_str(&line).unwrap());
        }
        let mut length = [0; 4];
        self.stream.read_exact(&mut length).ok()?;
        let mut frame = vec![0; u32::from_le_bytes(length) as usize + 1];
        self.stream.read_exact(&mut frame).ok()?;
        Some(if frame[0] == 0 {
            serde_json::from_slice(&frame[1..]).unwrap()
        } else {
            json!(frame)
        })
    }
}

fn open(address: &str) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(TIMEOUT)).unwrap();
    stream.set_nodelay(true).unwrap();
    stream
}
