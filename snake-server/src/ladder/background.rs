//! Threads that give way to live pits.

use std::{io, time::Duration};

use tokio::{
    runtime::{Builder, Runtime},
    task::JoinHandle,
};

use crate::priority::Priority;

/// How long a bot's thinking may hold up the exit.
const CLOSE_WITHIN: Duration = Duration::from_secs(2);

/// A runtime of low priority. On Linux the processes that it starts inherit that priority.
pub struct Background(Option<Runtime>);

impl Background {
    pub fn new() -> io::Result<Self> {
        let mut builder = Builder::new_multi_thread();
        builder.enable_all().thread_name("ladder").on_thread_start(|| Priority::Ladder.assume());
        builder.build().map(|runtime| Self(Some(runtime)))
    }

    pub fn spawn<T: Send + 'static>(
        &self,
        task: impl Future<Output = T> + Send + 'static,
    ) -> JoinHandle<T> {
        self.within(|| tokio::spawn(task))
    }

    /// Has whatever `start` spawns run here.
    pub fn within<T>(&self, start: impl FnOnce() -> T) -> T {
        let _entered = self.0.as_ref().map(Runtime::enter);
        start()
    }

    /// Returns once every task is dropped, and with it every child process.
    pub async fn close(mut self) {
        if let Some(runtime) = self.0.take() {
            _ = tokio::task::spawn_blocking(|| runtime.shutdown_timeout(CLOSE_WITHIN)).await;
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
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
        let (before, background) = (niceness_of_a_child(), Background::new().unwrap());
        let blocking = async { tokio::task::spawn_blocking(niceness_of_a_child).await.unwrap() };
        assert!(background.spawn(blocking).await.unwrap() >= 9);
        assert_eq!(niceness_of_a_child(), before);
        background.close().await;
    }
}
