//! Command lines that the host writes. No shell is involved.

use std::{
    env, io,
    path::{Path, PathBuf},
    process::Command,
};

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};

/// Splits `line` into words, as a shell would. There is at least one.
pub fn split(line: &str) -> Result<Vec<String>, String> {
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
    let program =
        if is_path(program) { std::path::absolute(folder.join(program))? } else { program.into() };
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder);
    Ok(command)
}

/// The absolute path of a program that is named by its path, or is on the `PATH`.
pub fn find_program(name: &str) -> Result<PathBuf, String> {
    let folders: Vec<PathBuf> = match env::var_os("PATH") {
        Some(path) if !is_path(name) => env::split_paths(&path).collect(),
        _ => vec![".".into()],
    };
    let names = [name.to_owned(), format!("{name}{}", env::consts::EXE_SUFFIX)];
    let candidates = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    let found =
        candidates.filter(|path| path.is_file()).find_map(|it| std::path::absolute(it).ok());
    found.ok_or_else(|| format!("there is no program {name:?}"))
}

fn is_path(program: &str) -> bool {
    Path::new(program).components().count() > 1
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
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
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
