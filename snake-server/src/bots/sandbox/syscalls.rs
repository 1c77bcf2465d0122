//! The system calls that a sandboxed process may make. Every other fails with `EPERM`.
//!
//! Landlock decides which files may be opened. What it does not cover is left out here: sockets,
//! other processes, a file's mode, owner and times, shared memory and io_uring.

use std::collections::BTreeMap;

use anyhow::Result;
use nix::libc;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::Phase;

/// A name that this processor does not have is skipped.
const ALWAYS: &str = "
    read readv pread64 preadv write writev lseek close close_range dup dup2 dup3 pipe pipe2
    stat fstat lstat newfstatat fstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask fadvise64
    brk munmap mprotect mremap madvise mincore msync membarrier
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 futex set_robust_list set_tid_address rseq arch_prctl
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack
    restart_syscall pause alarm getitimer setitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups capget
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max getcpu getsockname recvfrom sendto execve exit exit_group";

/// `setsid` and `setpgid` are left out, so that killing a build's process group kills all of it.
const IN_A_BUILD: &str = "
    fork vfork wait4 waitid pwrite64 pwritev ftruncate fsync fdatasync flock sendfile copy_file_range
    creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat";

/// A filter cannot see these calls' arguments. `ENOSYS` makes the C library use the older ones.
const UNIMPLEMENTED: &str = "clone3 openat2 fallocate";

/// Linkers fail unless these succeed, but Landlock would let them change any file. In a build they
/// report success and do nothing, and the server makes the results executable afterwards.
const IGNORED_IN_A_BUILD: &str = "chmod fchmod fchmodat utimensat";

const NEW_NAMESPACES: i32 = libc::CLONE_NEWNS
    | libc::CLONE_NEWUSER
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS
    | libc::CLONE_NEWCGROUP;

/// For each call, the cases that match. With none, it always matches.
type Rules = BTreeMap<i64, Vec<SeccompRule>>;

pub(super) fn install_filter(phase: Phase) -> Result<()> {
    // Of several filters' errors the last installed wins, and the list of allowed calls must still
    // let the later ones be installed. So it comes last, and lets through what they answer.
    let mut allowed = allowed_calls(phase)?;
    let ignored = if phase == Phase::Build { IGNORED_IN_A_BUILD } else { "" };
    for (names, errno) in [(UNIMPLEMENTED, libc::ENOSYS), (ignored, 0)] {
        install(any_arguments(names), SeccompAction::Errno(errno as u32), SeccompAction::Allow)?;
        allowed.extend(any_arguments(names));
    }
    install(allowed, SeccompAction::Allow, SeccompAction::Errno(libc::EPERM as u32))
}

fn allowed_calls(phase: Phase) -> Result<Rules> {
    let mut rules = any_arguments(ALWAYS);
    // Allows a call if the bits in `mask` of one argument have one of the given values.
    let mut allow = |name: &str, argument: u8, mask: i32, values: &[i32]| -> Result<()> {
        for (number, value) in
            number(name).into_iter().flat_map(|n| values.iter().map(move |v| (n, v)))
        {
            let masked = SeccompCmpOp::MaskedEq((mask as u32).into());
            let value = (*value as u32).into();
            let condition =
                SeccompCondition::new(argument, SeccompCmpArgLen::Dword, masked, value)?;
            rules.entry(number).or_default().push(SeccompRule::new(vec![condition])?);
        }
        Ok(())
    };
    const ALL: i32 = -1;
    for (name, flags) in [("open", 1), ("openat", 2)] {
        // Before Linux 6.2, Landlock lets a file that may only be read be opened with O_TRUNC.
        allow(name, flags, libc::O_TRUNC, &[0])?;
        allow(name, flags, libc::O_ACCMODE, &[libc::O_WRONLY, libc::O_RDWR])?;
    }
    // RLIMIT_DATA counts neither shared anonymous memory nor a stack.
    for either in [libc::MAP_SHARED, libc::MAP_ANONYMOUS] {
        allow("mmap", 3, either | libc::MAP_GROWSDOWN | libc::MAP_HUGETLB, &[0])?;
    }
    for name in ["kill", "tgkill"] {
        allow(name, 0, ALL, &[std::process::id() as i32])?;
    }
    allow("prlimit64", 0, ALL, &[0])?;
    allow("prctl", 0, ALL, &[libc::PR_SET_NAME, libc::PR_GET_NAME])?;
    // F_SETOWN would send signals to another process, and a lock would block one.
    let flags = [libc::F_GETFD, libc::F_SETFD, libc::F_GETFL, libc::F_SETFL];
    allow("fcntl", 1, ALL, &flags)?;
    allow("fcntl", 1, ALL, &[libc::F_DUPFD, libc::F_DUPFD_CLOEXEC])?;
    let requests = [libc::TCGETS, libc::FIONBIO, libc::FIONREAD, libc::FIOCLEX, libc::FIONCLEX];
    allow("ioctl", 1, ALL, &requests.map(|request| request as i32))?;
    // Java's file classes need such a pair. Unlike a pair for datagrams, it can reach nothing else.
    let kind = !(libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK);
    allow("socketpair", 1, kind, &[libc::SOCK_STREAM, libc::SOCK_SEQPACKET])?;
    if phase == Phase::Play {
        allow("clone", 0, libc::CLONE_THREAD | NEW_NAMESPACES, &[libc::CLONE_THREAD])?;
    } else {
        allow("clone", 0, libc::CLONE_PARENT | NEW_NAMESPACES, &[0])?;
        rules.extend(any_arguments(IN_A_BUILD));
    }
    Ok(rules)
}

fn number(name: &str) -> Option<i64> {
    name.parse::<syscalls::Sysno>().ok().map(|call| call.id().into())
}

fn any_arguments(names: &str) -> Rules {
    names.split_whitespace().filter_map(number).map(|number| (number, Vec::new())).collect()
}

fn install(rules: Rules, on_match: SeccompAction, otherwise: SeccompAction) -> Result<()> {
    let filter =
        SeccompFilter::new(rules, otherwise, on_match, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
