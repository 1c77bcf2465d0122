//! The real program stops when it is told to, wherever its output goes.

use std::{
    io::{ErrorKind, Write},
    os::{fd::OwnedFd, unix::net::UnixStream},
    process::Command,
};

use crate::program::{Folder, PROGRAM, Running, eventually, is_under_nohup, send_signal};

/// The two ends of a stream that takes no more. A socket can be filled without blocking, and is
/// what systemd gives a service for its output.
fn full_stream() -> (UnixStream, OwnedFd) {
    let (unread, mut full) = UnixStream::pair().unwrap();
    full.set_nonblocking(true).unwrap();
    let error = std::iter::repeat_with(|| full.write(b".")).find_map(Result::err).unwrap();
    assert_eq!(error.kind(), ErrorKind::WouldBlock);
    full.set_nonblocking(false).unwrap();
    (unread, full.into())
}

#[test]
fn sigterm_stops_a_server_whose_output_nobody_reads() {
    let servers = ["serve", "fest contest.toml", "ladder contest.toml"].map(|command| {
        let (folder, (unread, full)) = (Folder::new(), full_stream());
        folder.write("contest.toml", "name = 'Test'\nentrant = [{name = 'Ada'}, {name = 'Bo'}]");
        let mut command = folder.command(&format!("{command} --port 0"));
        command.stdin(std::process::Stdio::null()).stdout(full.try_clone().unwrap()).stderr(full);
        let process = command.spawn().unwrap();
        // Signals are caught before the database is opened.
        eventually(|| folder.join("snakefest.db-wal").exists().then_some(()));
        send_signal("TERM", process.id());
        (folder, unread, process)
    });
    for (folder, _unread, mut process) in servers {
        assert!(eventually(|| process.try_wait().unwrap()).code().is_some());
        assert!(!folder.join("snakefest.db-wal").exists(), "the database was not closed");
    }
}

#[test]
fn sighup_stops_a_server_cleanly_unless_it_runs_under_nohup() {
    let folder = Folder::new();
    if !is_under_nohup() {
        let mut server = folder.start("serve --port 0");
        server.after("Ctrl-C");
        assert!(server.stop_with("HUP").success());
    }

    folder.write("ladder.toml", "name = 'Test'\nentrant = [{name = 'Ada'}, {name = 'Bo'}]");
    let mut nohup = Command::new("nohup");
    nohup.args([PROGRAM, "ladder", "ladder.toml", "--port", "0"]).current_dir(folder.path());
    let server = Running::start(&mut nohup);
    server.after("Bo connects");
    send_signal("HUP", server.process.id());
    folder.write("ladder.toml", "name = 'Test'\nentrant = [{name = 'Ada'}, {name = 'Cyril'}]");
    server.after("Cyril is on the ladder");
    server.kill();
}
