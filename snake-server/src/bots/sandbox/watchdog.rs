//! Enforces the limits that the kernel cannot enforce for an ordinary user: real memory, threads,
//! and processor time for each tick.

use std::{
    io,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{
    Cleaner, MAX_THREADS, Phase, Policy,
    cleaner::Registration,
    usage::{GroupSignal, Usage, cpu_time, signal_group},
};

/// How often a process is looked at while it has time to use, and once it has been idle a while.
const ACTIVE_INTERVAL: Duration = Duration::from_millis(20);
const IDLE_INTERVAL: Duration = Duration::from_millis(200);
const IDLE_AFTER: Duration = Duration::from_secs(2);

/// What runtimes print when the kernel refuses them memory.
const OUT_OF_MEMORY: &[&str] = &[
    "memoryerror",
    "out of memory",
    "bad_alloc",
    "allocation failed",
    "memory allocation of",
    "memory exhausted",
    "cannot allocate memory",
    "insufficient memory",
    "can't start new thread",
];

/// Watches one sandboxed process, which leads its own process group.
pub struct Watchdog {
    pid: u32,
    phase: Phase,
    memory_mb: u32,
    allowance: Mutex<Allowance>,
    _registration: Registration,
}

struct Allowance {
    /// The total processor time at which the process is paused.
    until: Duration,
    granted_at: Instant,
    is_paused: bool,
    /// Whether it has been paused since this was last asked.
    was_paused: bool,
}

impl Watchdog {
    /// The process may use `cpu` before it is given any more.
    pub fn new(pid: u32, policy: &Policy, cpu: Duration) -> io::Result<Self> {
        let allowance = Allowance {
            until: cpu,
            granted_at: Instant::now(),
            is_paused: false,
            was_paused: false,
        };
        Ok(Self {
            pid,
            phase: policy.phase,
            memory_mb: policy.memory_mb,
            allowance: Mutex::new(allowance),
            _registration: Cleaner::get()?.register(pid),
        })
    }

    /// Replaces what is left of its processor time with `cpu`, less any that it has overdrawn.
    /// Unused time is not saved, so thinking out of turn or on many threads gains a bot nothing.
    pub fn grant(&self, cpu: Duration) {
        let Some(used) = cpu_time(self.pid) else { return };
        let mut allowance = self.allowance.lock();
        allowance.until = allowance.until.min(used).saturating_add(cpu);
        allowance.granted_at = Instant::now();
        let is_overdrawn = used >= allowance.until;
        self.set_paused(&mut allowance, is_overdrawn);
    }

    /// Whether it has run out of processor time since the last call.
    pub fn take_was_paused(&self) -> bool {
        std::mem::take(&mut self.allowance.lock().was_paused)
    }

    /// Runs until the process passes a limit, kills it, and says which limit that was.
    pub async fn watch(&self) -> String {
        loop {
            let is_idle = self.allowance.lock().granted_at.elapsed() > IDLE_AFTER;
            let is_slow = is_idle || self.phase == Phase::Build;
            tokio::time::sleep(if is_slow { IDLE_INTERVAL } else { ACTIVE_INTERVAL }).await;
            if let Some(used) = cpu_time(self.pid) {
                let mut allowance = self.allowance.lock();
                let is_overdrawn = used >= allowance.until;
                self.set_paused(&mut allowance, is_overdrawn);
            }
            let usage = match self.phase {
                Phase::Build => Usage::of_group(self.pid),
                Phase::Play => Usage::of_process(self.pid),
            };
            let limit = if usage.memory_kb > u64::from(self.memory_mb) << 10 {
                self.memory_limit()
            } else if usage.threads > MAX_THREADS as u64 {
                format!("went over its limit of {MAX_THREADS} threads")
            } else {
                continue;
            };
            signal_group(self.pid, GroupSignal::Kill);
            return limit;
        }
    }

    /// The limit that a process which failed has run into, judging by its last `output`.
    pub fn limit_shown_by(&self, output: &str) -> Option<String> {
        let output = output.to_lowercase();
        OUT_OF_MEMORY.iter().any(|sign| output.contains(sign)).then(|| self.memory_limit())
    }

    fn memory_limit(&self) -> String {
        format!("went over its memory limit of {} MB", self.memory_mb)
    }

    fn set_paused(&self, allowance: &mut Allowance, paused: bool) {
        // A pause is sent each time, because a process can arrange for a signal that resumes it.
        if paused || allowance.is_paused {
            signal_group(self.pid, if paused { GroupSignal::Pause } else { GroupSignal::Resume });
        }
        allowance.is_paused = paused;
        allowance.was_paused |= paused;
    }
}
