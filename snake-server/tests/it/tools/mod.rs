//! `match`, `check` and `replay`, run as a bot author runs them.

mod check;
mod editor_starters;
mod java;
mod matches;
mod new;
mod programs;
mod replay;
mod starters;

use std::path::Path;

use serde_json::Value;

use crate::program::{Folder, RunOutput, command_line, in_repository, mock_path};

/// No machine is slow enough to miss this.
const LONG_TICK: &str = "--tick-ms 20000";

impl Folder {
    /// The results of a match that must succeed.
    fn results(&self, flags: &str) -> Value {
        self.json(&format!("match --json {flags}"))
    }
}

/// `NAME=BOT` for a command that has `path` in it, quoted for [`Folder::run`].
fn program(name: &str, before: &str, path: &Path, after: &str) -> String {
    format!("'{name}={}'", command_line(before, path, after))
}

/// The mock bot with these flags, under the name "mock". It plays as `pathfinder` does.
fn mock(faults: &str) -> String {
    program("mock", "", &mock_path(), faults)
}

fn standing<'a>(results: &'a Value, name: &str) -> &'a Value {
    results["standings"].as_array().unwrap().iter().find(|bot| bot["name"] == name).unwrap()
}

/// The results without the part that depends on the machine's speed.
fn without_timing(mut results: Value) -> Value {
    results.as_object_mut().unwrap().remove("timing").unwrap();
    results
}
