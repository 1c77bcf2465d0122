//! The helper that gives up the host's rights, and then becomes the bot or its compiler.

use std::{ffi::OsString, fs, os::unix::process::CommandExt, process::Command};

use anyhow::{Context, Result, bail};
use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, Scope,
    path_beneath_rules,
};
use nix::sys::{prctl, signal::Signal};
use rlimit::Resource;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::{MAX_BUILD_BYTES, Phase, Policy, syscalls};

/// The newest rights that are asked for. An older kernel enforces those it has, and the system call
/// filter covers the rest.
const LANDLOCK: ABI = ABI::V6;
const MAX_OPEN_FILES: u64 = 256;
const MAX_STACK_BYTES: u64 = 64 << 20;
/// Bounds a burst of new threads until the watchdog's next look.
const SPARE_THREADS: u64 = 4096;
const BUILD_NICENESS: i32 = 19;

/// With no `command` it only proves that the sandbox works here.
pub(super) fn run(policy: &Policy, mut command: impl Iterator<Item = OsString>) -> Result<()> {
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    close_inherited_files()?;
    limit_resources(policy)?;
    // A server that runs as root must not pass on the right to raise those limits again.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    limit_files(policy)?;
    syscalls::install_filter(policy.phase).context("this kernel refuses a seccomp filter")?;
    let Some(program) = command.next() else { return Ok(()) };
    let error = Command::new(&program).args(command).exec();
    Err(error).with_context(|| format!("cannot run {}", program.display()))
}

/// The server's own files close by themselves, but not those that it inherited.
fn close_inherited_files() -> Result<()> {
    let open = fs::read_dir("/proc/self/fd").context("cannot read /proc")?.flatten();
    let numbers: Vec<i32> = open.filter_map(|it| it.file_name().to_str()?.parse().ok()).collect();
    for descriptor in numbers.into_iter().filter(|&descriptor| descriptor > 2) {
        _ = nix::unistd::close(descriptor);
    }
    Ok(())
}

fn limit_resources(policy: &Policy) -> Result<()> {
    // RLIMIT_NPROC counts all of the user's threads, so it is set above the machine's present count.
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let threads = load.split([' ', '/']).nth(4).and_then(|count| count.parse::<u64>().ok());
    let limits = [
        // RLIMIT_AS would stop a JVM or Node.js from starting: they reserve far more than they use.
        (Resource::DATA, u64::from(policy.memory_mb) << 20),
        (Resource::STACK, MAX_STACK_BYTES),
        (Resource::NOFILE, MAX_OPEN_FILES),
        (Resource::NPROC, threads.map_or(u64::MAX, |threads| threads + SPARE_THREADS)),
        (Resource::FSIZE, MAX_BUILD_BYTES),
        (Resource::CORE, 0),
        (Resource::MEMLOCK, 0),
    ];
    for (resource, limit) in limits {
        let (soft, hard) = resource.get()?;
        resource.set(soft.min(limit), hard.min(limit))?;
    }
    if policy.phase == Phase::Build {
        rustix::process::setpriority_process(None, BUILD_NICENESS)?;
    }
    Ok(())
}

fn limit_files(policy: &Policy) -> Result<()> {
    let read = AccessFs::from_read(LANDLOCK);
    let write = AccessFs::WriteFile | AccessFs::Truncate;
    let make = AccessFs::MakeReg | AccessFs::MakeDir | AccessFs::Refer;
    let own = match policy.phase {
        Phase::Build => read | write | make | AccessFs::RemoveFile | AccessFs::RemoveDir,
        Phase::Play => read,
    };
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(&policy.readable, read))?
        .add_rules(path_beneath_rules(["/proc/self", "/dev/urandom", "/dev/random"], read))?
        .add_rules(path_beneath_rules(["/dev/null"], read | write))?
        .add_rules(path_beneath_rules([&policy.folder], own))?
        .restrict_self()?;
    if status.ruleset == RulesetStatus::NotEnforced {
        bail!(
            "this kernel has no Landlock: it needs Linux 5.13 or later, with landlock among its security modules"
        );
    }
    Ok(())
}
