//! Lowers other threads' priority below the clock's, since raising the clock's needs privileges.

use thread_priority::{ThreadPriority, ThreadPriorityValue, set_current_thread_priority};

#[derive(Clone, Copy)]
pub enum Priority {
    /// Reading a turn can wait a moment, but a tick cannot.
    Connections,
    /// For a ladder and the editor. Not the lowest, at which any other program could starve the bots, which would then be
    /// blamed as late.
    Background,
}

impl Priority {
    /// Lowers this thread's priority. A failure means that it is already lower, so it is ignored.
    pub fn apply(self) {
        if let Ok(priority) = ThreadPriorityValue::try_from(self.value(std::env::consts::OS)) {
            _ = set_current_thread_priority(ThreadPriority::Crossplatform(priority));
        }
    }

    /// `thread_priority` takes a number from 0 to 99, whose meaning depends on the system.
    fn value(self, system: &str) -> u8 {
        match (system, self) {
            // The number is used as it is. The range is 15 to 47, and the default is 31.
            ("macos", Self::Connections) => 27,
            ("macos", Self::Background) => 20,
            // 20 to 39 is "below normal", and 1 to 19 is the step below that.
            ("windows", Self::Connections) => 35,
            ("windows", Self::Background) => 15,
            // A niceness of 5, and one of 9, which gets a tenth of a core that a live pit also wants.
            (_, Self::Connections) => 35,
            (_, Self::Background) => 25,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_each_system_the_clock_outranks_connections_which_outrank_the_ladder() {
        // The least value that a thread may have, and the least that is as high as the default.
        for (system, least, default) in [("linux", 1, 46), ("macos", 15, 31), ("windows", 1, 40)] {
            let [ladder, connections] =
                [Priority::Background, Priority::Connections].map(|it| it.value(system));
            assert!(least <= ladder && ladder < connections && connections < default, "{system}");
        }
    }
}
