//! Which threads give way to the clock's. Lowering a priority needs no rights, as raising one would.

use thread_priority::{ThreadPriority, ThreadPriorityValue, set_current_thread_priority};

/// Each is a priority out of 99.
#[derive(Clone, Copy)]
pub enum Priority {
    /// On Linux a niceness of 5: a turn can wait a moment to be read, and a tick cannot.
    Connections = 35,
    /// A niceness of 9: a tenth of a core that a live pit wants too. The very lowest would let any
    /// other program on the machine starve the bots, which would then be blamed.
    Ladder = 25,
}

impl Priority {
    /// Lowers this thread's. That fails if the whole process is already lower, which is as good.
    pub fn assume(self) {
        if let Ok(priority) = ThreadPriorityValue::try_from(self as u8) {
            _ = set_current_thread_priority(ThreadPriority::Crossplatform(priority));
        }
    }
}
