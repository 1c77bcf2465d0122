//! What one sandboxed process may do, as the server passes it to the helper.

use std::{env, io, path::PathBuf, process::Command};

use serde::{Deserialize, Serialize};

/// The most threads of a bot, or of all the processes of a build.
pub const MAX_THREADS: usize = 64;
/// The most that a bot's folder may hold during and after its build.
pub const MAX_BUILD_BYTES: u64 = 128 << 20;
/// The exit status of a helper that could not confine itself or start the program.
pub(super) const HELPER_FAILED: u8 = 126;

/// The first arguments that make this program one of its own helpers.
pub(super) const CONFINE: &str = "--sandbox-confine";
pub(super) const CLEAN_UP: &str = "--sandbox-clean-up";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// It may write in its folder, and start other processes.
    Build,
    Play,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Policy {
    pub phase: Phase,
    pub folder: PathBuf,
    /// The language's files and folders, which it may read and run.
    pub readable: Vec<PathBuf>,
    pub memory_mb: u32,
}

impl Policy {
    /// Whether a process ended because the sandbox could not be set up, which is the host's error.
    pub fn is_helper_failure(status: std::process::ExitStatus) -> bool {
        status.code() == Some(HELPER_FAILED.into())
    }
}

/// This program again, as the helper called `role`.
pub(super) fn helper_command(role: &str) -> io::Result<Command> {
    // This path still works after an upgrade has replaced the file.
    let program =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
    let mut command = Command::new(program);
    command.arg(role);
    Ok(command)
}
