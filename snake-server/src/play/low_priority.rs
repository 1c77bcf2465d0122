//! A runtime of low priority for a ladder's and the editor's games, so that they give way to games with people.

use std::{io, time::Duration};

use tokio::runtime::{Builder, Handle, Runtime};

use crate::priority::Priority;

/// How long a bot's thinking may hold up the exit.
const CLOSE_WITHIN: Duration = Duration::from_secs(2);

/// On Linux the processes that it starts inherit its priority.
pub struct LowPriorityRuntime {
    pub handle: Handle,
    runtime: Option<Runtime>,
}

impl LowPriorityRuntime {
    pub fn new(thread_name: &str) -> io::Result<Self> {
        let mut builder = Builder::new_multi_thread();
        builder
            .enable_all()
            .thread_name(thread_name)
            .on_thread_start(|| Priority::Background.apply());
        let runtime = builder.build()?;
        Ok(Self { handle: runtime.handle().clone(), runtime: Some(runtime) })
    }

    /// Returns once every task is dropped, and with it every child process.
    pub async fn close(mut self) {
        if let Some(runtime) = self.runtime.take() {
            _ = tokio::task::spawn_blocking(|| runtime.shutdown_timeout(CLOSE_WITHIN)).await;
        }
    }
}

impl Drop for LowPriorityRuntime {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn niceness_of_a_child() -> i32 {
        let output = std::process::Command::new("nice").output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
    }

    #[tokio::test]
    async fn what_runs_in_the_background_is_nice_and_its_caller_is_unchanged() {
        let before = niceness_of_a_child();
        let background = LowPriorityRuntime::new("test").unwrap();
        let blocking = async { tokio::task::spawn_blocking(niceness_of_a_child).await.unwrap() };
        assert!(background.handle.spawn(blocking).await.unwrap() >= 9);
        assert_eq!(niceness_of_a_child(), before);
        background.close().await;
    }
}
