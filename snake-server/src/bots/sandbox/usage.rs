//! Reads what a process is using, and signals its group. Only Linux gives the figures.

use std::{fs, time::Duration};

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub memory_kb: u64,
    pub threads: u64,
}

#[derive(Clone, Copy)]
pub(super) enum GroupSignal {
    Pause,
    Resume,
    Kill,
}

impl Usage {
    pub fn of_process(pid: u32) -> Self {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
        let threads = field(&status, "Threads:");
        // If the first thread has exited, only the others show the memory.
        let of_another_thread = || {
            let threads = fs::read_dir(format!("/proc/{pid}/task")).ok()?.flatten();
            let statuses =
                threads.filter_map(|it| fs::read_to_string(it.path().join("status")).ok());
            statuses.map(|status| memory_kb(&status)).find(|&kb| kb > 0)
        };
        let memory = Some(memory_kb(&status)).filter(|&kb| kb > 0).or_else(of_another_thread);
        Self { memory_kb: memory.unwrap_or(0), threads }
    }

    /// The total over a process group. This looks at every process of the machine.
    pub fn of_group(group: u32) -> Self {
        let mut total = Self::default();
        for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
            let pid = entry.file_name().to_str().and_then(|name| name.parse().ok());
            if let Some(pid) = pid.filter(|&pid| system::group_of(pid) == Some(group)) {
                let usage = Self::of_process(pid);
                total.memory_kb += usage.memory_kb;
                total.threads += usage.threads;
            }
        }
        total
    }
}

/// The memory that the kernel cannot simply take back: not mapped files, but swap and page tables.
fn memory_kb(status: &str) -> u64 {
    ["RssAnon:", "RssShmem:", "VmSwap:", "VmPTE:"].iter().map(|name| field(status, name)).sum()
}

fn field(status: &str, name: &str) -> u64 {
    let value = status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
    value.and_then(|value| value.parse().ok()).unwrap_or(0)
}

pub(super) use system::{cpu_time, signal_group};

#[cfg(target_os = "linux")]
mod system {
    use nix::{
        sys::signal::{Signal, killpg},
        time::clock_getcpuclockid,
        unistd::{Pid, getpgid},
    };

    use super::{Duration, GroupSignal};

    /// That of all its threads, including those that have ended.
    pub fn cpu_time(pid: u32) -> Option<Duration> {
        clock_getcpuclockid(Pid::from_raw(pid as i32)).ok()?.now().ok().map(Duration::from)
    }

    pub fn group_of(pid: u32) -> Option<u32> {
        getpgid(Some(Pid::from_raw(pid as i32))).ok().map(|group| group.as_raw() as u32)
    }

    pub(in super::super) fn signal_group(group: u32, signal: GroupSignal) {
        let signal = match signal {
            GroupSignal::Pause => Signal::SIGSTOP,
            GroupSignal::Resume => Signal::SIGCONT,
            GroupSignal::Kill => Signal::SIGKILL,
        };
        // 0 would mean our own group, and 1 every process.
        if let Ok(group @ 2..) = i32::try_from(group) {
            _ = killpg(Pid::from_raw(group), signal);
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::{Duration, GroupSignal};

    pub fn cpu_time(_: u32) -> Option<Duration> {
        None
    }

    pub fn group_of(_: u32) -> Option<u32> {
        None
    }

    pub(in super::super) fn signal_group(_: u32, _: GroupSignal) {}
}
