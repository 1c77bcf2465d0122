//! The host's choice of sandbox, and the commands that it makes.

use std::{
    env, fmt, io,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    str::FromStr,
    thread::sleep,
    time::{Duration, Instant},
};

use super::{
    Phase, Policy,
    policy::{CONFINE, helper_command},
};
use crate::bots::command_line;

const PROBE_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SandboxMode {
    /// Landlock, seccomp and resource limits. Where they are missing, nothing is run.
    #[default]
    BuiltIn,
    None,
    /// The host's own command, which is put before the bot's. `{dir}` is the bot's folder.
    Wrapper(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sandbox {
    pub mode: SandboxMode,
    pub memory_mb: u32,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self { mode: SandboxMode::default(), memory_mb: 512 }
    }
}

impl Sandbox {
    /// Tries the sandbox out. The error says why it cannot be used on this computer.
    pub fn check(&self) -> Result<(), String> {
        let words = match &self.mode {
            SandboxMode::None => return Ok(()),
            SandboxMode::BuiltIn => Vec::new(),
            SandboxMode::Wrapper(wrapper) => {
                command_line::find_program(&wrapper[0])?;
                // Other systems have no program that does nothing.
                if !cfg!(unix) {
                    return Ok(());
                }
                vec!["true".into()]
            }
        };
        self.probe(&words).map_err(|error| error.to_string())
    }

    fn probe(&self, words: &[String]) -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let mut command =
            self.command(words, &self.policy(Phase::Play, folder.path(), Vec::new()))?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let (mut child, began) = (command.spawn()?, Instant::now());
        while child.try_wait()?.is_none() {
            if began.elapsed() > PROBE_TIME {
                child.kill()?;
                child.wait()?;
                return Err(io::Error::other(format!(
                    "a trial run took over {} s",
                    PROBE_TIME.as_secs()
                )));
            }
            sleep(Duration::from_millis(1));
        }
        let Output { status, stderr, .. } = child.wait_with_output()?;
        match String::from_utf8_lossy(&stderr).trim() {
            _ if status.success() => Ok(()),
            "" => Err(io::Error::other(format!("a trial run ended with {status}"))),
            said => Err(io::Error::other(said)),
        }
    }

    pub fn policy(&self, phase: Phase, folder: &Path, readable: Vec<PathBuf>) -> Policy {
        Policy { phase, folder: folder.into(), readable, memory_mb: self.memory_mb }
    }

    /// The command that runs `words` under `policy`.
    pub fn command(&self, words: &[String], policy: &Policy) -> io::Result<Command> {
        let folder = &policy.folder;
        let mut command = match &self.mode {
            SandboxMode::BuiltIn => {
                let mut helper = helper_command(CONFINE)?;
                helper.arg(serde_json::to_string(policy)?).args(words).current_dir(folder);
                helper.env_clear().env("PATH", "/usr/local/bin:/usr/bin:/bin");
                helper.env("HOME", folder).env("TMPDIR", folder).env("LANG", "C.UTF-8");
                // Each of numpy's threads would reserve memory, and gain the bot no time.
                helper.env("OMP_NUM_THREADS", "1").env("OPENBLAS_NUM_THREADS", "1");
                return Ok(helper);
            }
            SandboxMode::None => command_line::command(words, folder)?,
            SandboxMode::Wrapper(wrapper) => {
                let fill = |word: &String| word.replace("{dir}", &folder.to_string_lossy());
                let words: Vec<_> = wrapper.iter().map(fill).chain(words.iter().cloned()).collect();
                command_line::command(&words, folder)?
            }
        };
        for (name, _) in env::vars_os().filter(|it| it.0.as_encoded_bytes().starts_with(b"NATS_")) {
            command.env_remove(name);
        }
        Ok(command)
    }
}

impl FromStr for SandboxMode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "auto" => Ok(Self::BuiltIn),
            "none" => Ok(Self::None),
            lower if lower.starts_with("cmd:") => {
                let mut words = command_line::split(&text.trim()["cmd:".len()..])?;
                // It is started in each bot's folder, where a relative path would mean the bot's file.
                if let Ok(program) = command_line::find_program(&words[0]) {
                    words[0] = program.to_string_lossy().into();
                }
                Ok(Self::Wrapper(words))
            }
            _ => Err(format!("unknown sandbox {text:?}: use auto, none, or cmd: and a wrapper")),
        }
    }
}

/// What protection is in force, in a sentence.
impl fmt::Display for Sandbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.mode {
            SandboxMode::BuiltIn => write!(
                f,
                "built in (Landlock and seccomp). A bot reads only its own files and its language's, \
                 writes nothing, has no network and no other process, and gets {} MB",
                self.memory_mb
            ),
            SandboxMode::None => f.write_str("none. Bots run with your rights"),
            SandboxMode::Wrapper(words) => {
                write!(f, "the wrapper {}, which alone decides what a bot may do", words[0])
            }
        }
    }
}
