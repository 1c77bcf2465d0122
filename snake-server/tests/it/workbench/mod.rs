//! `match`, `check` and `replay`, run as a bot author runs them.

mod check;
mod matches;
mod programs;
mod replay;
mod starters;

use std::{
    env::consts::EXE_SUFFIX,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_snake-server");
/// No machine is slow enough to miss this.
const AMPLE: &str = "--tick-ms 20000";

/// An empty folder to run commands in.
pub struct Desk(TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(line).unwrap()).current_dir(&self.0);
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// The results of a match that must succeed.
    fn results(&self, flags: &str) -> Value {
        let ran = self.run(&format!("match --json {flags}"));
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        serde_json::from_str(&ran.out).unwrap()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), out, err }
    }
}

impl Ran {
    /// Asserts the status, and that each of `phrases` is on standard output.
    #[track_caller]
    pub fn says(&self, status: i32, phrases: &[&str]) {
        let all = phrases.iter().all(|phrase| self.out.contains(phrase));
        assert!(all && self.status == Some(status), "{:?}\n{}{}", self.status, self.out, self.err);
    }

    /// Asserts the status, that there are no results, and that `phrase` is in the error.
    #[track_caller]
    pub fn refuses(&self, status: i32, phrase: &str) {
        assert_eq!((self.status, self.out.as_str()), (Some(status), ""), "{}", self.err);
        assert!(self.err.contains(phrase), "{}", self.err);
    }
}

/// `NAME=BOT` for a command that has `path` in it, quoted for [`Desk::run`].
fn program(name: &str, before: &str, path: &Path, after: &str) -> String {
    format!("'{name}=cmd:{before} \"{}\" {after}'", path.to_str().unwrap().replace('\\', "/"))
}

pub fn mock_path() -> PathBuf {
    let path = Path::new(PROGRAM).with_file_name(format!("examples/mock_bot{EXE_SUFFIX}"));
    assert!(path.exists(), "build the mock bot first: cargo build --example mock_bot");
    path
}

/// The mock bot with these flags, under the name "mock". It plays as `pathfinder` does.
fn mock(faults: &str) -> String {
    program("mock", "", &mock_path(), faults)
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn standing<'a>(results: &'a Value, name: &str) -> &'a Value {
    results["standings"].as_array().unwrap().iter().find(|bot| bot["name"] == name).unwrap()
}

/// All that does not depend on the machine's speed.
fn timeless(mut results: Value) -> Value {
    results.as_object_mut().unwrap().remove("timing").unwrap();
    results
}
