//! One HTTP request and its reply.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::Value;

pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: Vec<u8>,
}

/// `line` is a method and a path. The `Host` is the server's own unless `headers` has one.
pub fn request(
    mut stream: TcpStream,
    line: &str,
    headers: &[&str],
    body: impl AsRef<[u8]>,
) -> Reply {
    let body = body.as_ref();
    let mut request = format!("{line} HTTP/1.1\r\nContent-Length: {}\r\n", body.len());
    if !headers.iter().any(|header| header.starts_with("Host:")) {
        request += &format!("Host: {}\r\n", stream.peer_addr().unwrap());
    }
    headers.iter().for_each(|header| request += &format!("{header}\r\n"));
    // A refusal can come, and the connection be reset, before all of a request is read.
    _ = stream.write_all(&[request.as_bytes(), b"Connection: close\r\n\r\n", body].concat());
    let mut bytes = Vec::new();
    _ = stream.read_to_end(&mut bytes);
    let gap = bytes.windows(4).position(|bytes| bytes == b"\r\n\r\n").expect("an answer");
    let head = String::from_utf8_lossy(&bytes[..gap]).to_lowercase();
    Reply { status: head[9..12].parse().unwrap(), head, body: bytes.split_off(gap + 4) }
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8(self.body.clone()).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{}", self.text()))
    }
}
