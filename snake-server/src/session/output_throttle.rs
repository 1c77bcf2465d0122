//! Limits how fast a host-run program's output is read.
//!
//! A program that prints faster than this fills its pipe and waits, so a flood costs its own time
//! and not the host's or a rival's.

use std::time::{Duration, Instant};

pub struct OutputThrottle {
    bytes_per_second: usize,
    /// The bytes that may be read with no wait. It holds up to a quarter of a second's worth.
    allowance: usize,
    refilled_at: Instant,
}

impl OutputThrottle {
    pub fn new(bytes_per_second: usize) -> Self {
        Self { bytes_per_second, allowance: bytes_per_second / 4, refilled_at: Instant::now() }
    }

    pub fn allow(&mut self, bytes: usize) {
        self.allowance = self.allowance.saturating_add(bytes).min(self.bytes_per_second / 4);
    }

    /// Counts bytes that have been read. Returns how long to wait before reading more, if at all.
    pub fn count(&mut self, bytes: usize) -> Option<Duration> {
        if self.allowance < bytes {
            let now = Instant::now();
            let passed = now - std::mem::replace(&mut self.refilled_at, now);
            self.allow((passed.as_secs_f64() * self.bytes_per_second as f64) as usize);
        }
        let excess = bytes.saturating_sub(self.allowance);
        self.allowance = self.allowance.saturating_sub(bytes);
        let wait = Duration::from_secs_f64(excess as f64 / self.bytes_per_second as f64);
        self.refilled_at += wait;
        (excess > 0).then_some(wait)
    }
}
