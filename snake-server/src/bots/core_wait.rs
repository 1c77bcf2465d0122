//! Measures how long a bot's process is kept waiting for a core. Only Linux tells.
//!
//! `/proc/PID/task/TID/schedstat` gives a thread's time on a core and its time waiting for one.
//! The kernel adds a wait to the second figure only when that wait ends.

use std::{
    collections::HashMap,
    fs,
    time::{Duration, Instant},
};

/// The most threads that are read, over a bot's process and its descendants.
const MAX_THREADS: usize = 256;
/// How soon to look again at a thread whose current wait is not in the kernel's figure yet.
const RECHECK: Duration = Duration::from_millis(3);

#[derive(Clone, Copy, Default)]
struct ThreadTimes {
    running: Duration,
    waiting: Duration,
    /// It is on a core, or waiting for one.
    is_runnable: bool,
}

type Sample = HashMap<u32, ThreadTimes>;

/// One measurement, from its start until now.
pub(super) struct CoreWaitMeter {
    pid: u32,
    began: Instant,
    first: Sample,
    /// When the latest sample was taken, and the processor time used by then.
    latest: (Instant, Duration),
}

impl CoreWaitMeter {
    /// `None` where the system does not tell.
    pub fn start(pid: u32) -> Option<Self> {
        let began = Instant::now();
        Some(Self { pid, began, first: sample(pid)?, latest: (began, Duration::ZERO) })
    }

    /// How much of the time since the start was lost to waiting. `limit` is the time to answer.
    pub fn waited(&mut self, limit: Duration) -> Duration {
        self.waited_by(&sample(self.pid).unwrap_or_default(), Instant::now(), limit)
    }

    fn waited_by(&mut self, sample: &Sample, now: Instant, limit: Duration) -> Duration {
        let mut running = Duration::ZERO;
        let mut waiting = Duration::ZERO;
        for (thread, times) in sample {
            let before = self.first.get(thread).copied().unwrap_or_default();
            running += times.running.saturating_sub(before.running);
            waiting = waiting.max(times.waiting.saturating_sub(before.waiting));
        }
        let elapsed = now - self.began;
        let (sampled_at, was_running) = std::mem::replace(&mut self.latest, (now, running));
        let has_just_run = running > was_running && now - sampled_at <= 4 * RECHECK;
        if !has_just_run && sample.values().any(|thread| thread.is_runnable) {
            // It may be in the middle of a wait, so its time does not run out before the next look.
            waiting = waiting.max((elapsed + RECHECK).saturating_sub(limit));
        }
        // Threads that wait for each other earn nothing: all processor time is charged.
        waiting.min(elapsed.saturating_sub(running))
    }
}

fn sample(pid: u32) -> Option<Sample> {
    let mut sample = Sample::new();
    let mut processes = vec![pid];
    while let Some(process) = processes.pop() {
        let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
        for thread in threads.take(MAX_THREADS.saturating_sub(sample.len())) {
            let read = |file| fs::read_to_string(thread.path().join(file)).unwrap_or_default();
            let id = thread.file_name().to_str().and_then(|id| id.parse().ok());
            sample.extend(id.zip(parse(&read("schedstat"), &read("stat"))));
            processes.extend(read("children").split_whitespace().flat_map(str::parse::<u32>));
        }
    }
    (!sample.is_empty()).then_some(sample)
}

fn parse(schedstat: &str, stat: &str) -> Option<ThreadTimes> {
    let mut times = schedstat.split_whitespace().flat_map(str::parse).map(Duration::from_nanos);
    // The state follows the program's name, which is in brackets and may contain brackets.
    let is_runnable = stat.rsplit_once(") ")?.1.starts_with('R');
    Some(ThreadTimes { running: times.next()?, waiting: times.next()?, is_runnable })
}

#[cfg(test)]
mod tests;
