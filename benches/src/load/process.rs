//! The processes that are measured. Each is this same program, with an environment variable that
//! selects its role.

use std::{
    io::{BufRead, BufReader, Write},
    net::SocketAddr,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tempfile::TempDir;

use super::Load;

pub const ROLE_VARIABLE: &str = "SNAKE_LOAD_ROLE";
const MAX_LOG_LINES: usize = 1_000_000;

pub struct Executable(PathBuf);

/// A child process, which is killed when this is dropped.
pub struct Process {
    child: Child,
    pub address: SocketAddr,
    /// The web arena's `http://` address.
    pub web: Option<String>,
    log: Option<JoinHandle<Vec<String>>>,
    _folder: TempDir,
}

pub struct Usage {
    pub cpu: Duration,
    /// Resident bytes.
    pub memory: u64,
    pub descriptors: usize,
}

impl Executable {
    /// `program` is the `snake-load` binary.
    pub fn at(program: &Path) -> Self {
        Self(program.into())
    }

    pub(super) fn server(&self, load: &Load, countdown: Duration) -> Result<Process> {
        let folder = TempDir::new()?;
        let room = load.players + load.spectators + 4 * load.pests + 100;
        let limits = format!("--max-connections {room} --max-games {room}");
        let Some(busy) = load.ladder_busy else {
            let rules = match load.seats {
                _ if load.long => {
                    "--width 256 --height 256 --start-length 100 --growth 100 --apples 1000"
                }
                ..=8 => "--start-length 7 --growth 0",
                _ => "--start-length 7 --growth 0 --width 80 --height 80",
            };
            let seats = load.seats;
            let tick_ms = load.period().as_millis();
            let flags = format!(
                "serve --players {seats} --tick-ms {tick_ms} --countdown {} --wait 3600 --house none \
                 --seed 1 --max-ticks 1000000 {rules} {limits}",
                countdown.as_secs_f64()
            );
            return self.start("server", &flags, None, folder);
        };
        std::fs::write(folder.path().join("ladder.toml"), ladder_file(busy))?;
        self.start("server", &format!("ladder ladder.toml {limits}"), None, folder)
    }

    pub(super) fn server_with(&self, flags: &str) -> Result<Process> {
        self.start("server", flags, None, TempDir::new()?)
    }

    /// `recording` is the JSON of the frames that the baseline is to send.
    pub(super) fn bare(&self, recording: String) -> Result<Process> {
        self.start("bare", "", Some(recording), TempDir::new()?)
    }

    fn start(
        &self,
        role: &str,
        flags: &str,
        input: Option<String>,
        folder: TempDir,
    ) -> Result<Process> {
        let mut command = Command::new(&self.0);
        command.args(flags.split_whitespace()).args(["--port", "0"]).current_dir(&folder);
        command.env(ROLE_VARIABLE, role).env("RUST_LOG", "warn,deadlines=trace");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        if let (Some(input), Some(stdin)) = (input, &mut child.stdin) {
            writeln!(stdin, "{input}")?;
        }
        let stderr = child.stderr.take().context("no standard error")?;
        let mut lines = BufReader::new(stderr).lines().map_while(Result::ok);
        let banner: Vec<_> = lines.by_ref().take_while(|line| !line.contains("Ctrl-C")).collect();
        let after = |label| banner.iter().find_map(|line| Some(line.split_once(label)?.1.trim()));
        let address = after("listening on ").with_context(|| banner.join("\n"))?.parse()?;
        let log = Some(thread::spawn(move || lines.take(MAX_LOG_LINES).collect()));
        Ok(Process { child, address, web: after("Arena:").map(String::from), log, _folder: folder })
    }
}

impl Process {
    /// Writes a line to its standard input.
    pub fn write_line(&mut self, line: &str) -> Result<()> {
        Ok(writeln!(self.child.stdin.as_mut().context("no standard input")?, "{line}")?)
    }

    pub fn usage(&self) -> Result<Usage> {
        let mut system = System::new();
        let pid = Pid::from_u32(self.child.id());
        let wanted = ProcessRefreshKind::nothing().with_cpu().with_memory().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
        let process = system.process(pid).context("the server has exited")?;
        Ok(Usage {
            cpu: Duration::from_millis(process.accumulated_cpu_time()),
            memory: process.memory(),
            descriptors: process.open_files().unwrap_or(0),
        })
    }

    /// Kills it, and returns its log.
    pub fn stop(mut self) -> Vec<String> {
        _ = self.child.kill();
        self.log.take().and_then(|log| log.join().ok()).unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The file for a ladder with enough bots to keep every core busy, or with none. Its practice pits
/// use its rules.
fn ladder_file(busy: bool) -> String {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let entrants = (0..if busy { 4 * cores } else { 0 })
        .map(|number| format!("[[entrant]]\nname = \"bot {number}\"\nbot = \"pathfinder\"\n"));
    format!(
        "name = \"Load\"\nseats = 4\ngames_per_hour = 0\n[rules]\nstart_length = 7\ngrowth = 0\n\
         [[entrant]]\nname = \"away\"\n{}",
        entrants.collect::<String>()
    )
}
