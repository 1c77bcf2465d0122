//! The real program in a folder of its own, and `kill -9` at moments that a seed chooses.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Output, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use snake_shared::Seed;
use tempfile::TempDir;

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// The time to let each run live: `SNAKE_KILLS` of them, or else `usual`, none over `longest`.
/// `SNAKE_KILL_SEED` repeats the times of a failing test, which prints its seed.
pub fn lifetimes(usual: u64, longest: Duration) -> impl Iterator<Item = Duration> {
    let number = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let seed = Seed(number("SNAKE_KILL_SEED").unwrap_or_else(rand::random));
    println!("SNAKE_KILL_SEED={seed}");
    (0..number("SNAKE_KILLS").unwrap_or(usual))
        .map(move |kill| longest.mul_f64(seed.derive("kill", kill).0 as f64 / u64::MAX as f64))
}

/// Polls `found` until it gives something.
#[track_caller]
pub fn eventually<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

/// Where `snake-server` is run, and keeps its database.
pub struct Folder(TempDir);

/// A process whose standard error is read line by line. Dropping it kills it.
pub struct Running {
    pub process: Child,
    lines: Receiver<String>,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path().join(name), text).unwrap();
    }

    pub fn start(&self, arguments: &str) -> Running {
        Running::start(&mut self.command(arguments))
    }

    pub fn output(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// The standard output of a run that must succeed.
    pub fn text(&self, arguments: &str) -> String {
        let output = self.output(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(arguments)).unwrap()
    }

    /// The standard error of a run that must end with `status`.
    pub fn failure(&self, arguments: &str, status: i32) -> String {
        let output = self.output(arguments);
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {error}");
        error
    }

    /// Every stored game, oldest first.
    pub fn games(&self) -> Vec<Value> {
        serde_json::from_value(self.json("export games --format json")).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_snake-server"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.path());
        command
    }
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
        self.hear(words, PATIENCE).unwrap_or_else(|| panic!("it never said {words:?}"))
    }

    /// The same, if it comes `within` this long.
    pub fn hear(&self, words: &str, within: Duration) -> Option<String> {
        let deadline = Instant::now() + within;
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            if let Some((_, rest)) = self.lines.recv_timeout(left).ok()?.split_once(words) {
                return Some(rest.into());
            }
        }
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
