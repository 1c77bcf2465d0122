//! Notices when a ladder's file, its roster or its tests have been saved.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use tokio::sync::watch;

use crate::{
    contest::{
        FileError, LadderFile, Location,
        qualification::CheckSuite,
        submissions::{AcceptedBots, Course, Submissions},
    },
    game::now,
};

/// A file is read only once it has stayed the same for this long. A half-written file might load
/// without an error, and would start a season and retire everybody.
const DEBOUNCE: Duration = Duration::from_millis(700);

/// When the file, the roster and the tests were last written, and their sizes.
type Stamps = [Option<(SystemTime, u64)>; 3];

pub struct FileWatcher {
    path: PathBuf,
    /// The last file that was accepted.
    file: LadderFile,
    /// That file's qualification, and that of the file which was read last.
    suite: Option<Arc<CheckSuite>>,
    read_suite: Option<Arc<CheckSuite>>,
    reads_tests: bool,
    /// In a course, accepted hand-ins count as part of the file.
    hand_ins: Option<(Arc<Submissions>, watch::Receiver<AcceptedBots>)>,
    /// The stamps of that file. `None` if it has to be read again.
    accepted: Option<Stamps>,
    /// The latest stamps, and when they were first seen.
    seen: Stamps,
    seen_at: Instant,
    /// What is wrong with the file as it is now saved.
    error: Option<String>,
}

impl FileWatcher {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::new(path, LadderFile::load(path)?)
    }

    /// `file` was loaded from `path`.
    pub fn new(path: &Path, file: LadderFile) -> Result<Self, FileError> {
        let mut watcher = Self::without_tests(path, file);
        watcher.reads_tests = true;
        watcher.suite = watcher.read_tests(&watcher.file)?;
        Ok(watcher)
    }

    /// For a worker, which tests nobody and so need not have the secret positions.
    pub fn without_tests(path: &Path, file: LadderFile) -> Self {
        // Stamps taken now could be those of a later edit, so the first check reads the file again.
        let seen = Stamps::default();
        Self {
            path: path.into(),
            file,
            suite: None,
            read_suite: None,
            reads_tests: false,
            hand_ins: None,
            accepted: None,
            seen,
            seen_at: now(),
            error: None,
        }
    }

    /// `None` unless the file has `[submissions]`.
    pub fn course(&self) -> Option<Course> {
        let LadderFile { submissions, entrants, rules, tick_ms, .. } = self.file.clone();
        Some(Course { config: submissions?, entrants, rules, tick_ms, suite: self.suite.clone()? })
    }

    /// Makes each entrant's last accepted hand-in its bot, now and whenever another is accepted.
    pub fn follow_hand_ins(&mut self, submissions: Arc<Submissions>) {
        let mut accepted = submissions.accepted();
        accepted.borrow_and_update().apply(&mut self.file.entrants);
        self.hand_ins = Some((submissions, accepted));
    }

    /// The file in force with the newest hand-ins, if one has been accepted since the last call.
    pub(super) fn with_new_hand_ins(&mut self) -> Option<LadderFile> {
        let (_, accepted) =
            self.hand_ins.as_mut().filter(|it| it.1.has_changed().unwrap_or(false))?;
        let mut file = self.file.clone();
        accepted.borrow_and_update().apply(&mut file.entrants);
        Some(file)
    }

    /// Takes back the result of `with_new_hand_ins`. With `None` it could not be applied, and is due again.
    pub(super) fn accept_hand_ins(&mut self, file: Option<LadderFile>) {
        match (file, &mut self.hand_ins) {
            (Some(file), _) => self.file = file,
            (None, Some((_, accepted))) => accepted.mark_changed(),
            (None, None) => {}
        }
    }

    /// The file that is in force.
    pub fn file(&self) -> &LadderFile {
        &self.file
    }

    /// `None` if the ladder has no qualification.
    pub(super) fn suite(&self) -> Option<&Arc<CheckSuite>> {
        self.suite.as_ref().filter(|_| self.file.tests.is_some())
    }

    pub(super) fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Whether to [`read`](Self::read) now. Call it a few times a second.
    pub(super) fn has_changed(&mut self) -> bool {
        let stamps = self.stamps();
        if stamps != self.seen {
            self.seen = stamps;
            self.seen_at = now();
        }
        self.accepted != Some(stamps) && now() - self.seen_at >= DEBOUNCE
    }

    /// The file as it is saved. It counts as changed until one is [accepted](Self::accept).
    pub(super) fn read(&mut self) -> Result<LadderFile, FileError> {
        self.accepted = None;
        self.seen = self.stamps();
        self.seen_at = now();
        let mut file = LadderFile::load_stored(&self.path, |_| self.file.roster_reading.is_plain)?;
        if file.name != self.file.name {
            return Err(Location::file(&self.path).error(format!(
                "the name is how a ladder's games are found: change it back to {:?}, or stop the server to begin a new ladder",
                self.file.name
            )));
        }
        let fixed =
            |file: &LadderFile| file.submissions.clone().map(|it| (it.sandbox, it.languages));
        if fixed(&file) != fixed(&self.file) {
            let reason = "[submissions] cannot be added or removed, nor its sandbox, memory or languages changed, while the server runs: start it again";
            return Err(Location::file(&self.path).error(reason));
        }
        if let Some((_, accepted)) = &self.hand_ins {
            accepted.borrow().apply(&mut file.entrants);
        }
        self.read_suite = self.read_tests(&file)?;
        Ok(file)
    }

    fn read_tests(&self, file: &LadderFile) -> Result<Option<Arc<CheckSuite>>, FileError> {
        let is_needed = self.reads_tests && (file.tests.is_some() || file.submissions.is_some());
        let read = || CheckSuite::new(file.rules, file.seats, file.tick_ms, file.tests.as_deref());
        Ok(is_needed.then(read).transpose()?.map(Arc::new))
    }

    pub(super) fn accept(&mut self, file: LadderFile) {
        self.file = file;
        self.suite = self.read_suite.take();
        self.accepted = Some(self.seen);
        self.error = None;
        if let (Some((submissions, _)), Some(course)) = (&self.hand_ins, self.course()) {
            submissions.set_course(course);
        }
    }

    /// Records why the file was not accepted. Returns a message for the host, unless it is a repeat.
    pub(super) fn reject(&mut self, error: &str) -> Option<String> {
        let is_new = self.error.replace(error.into()).as_deref() != Some(error);
        is_new.then(|| format!("The edit is not taken, and nothing has changed:\n{error}"))
    }

    fn stamps(&self) -> Stamps {
        [Some(&self.path), self.file.roster.as_ref(), self.file.tests.as_ref()].map(|path| {
            let metadata = fs::metadata(path?).ok()?;
            Some((metadata.modified().ok()?, metadata.len()))
        })
    }
}
