//! Accepts the editor's runs, and keeps each until its page has seen the result.

use std::{
    collections::{HashMap, VecDeque},
    io,
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use snake_shared::{Rules, Seed};
use tokio::{
    runtime::Handle,
    sync::{Notify, OnceCell, watch},
    time::timeout,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    Code, EditorLanguage, FairQueue, QueueFull, RandomKey, RunView, Task, Visitor,
    job::{Job, update},
    run::Status,
    temporary_replays::TemporaryReplays,
};
use crate::{
    bots::{Builder, SandboxMode},
    play::LowPriorityRuntime,
};

/// More than there are cores, so that a few slow games do not hold up the quick ones.
const SLOTS_PER_CORE: usize = 2;
/// Each slot's bot may take the sandbox's whole limit of memory.
const MAX_SLOTS: usize = 8;
/// A run whose page has not asked about it for this long is cancelled.
const ABANDONED_AFTER: Duration = Duration::from_secs(30);
/// How long a page's request waits for a change.
const LONG_POLL: Duration = Duration::from_secs(10);
/// The runs that are kept after they end, for a page that has missed the end.
const MAX_ENDED: usize = 512;
/// The time to answer where the server's own games have no limit.
const DEFAULT_TICK_MS: u32 = 500;

#[derive(Clone, Debug)]
pub struct EditorSettings {
    pub rules: Rules,
    /// The time to answer, or 0 if the server's games have no limit.
    pub tick_ms: u32,
    /// Files that no visitor's code may be able to read.
    pub secrets: Vec<PathBuf>,
}

/// The languages that code can be run in, each with its version. The error is why there are none.
type Languages = Result<Vec<(EditorLanguage, String)>, String>;

pub struct Editor {
    settings: EditorSettings,
    replays: Arc<TemporaryReplays>,
    languages: OnceCell<Languages>,
    queue: FairQueue,
    runs: Arc<Mutex<Runs>>,
    /// On Linux, the bots that it starts inherit its low priority.
    runtime: LowPriorityRuntime,
    tasks: TaskTracker,
    closing: CancellationToken,
}

#[derive(Default)]
struct Runs {
    by_id: HashMap<RandomKey, Run>,
    /// Oldest first.
    ended: VecDeque<RandomKey>,
}

#[derive(Clone)]
struct Run {
    view: watch::Sender<RunView>,
    polled: Arc<Notify>,
    cancel: CancellationToken,
}

impl Editor {
    pub fn new(mut settings: EditorSettings) -> io::Result<Self> {
        if settings.tick_ms == 0 {
            settings.tick_ms = DEFAULT_TICK_MS;
        }
        Ok(Self {
            settings,
            replays: Arc::default(),
            languages: OnceCell::new(),
            queue: FairQueue::new(MAX_SLOTS.min(SLOTS_PER_CORE * crate::cores())),
            runs: Arc::default(),
            runtime: LowPriorityRuntime::new("editor")?,
            tasks: TaskTracker::new(),
            closing: CancellationToken::new(),
        })
    }

    pub fn settings(&self) -> &EditorSettings {
        &self.settings
    }

    pub fn replays(&self) -> &TemporaryReplays {
        &self.replays
    }

    /// For other work that visitors ask for, and that must not delay a live tick.
    pub fn low_priority(&self) -> &Handle {
        &self.runtime.handle
    }

    /// The first call looks for the sandbox and the languages.
    pub async fn languages(&self) -> &Languages {
        let find = || async {
            let settings = self.settings.clone();
            let found = self.low_priority().spawn_blocking(move || find_languages(&settings)).await;
            found.unwrap_or_else(|error| Err(error.to_string()))
        };
        self.languages.get_or_init(find).await
    }

    /// The language of `code` must be one of [`languages`](Self::languages).
    pub fn start(
        &self,
        visitor: Visitor,
        code: Code,
        task: Task,
        seed: Seed,
    ) -> Result<RunView, QueueFull> {
        let place = self.queue.join(visitor.clone())?;
        let queued = RunView::queued(seed);
        let run = Run {
            view: watch::Sender::new(queued.clone()),
            polled: Arc::default(),
            cancel: self.closing.child_token(),
        };
        let EditorSettings { rules, tick_ms, .. } = self.settings;
        let replays = self.replays.clone();
        let job = Job { visitor, place, view: run.view.clone(), replays, rules, tick_ms };
        let (id, runs) = (queued.id, self.runs.clone());
        runs.lock().by_id.insert(id, run.clone());
        let running = async move {
            let (status, error) = tokio::select! {
                result = job.run(code, task) => match result {
                    Ok(()) => (Status::Done, None),
                    Err(error) => (Status::Failed, Some(error)),
                },
                () = run.cancel.cancelled() => (Status::Cancelled, None),
                () = run.abandoned() => (Status::Cancelled, None),
            };
            update(&run.view, |view| (view.status, view.ahead, view.error) = (status, None, error));
            runs.lock().note_end(id);
        };
        self.tasks.spawn_on(running, self.low_priority());
        Ok(queued)
    }

    /// The run once its version is above `after`, or as it is after a while. `None` if it is not kept.
    pub async fn watch(&self, id: RandomKey, after: u64) -> Option<RunView> {
        let run = self.runs.lock().by_id.get(&id)?.clone();
        run.polled.notify_one();
        let mut views = run.view.subscribe();
        _ = timeout(LONG_POLL, views.wait_for(|view| view.version > after || view.is_over())).await;
        Some(run.view.borrow().clone())
    }

    pub fn cancel(&self, id: RandomKey) {
        if let Some(run) = self.runs.lock().by_id.get(&id) {
            run.cancel.cancel();
        }
    }

    /// Cancels every run, and returns once their processes have been killed.
    pub async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}

impl Runs {
    fn note_end(&mut self, id: RandomKey) {
        self.ended.push_back(id);
        if self.ended.len() > MAX_ENDED
            && let Some(oldest) = self.ended.pop_front()
        {
            self.by_id.remove(&oldest);
        }
    }
}

impl Run {
    async fn abandoned(&self) {
        while timeout(ABANDONED_AFTER, self.polled.notified()).await.is_ok() {}
    }
}

/// The errors are shown to visitors, so they name none of the host's files.
fn find_languages(settings: &EditorSettings) -> Languages {
    let builder = Builder::current();
    if builder.sandbox().mode == SandboxMode::None {
        return Err("the host has turned the sandbox off, and code is never run without one".into());
    }
    if let Err(reason) = builder.check_sandbox() {
        tracing::warn!("the editor runs nothing, because there is no sandbox: {reason}");
        return Err(
            "this computer has no working sandbox, which needs Linux or a wrapper from the host. \
            `snake-server sandbox` tells the host why"
                .into(),
        );
    }
    if let Some(readable) = settings.secrets.iter().find_map(|secret| builder.exposes(secret)) {
        let readable = readable.display();
        tracing::warn!("the editor runs nothing: bots may read {readable}, so move the database");
        return Err("the host keeps the database in a folder that bots may read".into());
    }
    settings.rules.check(2).map_err(|error| format!("a duel cannot be played here: {error}"))?;
    let version = |language: EditorLanguage| {
        let installed = builder.languages().find(|it| it.name == language.name())?;
        Some((language, installed.tools.as_ref().ok()?.version.clone()))
    };
    let found: Vec<_> = EditorLanguage::ALL.into_iter().filter_map(version).collect();
    if found.is_empty() {
        return Err("the host has none of Python, Node.js and a Java JDK installed".into());
    }
    Ok(found)
}
