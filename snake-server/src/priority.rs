//! Lowers other threads' priority below the clock's, since raising the clock's needs privileges.

use thread_priority::{ThreadPriority, ThreadPriorityValue, set_current_thread_priority};

/// Each value is a priority from 0 to 99.
#[derive(Clone, Copy)]
pub enum Priority {
    /// On Linux, a niceness of 5: reading a turn can wait a moment, but a tick cannot.
    Connections = 35,
    /// A niceness of 9, which gets a tenth of a core that a live pit also wants. At the lowest
    /// priority any other program could starve the bots, which would then be blamed as late.
    Ladder = 25,
}

impl Priority {
    /// Lowers this thread's priority. A failure means that it is already lower, so it is ignored.
    pub fn apply(self) {
        if let Ok(priority) = ThreadPriorityValue::try_from(self as u8) {
            _ = set_current_thread_priority(ThreadPriority::Crossplatform(priority));
        }
    }
}
