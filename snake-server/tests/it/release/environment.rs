//! The environment variables that release 0.1.0 reads.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
};

use super::fixture::program;
use crate::program::{Folder, Running, TIMEOUT, eventually};

/// Accepts one connection, sends `greeting`, and returns the first line that comes back.
fn first_line(listener: &TcpListener, greeting: &str) -> String {
    listener.set_nonblocking(true).unwrap();
    let mut stream: TcpStream = eventually(|| listener.accept().ok()).0;
    stream.set_nonblocking(false).unwrap();
    stream.set_read_timeout(Some(TIMEOUT)).unwrap();
    stream.write_all(greeting.as_bytes()).unwrap();
    let mut line = Vec::new();
    BufReader::new(stream).read_until(b'}', &mut line).unwrap();
    String::from_utf8_lossy(&line).into_owned()
}

#[test]
fn rust_log_turns_on_the_servers_log() {
    let folder = Folder::new();
    let server = Running::start(folder.command("serve --port 0").env("RUST_LOG", "debug"));
    // A connection is logged when it ends.
    drop(TcpStream::connect(server.after("listening on ")).unwrap());
    server.after("DEBUG");
}

#[test]
fn the_terminal_client_plays_under_the_login_name() {
    for variable in ["USER", "USERNAME"] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut command = program("snake-client");
        command.arg(listener.local_addr().unwrap().to_string());
        let _client = Running::start(command.env_remove("USER").env(variable, "ada"));
        let hello = first_line(&listener, "");
        assert!(hello.contains(r#""name":"ada""#), "{hello}");
    }
}

#[cfg(feature = "nats")]
#[test]
fn the_ladder_and_its_workers_take_the_brokers_credentials_from_the_environment() {
    let folder = super::fixture::copies("ladder").next().unwrap();
    for line in ["worker ladder.toml --jobs 1 --name w", "ladder ladder.toml --port 0"] {
        let with = |variables: &[(&str, &str)]| {
            let broker = TcpListener::bind("127.0.0.1:0").unwrap();
            let address = broker.local_addr().unwrap();
            let mut command = folder.command(&format!("{line} --nats nats://{address}"));
            command.envs(variables.iter().copied());
            (broker, command)
        };
        for variable in ["NATS_CREDS", "NATS_CA", "NATS_CERT", "NATS_KEY"] {
            let (_broker, mut command) = with(&[(variable, "missing")]);
            crate::program::RunOutput::from(command.output().unwrap())
                .assert_error(2, &format!("{variable} names missing"));
        }
        for variables in [
            &[("NATS_USER", "the-user"), ("NATS_PASSWORD", "the-password")][..],
            &[("NATS_TOKEN", "the-token")],
        ] {
            let (broker, mut command) = with(variables);
            let _client = Running::start(&mut command);
            let login = first_line(&broker, "INFO {\"auth_required\":true}\r\n");
            assert!(variables.iter().all(|(_, value)| login.contains(value)), "{login}");
        }
    }
}
