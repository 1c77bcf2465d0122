//! Runs one build command within its limits, and collects what it prints.

use std::{
    fs,
    future::pending,
    io,
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use snake_shared::names::printable;
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    time::sleep,
};

use crate::bots::{
    command_line::ProcessGroup,
    sandbox::{MAX_BUILD_BYTES, Policy, Watchdog},
};

pub const BUILD_TIME: Duration = Duration::from_secs(120);
/// How much of each of a compiler's streams is kept. The first errors are the useful ones.
const MAX_OUTPUT_BYTES: u64 = 16 << 10;
const SIZE_CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// What an empty file or folder counts as, so that their number is bounded too.
const MIN_FILE_BYTES: u64 = 4096;
/// How the C library describes SIGXFSZ and EFBIG.
const FILE_TOO_LARGE: [&str; 2] = ["File size limit exceeded", "File too large"];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BuildError {
    /// The author must change something. `output` is what the compiler printed, and is safe to show.
    #[error("{reason}{}{output}", if output.is_empty() { "" } else { ":\n" })]
    Rejected { reason: String, output: String, language: Option<String> },
    /// The host must: it lacks a compiler or a sandbox.
    #[error("{0}")]
    Host(String),
    /// The host is short of something, such as disk space. Try again later.
    #[error("the host cannot build just now: {0}")]
    Temporary(String),
}

impl BuildError {
    pub(super) fn rejected(reason: String) -> Self {
        Self::Rejected { reason, output: String::new(), language: None }
    }
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Self::Temporary(error.to_string())
    }
}

/// `policy` is given if the built-in sandbox confines the command.
pub(super) async fn run(
    mut command: Command,
    language: &str,
    folder: &Path,
    policy: Option<&Policy>,
) -> Result<(), BuildError> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = ProcessGroup::spawn(command)?;
    let watchdog = policy.map(|it| Watchdog::new(group.pid(), it, Duration::MAX)).transpose()?;
    let stdout = tokio::spawn(first_lines(group.0.stdout().take()));
    let stderr = tokio::spawn(first_lines(group.0.stderr().take()));
    let over_a_limit = async {
        match &watchdog {
            Some(watchdog) => watchdog.watch().await,
            None => pending().await,
        }
    };
    let too_large = async {
        while size_of(folder) <= MAX_BUILD_BYTES {
            sleep(SIZE_CHECK_INTERVAL).await;
        }
    };
    let size_limit = format!("went over its limit of {} MiB of files", MAX_BUILD_BYTES >> 20);
    let ended = tokio::select! {
        biased;
        limit = over_a_limit => Err(limit),
        status = group.0.inner_mut().wait() => Ok(status?),
        () = too_large => Err(size_limit.clone()),
        () = sleep(BUILD_TIME) => Err(format!("went over its limit of {} s", BUILD_TIME.as_secs())),
    };
    drop(group);
    // A process that escaped from a wrapper's group could hold the pipes open for ever.
    let printed = tokio::time::timeout(Duration::from_secs(2), async {
        stdout.await.unwrap_or_default() + &stderr.await.unwrap_or_default()
    });
    let output = printed.await.unwrap_or_default().replace(&*folder.to_string_lossy(), ".");
    let output = output.trim_end().to_owned();
    // Compilers indent the source that they quote, which could say anything.
    let messages: String = output.lines().filter(|line| !line.starts_with(' ')).collect();
    let limit = match ended {
        _ if size_of(folder) >= MAX_BUILD_BYTES => Some(size_limit),
        Ok(status) if status.success() => return Ok(()),
        // A compiler deletes the file that the kernel would not let it finish.
        Ok(_) if FILE_TOO_LARGE.iter().any(|sign| messages.contains(sign)) => Some(size_limit),
        Ok(status) if policy.is_some() && Policy::is_helper_failure(status) => {
            return Err(BuildError::Host(format!("the sandbox cannot run the build: {output}")));
        }
        Ok(_) => watchdog.and_then(|watchdog| watchdog.limit_shown_by(&messages)),
        Err(limit) => Some(limit),
    };
    let reason = limit.map_or("it does not compile".into(), |limit| format!("its build {limit}"));
    Err(BuildError::Rejected { reason, output, language: Some(language.into()) })
}

/// Reads to the end, so that the compiler never waits on a full pipe.
async fn first_lines(stream: Option<impl AsyncRead + Unpin>) -> String {
    let Some(mut stream) = stream else { return String::new() };
    let mut bytes = Vec::new();
    _ = (&mut stream).take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).await;
    let rest = tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.unwrap_or(0);
    let text =
        String::from_utf8_lossy(&bytes) + if rest > 0 { "\n[the rest is left out]" } else { "" };
    text.lines().map(|line| printable(line) + "\n").collect()
}

fn size_of(folder: &Path) -> u64 {
    let mut total = 0;
    for_each_entry(folder, |_, metadata| total += metadata.len().max(MIN_FILE_BYTES));
    total
}

/// Visits everything under `folder`, without following links.
pub fn for_each_entry(folder: &Path, mut visit: impl FnMut(&Path, &fs::Metadata)) {
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            visit(&entry.path(), &metadata);
            if metadata.is_dir() {
                folders.push(entry.path());
            }
        }
    }
}
