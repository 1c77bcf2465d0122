//! A helper process that cleans up after the server, even after `kill -9`.
//!
//! The server tells it each sandboxed process group on a pipe. When the pipe closes, it kills those
//! that are left, and deletes the folder that holds the builds.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufRead, Write},
    path::{Path, PathBuf},
    process::{ChildStdin, Stdio},
    sync::Arc,
};

use parking_lot::Mutex;

use super::{
    policy::{CLEAN_UP, helper_command},
    usage::{GroupSignal, signal_group},
};

pub struct Cleaner {
    /// Only this user can read it.
    pub folder: PathBuf,
    pipe: Mutex<ChildStdin>,
    /// systemd does not delete old files from a temporary folder that is locked.
    _lock: Option<File>,
}

/// Dropping it takes a process group off the list.
pub struct Registration(Arc<Cleaner>, u32);

impl Cleaner {
    /// The one cleaner of this process, which is started on first use.
    pub fn get() -> io::Result<Arc<Self>> {
        static CLEANER: Mutex<Option<Arc<Cleaner>>> = Mutex::new(None);
        let mut cleaner = CLEANER.lock();
        match &*cleaner {
            Some(running) => Ok(running.clone()),
            None => Ok(cleaner.insert(Arc::new(Self::start()?)).clone()),
        }
    }

    fn start() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("snakefest-").tempdir()?;
        let mut command = helper_command(CLEAN_UP)?;
        command
            .arg(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // In a group of its own it misses the terminal's Ctrl-C.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let pipe = command.spawn()?.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let lock = File::open(folder.path()).ok().filter(|folder| folder.try_lock().is_ok());
        Ok(Self { folder: folder.keep(), pipe: Mutex::new(pipe), _lock: lock })
    }

    pub fn register(self: Arc<Self>, group: u32) -> Registration {
        self.send('+', group);
        Registration(self, group)
    }

    fn send(&self, change: char, group: u32) {
        _ = self.pipe.lock().write_all(format!("{change}{group}\n").as_bytes());
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.0.send('-', self.1);
    }
}

/// The helper's side.
pub(super) fn run(folder: &Path) -> anyhow::Result<()> {
    let is_ours =
        folder.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"snakefest-"));
    anyhow::ensure!(is_ours, "{} is not a folder of builds", folder.display());
    // A service manager signals every process at once. This one must stay until the server has gone.
    signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::default())?;
    let mut groups = HashSet::new();
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        match line.split_at_checked(1).map(|(change, group)| (change, group.parse::<u32>())) {
            Some(("+", Ok(group))) => groups.insert(group),
            Some((_, Ok(group))) => groups.remove(&group),
            _ => false,
        };
    }
    groups.into_iter().for_each(|group| signal_group(group, GroupSignal::Kill));
    Ok(fs::remove_dir_all(folder)?)
}
