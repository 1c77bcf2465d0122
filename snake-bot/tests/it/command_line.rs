//! `snake-bot` as a process.

use std::{io, net::TcpListener, process::Command};

#[test]
fn an_error_that_nobody_reads_still_gives_its_status() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let (_, unread) = io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_snake-bot"));
    command.arg(server.local_addr().unwrap().to_string()).stderr(unread);
    let mut bot = command.spawn().unwrap();
    drop(server.accept().unwrap());
    assert_eq!(bot.wait().unwrap().code(), Some(1));
}
