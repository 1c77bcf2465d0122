//! The tasks that stop together when the arena closes.

use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// Clones share one group.
#[derive(Clone, Default)]
pub(super) struct TaskGroup {
    pub stopping: CancellationToken,
    pub tracker: TaskTracker,
}

impl TaskGroup {
    /// Runs a task until it ends or the group stops.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn(self.stopping.child_token().run_until_cancelled_owned(task));
    }
}
