//! A process that runs in the background during a test.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

/// Only a test that is failing waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(120);

/// Polls `found` until it gives something.
#[track_caller]
pub fn eventually<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed() < TIMEOUT, "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

/// `signal` is a name such as "TERM".
#[cfg(unix)]
pub fn send_signal(signal: &str, process: u32) {
    let kill = format!("kill -{signal} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Whether the tests run under `nohup`. Every program that they start then ignores SIGHUP.
#[cfg(unix)]
pub fn is_under_nohup() -> bool {
    Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success()
}

/// A process whose standard error is read line by line. Dropping it kills it.
pub struct Running {
    pub process: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let (errors, (sender, lines)) = (process.stderr.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            for line in BufReader::new(errors).lines().map_while(Result::ok) {
                println!("{line}");
                _ = sender.send(line);
            }
        });
        Self { process, lines }
    }

    /// Skips to a line that has `words`, and returns what follows them.
    #[track_caller]
    pub fn after(&self, words: &str) -> String {
        self.try_after(words, TIMEOUT).unwrap_or_else(|| panic!("it never said {words:?}"))
    }

    /// Like [`Self::after`], but returns `None` if no such line comes `within` this long.
    pub fn try_after(&self, words: &str, within: Duration) -> Option<String> {
        let deadline = Instant::now() + within;
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            if let Some((_, rest)) = self.lines.recv_timeout(left).ok()?.split_once(words) {
                return Some(rest.into());
            }
        }
    }

    /// Sends a signal, and waits for the process to end.
    #[cfg(unix)]
    pub fn stop_with(&mut self, signal: &str) -> std::process::ExitStatus {
        send_signal(signal, self.process.id());
        eventually(|| self.process.try_wait().unwrap())
    }

    /// It must not have ended by itself.
    #[track_caller]
    pub fn kill(mut self) {
        assert_eq!(self.process.try_wait().unwrap(), None);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
