//! `snake-server serve` as a process, on real sockets.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    thread,
};

use snake_bot::Strategy;
use snake_client::{Client, Options, SnakeInterface};
use tempfile::TempDir;

use crate::program::{Folder, PROGRAM};

pub struct ServerProcess {
    process: Child,
    pub address: String,
    banner: String,
    _folder: TempDir,
}

impl ServerProcess {
    pub fn start(flags: &str) -> Self {
        Self::start_with(Command::new(PROGRAM), flags)
    }

    fn start_with(mut command: Command, flags: &str) -> Self {
        let folder = TempDir::new().unwrap();
        command.args(["--port", "0"]).args(flags.split_whitespace()).current_dir(&folder);
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let banner: Vec<_> = lines.take_while(|line| !line.contains("Ctrl-C")).collect();
        let address = banner.iter().find_map(|line| line.split_once("listening on "));
        let address = address.unwrap_or_else(|| panic!("{banner:?}")).1.into();
        Self { process, address, banner: banner.join("\n"), _folder: folder }
    }

    /// A connection that has said hello, and the first line that it got.
    fn say_hello(&self) -> (BufReader<TcpStream>, String) {
        let mut stream = BufReader::new(TcpStream::connect(&self.address).unwrap());
        stream.get_mut().write_all(b"{\"type\":\"hello\",\"protocol\":1}\n").unwrap();
        let mut line = String::new();
        stream.read_line(&mut line).unwrap();
        (stream, line)
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// The exit status and standard error of a run that must leave nothing behind.
fn run_failing(flags: &str) -> (Option<i32>, String) {
    let folder = Folder::new();
    let output = folder.run(flags);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    (output.status, output.err)
}

#[test]
fn bots_play_a_whole_game_and_the_highest_score_wins() {
    let server = ServerProcess::start(
        "--players 3 --wait 600 --pace lockstep --tick-ms 0 --countdown 0 --max-ticks 200",
    );
    assert!(server.banner.contains(&format!("snake-client {}", server.address)));
    assert!(server.banner.contains("--bind 0.0.0.0"));
    let playing = [Strategy::Pathfinder, Strategy::Greedy, Strategy::Random].map(|strategy| {
        let mut client = Client::connect(&server.address, Options::new()).unwrap();
        client.start_game();
        thread::spawn(move || client.play(&mut strategy.player()).unwrap())
    });
    let [outcome, second, third] = playing.map(|playing| playing.join().unwrap());
    assert!(outcome == second && outcome == third);
    let best = outcome.results.iter().map(|placing| placing.score).max().unwrap();
    assert!(best > 0 && outcome.results.iter().all(|it| it.rank > 1 || it.score == best));
}

#[test]
fn a_client_that_is_still_writing_gets_its_error_before_the_close() {
    let server = ServerProcess::start("");
    let (mut stream, _) = server.say_hello();
    stream.get_mut().write_all(&[b'x'; 100_000]).unwrap();
    let mut rest = String::new();
    stream.read_to_string(&mut rest).unwrap();
    assert!(rest.contains("too_large"), "{rest}");
}

#[test]
fn a_busy_port_gets_one_line_that_names_it() {
    let busy = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = busy.local_addr().unwrap().port();
    let (status, error) = run_failing(&format!("--port {port}"));
    assert_eq!((status, error.lines().count()), (Some(1), 1), "{error}");
    assert!(error.contains(&format!("port {port} is busy")) && error.contains("--port"));
}

#[test]
fn a_setting_out_of_range_gets_one_line_that_names_it() {
    for (flags, named) in [
        ("--width 300", "--width"),
        ("--apple-chance 101", "--apple-chance"),
        ("--players 0", "--players"),
        ("--wait -1", "--wait"),
        ("--countdown nan", "--countdown"),
        ("--tick-ms 0", "--tick-ms"),
        ("serve --pace lockstep --min-tick-ms 200", "--min-tick-ms"),
        ("--house nobody", "--house"),
        ("--players 9 --width 5 --height 5", "4 fit"),
    ] {
        let (status, error) = run_failing(flags);
        assert_eq!((status, error.lines().count()), (Some(2), 1), "{flags}: {error}");
        assert!(error.contains(named), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_tells_clients_and_exits_cleanly() {
    let mut server = ServerProcess::start("");
    let (mut stream, _) = server.say_hello();
    crate::program::send_signal("INT", server.process.id());
    let mut rest = String::new();
    stream.read_to_string(&mut rest).unwrap();
    assert!(rest.contains(r#""code":"shutdown""#), "{rest}");
    drop(stream);
    assert!(server.process.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn out_of_descriptors_newcomers_are_refused_and_a_game_goes_on() {
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -n 48 && exec \"$0\" \"$@\"", PROGRAM]);
    let server = ServerProcess::start_with(
        limited,
        "--players 1 --pace lockstep --tick-ms 0 --countdown 0 --max-ticks 50",
    );
    let mut client = Client::connect(&server.address, Options::new()).unwrap();
    client.start_game();
    let clients: Vec<_> = (0..60).map(|_| server.say_hello()).collect();
    assert!(clients[0].1.contains("welcome"));
    assert!(clients[59].1.contains(r#""code":"full""#), "{}", clients[59].1);
    assert_eq!(client.play(&mut Strategy::Pathfinder.player()).unwrap().ticks, 50);
}

#[test]
fn an_error_that_nobody_reads_still_gives_its_status() {
    assert_eq!(Folder::new().run_with_closed_stderr("--players 0").status, Some(2));
}
