//! Command lines that the host writes. No shell is involved.

use std::{
    env,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    process::Command,
};

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};

/// The endings of the programs that Windows can start, in the order in which its shell tries them.
/// `npm` is `npm.cmd`, beside a script called `npm` that only Unix can run.
const WINDOWS_ENDINGS: &[&str] = &[".com", ".exe", ".bat", ".cmd"];
/// Keeps a Ctrl-C in the host's console from reaching a child. The server then stops it in order.
#[cfg(windows)]
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
/// As much of a script's first line as Linux reads.
const MAX_FIRST_LINE: u64 = 256;

/// Splits `line` into words, as a shell would. There is at least one.
pub fn split(line: &str) -> Result<Vec<String>, String> {
    if let Some(control) = line.chars().find(|it| it.is_control() && !it.is_whitespace()) {
        return Err(format!(
            "this command has the control character {control:?} in it: write a path with /"
        ));
    }
    // On Windows a backslash separates folders, and escapes nothing.
    let text = if cfg!(windows) { line.replace('\\', "/") } else { line.into() };
    match shlex::split(&text) {
        None => Err(format!("{:?} has a quote that is not closed", format!("cmd:{line}"))),
        Some(words) if words.is_empty() => {
            Err("cmd: needs a command after it, such as cmd:python3 bot.py".into())
        }
        Some(words) => Ok(words),
    }
}

/// The command that runs `words` in `folder`.
pub fn command(words: &[String], folder: &Path) -> io::Result<Command> {
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    // Platforms disagree on whether a relative program is found before or after changing folder.
    let mut path =
        if is_path(program) { std::path::absolute(folder.join(program))? } else { program.into() };
    if cfg!(windows) {
        // The standard library adds only `.exe`.
        path = locate(&path).unwrap_or(path);
    } else if is_path(program) && first_line(&path).is_some_and(|line| is_broken_by_crlf(&line)) {
        return Err(io::Error::other(crlf_message(program)));
    }
    let mut command = Command::new(path);
    command.args(arguments).current_dir(folder);
    Ok(command)
}

/// The absolute path of a program that is named by its path, or is on the `PATH`.
pub fn find_program(name: &str) -> Result<PathBuf, String> {
    locate(Path::new(name)).ok_or_else(|| format!("there is no program {name:?}"))
}

fn locate(program: &Path) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = match env::var_os("PATH") {
        Some(path) if !is_path(program) => env::split_paths(&path).collect(),
        _ => vec![".".into()],
    };
    search(program, &folders, if cfg!(windows) { WINDOWS_ENDINGS } else { &[""] })
}

/// Tries each of `endings` in each folder, unless `program` has one of them already.
fn search(program: &Path, folders: &[PathBuf], endings: &[&str]) -> Option<PathBuf> {
    let lower_case = program.to_string_lossy().to_lowercase();
    let endings = if endings.iter().any(|it| lower_case.ends_with(it)) { &[""] } else { endings };
    let candidates = folders.iter().flat_map(|folder| {
        endings.iter().map(move |ending| {
            let mut path = folder.join(program).into_os_string();
            path.push(ending);
            PathBuf::from(path)
        })
    });
    candidates.filter(|path| path.is_file()).find_map(|path| std::path::absolute(path).ok())
}

fn is_path(program: impl AsRef<Path>) -> bool {
    program.as_ref().components().count() > 1
}

/// Why the system says that `program` is not found, when it is a script that exists.
pub fn explain_script(program: &str, folder: &Path) -> Option<String> {
    let path = if is_path(program) { folder.join(program) } else { locate(program.as_ref())? };
    let line = first_line(&path)?;
    if is_broken_by_crlf(&line) {
        return Some(crlf_message(program));
    }
    let interpreter = line.split_whitespace().next()?;
    Some(format!("the first line of {program} names {interpreter:?}, which is not there"))
}

/// What follows a script's `#!`.
fn first_line(path: &Path) -> Option<String> {
    let mut start = Vec::new();
    let file = path.is_file().then(|| File::open(path).ok())??;
    file.take(MAX_FIRST_LINE).read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(&start).strip_prefix("#!")?.split('\n').next()?.into())
}

/// Whether the carriage return becomes part of the interpreter's name.
fn is_broken_by_crlf(line: &str) -> bool {
    let words: Vec<_> = line.split([' ', '\t']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [interpreter] => interpreter.ends_with('\r'),
        [env, interpreter] => env.ends_with("/env") && interpreter.ends_with('\r'),
        _ => false,
    }
}

fn crlf_message(program: &str) -> String {
    format!("{program} has Windows line ends (CRLF): save it with LF")
}

/// A process and its descendants. Dropping it kills them all, so that nothing, not even the runtime
/// shutting down, leaves a grandchild running.
pub struct ProcessGroup(pub Box<dyn ChildWrapper>);

impl ProcessGroup {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(tokio::process::Command::from(command));
        command.wrap(KillOnDrop);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        // With `KillOnDrop`, Windows also ends the job if the server itself is killed.
        #[cfg(windows)]
        command
            .wrap(process_wrap::tokio::CreationFlags(CREATE_NEW_PROCESS_GROUP))
            .wrap(process_wrap::tokio::JobObject);
        command.spawn().map(Self)
    }

    pub fn pid(&self) -> u32 {
        self.0.id().unwrap_or_default()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        _ = self.0.start_kill();
    }
}

/// Whether a process could not start because the host is out of files, memory or processes.
pub fn is_shortage(error: &io::Error) -> bool {
    // ENFILE and EMFILE on Linux and macOS, and ERROR_TOO_MANY_OPEN_FILES on Windows.
    let too_many_files: &[i32] = if cfg!(windows) { &[4] } else { &[23, 24] };
    matches!(error.kind(), io::ErrorKind::OutOfMemory | io::ErrorKind::WouldBlock)
        || error.raw_os_error().is_some_and(|code| too_many_files.contains(&code))
}

#[cfg(test)]
mod tests;
