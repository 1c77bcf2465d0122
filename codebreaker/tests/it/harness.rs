//! Starts the binary, and speaks the line protocol as BetterClient does.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

/// Turns a hang into a failure. No test should come near it.
const READ_TIMEOUT: Duration = Duration::from_secs(120);

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_codebreaker"));
    command
        .args(args)
        .env_remove("NO_COLOR")
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn client(port: u16) -> Command {
    command(&["client", "127.0.0.1", &port.to_string()])
}

pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

pub fn run(command: &mut Command, input: &str) -> Finished {
    let mut child = command.spawn().unwrap();
    // It may well exit without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap().into()
}

/// Reads whole lines until they hold `needle`.
pub fn read_to(reader: &mut impl BufRead, needle: &str) -> String {
    let mut text = String::new();
    while !text.contains(needle) {
        let read = reader.read_line(&mut text).unwrap();
        assert_ne!(read, 0, "ended before {needle:?}: {text:?}");
    }
    text
}

pub struct Server {
    pub child: Child,
    pub port: u16,
}

impl Server {
    pub fn start(subcommand: &str, flags: &[&str]) -> Self {
        let child = command(&[subcommand, "0"]).args(flags).spawn().unwrap();
        let mut server = Self { child, port: 0 };
        let mut stdout = BufReader::new(server.child.stdout.take().unwrap());
        let banner = read_to(&mut stdout, "\n");
        let (_, port) = banner.split_once(" is listening on 127.0.0.1:").unwrap();
        server.port = port.trim().parse().unwrap();
        server
    }

    pub fn connect(&self) -> Connection {
        Connection::new(TcpStream::connect(("127.0.0.1", self.port)).unwrap())
    }

    /// Connects, reads the greeting, and answers each response with one of `lines`.
    pub fn after(&self, lines: &[&str]) -> Connection {
        let mut connection = self.connect();
        connection.response();
        for line in lines {
            connection.ask(line);
        }
        connection
    }

    /// A Hit & Blow player who has chosen 2, and does not have the turn.
    pub fn waiting(&self) -> Connection {
        let mut connection = self.after(&[]);
        connection.send("2\n");
        assert!(!connection.read_to("Waiting for").contains("[EOR]"));
        connection
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(READ_TIMEOUT)).unwrap();
        Self(BufReader::new(stream))
    }

    pub fn socket(&self) -> &TcpStream {
        self.0.get_ref()
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.socket().write_all(bytes.as_ref()).unwrap();
    }

    pub fn read_to(&mut self, needle: &str) -> String {
        read_to(&mut self.0, needle)
    }

    /// The text before the next marker.
    pub fn response(&mut self) -> String {
        self.read_to("\n[EOR]\n").replace("\n[EOR]\n", "")
    }

    pub fn ask(&mut self, line: &str) -> String {
        self.send(format!("{line}\n"));
        self.response()
    }

    /// Everything up to the end of the stream, which must be no reset.
    pub fn rest(&mut self) -> String {
        let mut text = String::new();
        self.0.read_to_string(&mut text).unwrap();
        text
    }
}

impl Drop for Connection {
    /// A child that another test is just starting may hold a copy of the socket, and delay a close.
    fn drop(&mut self) {
        let _ = self.socket().shutdown(Shutdown::Write);
    }
}
