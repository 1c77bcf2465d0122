//! Lowers the priority of threads that are not being measured.

/// Spectators and misbehaving clients would really be on other computers, so on Linux their threads
/// get idle priority.
pub fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    {
        use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};
        let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
        let thread = thread_priority::thread_native_id();
        _ = thread_priority::set_thread_priority_and_policy(thread, ThreadPriority::Min, idle);
    }
}
