//! The real `snake-server`, run in a folder of its own.

mod http;
mod running;

use std::{
    env::consts::EXE_SUFFIX,
    fs, io,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

#[cfg(unix)]
pub use self::running::{is_under_nohup, send_signal};
pub use self::{
    http::{Reply, request},
    running::{Running, TIMEOUT, eventually},
};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_snake-server");

/// Where `snake-server` is run, and keeps its database. It starts empty.
pub struct Folder(TempDir);

/// A run that has ended.
pub struct RunOutput {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, file: &str) -> PathBuf {
        self.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.join(file)).unwrap()
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.join(file), text).unwrap();
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(line).unwrap()).current_dir(self.path());
        command
    }

    pub fn start(&self, line: &str) -> Running {
        Running::start(&mut self.command(line))
    }

    pub fn run(&self, line: &str) -> RunOutput {
        self.command(line).output().unwrap().into()
    }

    /// A run whose standard error is a pipe that nobody reads any more.
    pub fn run_with_closed_stderr(&self, line: &str) -> RunOutput {
        let (_, unread) = io::pipe().unwrap();
        self.command(line).stderr(unread).output().unwrap().into()
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        let output = self.run(line);
        output.assert_output(0, &[]);
        output.out
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(line)).unwrap()
    }

    /// The standard error of a run that must end with `status`.
    #[track_caller]
    pub fn failure(&self, line: &str, status: i32) -> String {
        let output = self.run(line);
        assert_eq!(output.status, Some(status), "{line}: {}", output.err);
        output.err
    }

    /// Every stored game, oldest first.
    pub fn games(&self) -> Vec<Value> {
        serde_json::from_value(self.json("export games --format json")).unwrap()
    }
}

impl From<Output> for RunOutput {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), out, err }
    }
}

impl RunOutput {
    /// Asserts the status, and that each of `phrases` is on standard output.
    #[track_caller]
    pub fn assert_output(&self, status: i32, phrases: &[&str]) {
        let all = phrases.iter().all(|phrase| self.out.contains(phrase));
        assert!(all && self.status == Some(status), "{:?}\n{}{}", self.status, self.out, self.err);
    }

    /// Asserts the status, that there are no results, and that `phrase` is in the error.
    #[track_caller]
    pub fn assert_error(&self, status: i32, phrase: &str) {
        assert_eq!((self.status, self.out.as_str()), (Some(status), ""), "{}", self.err);
        assert!(self.err.contains(phrase), "{}", self.err);
    }
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn mock_path() -> PathBuf {
    let path = Path::new(PROGRAM).with_file_name(format!("examples/mock_bot{EXE_SUFFIX}"));
    assert!(path.exists(), "build the mock bot first: cargo build --example mock_bot");
    path
}

/// A `BOT` that runs a command with `path` in it.
pub fn command_line(before: &str, path: &Path, after: &str) -> String {
    format!("cmd:{before} \"{}\" {after}", path.to_str().unwrap().replace('\\', "/"))
}

/// The `BOT` for examples/mock_bot.rs with these flags.
pub fn mock(flags: &str) -> String {
    command_line("", &mock_path(), flags)
}
