//! Standard error, written by a thread of its own, so that a pipe that nobody reads stops nothing.

use std::{
    io::{self, Write},
    sync::Once,
    thread,
    time::Duration,
};

use parking_lot::{Condvar, Mutex};

/// The text that may wait to be written. While there is more, further text is dropped.
const MAX_BACKLOG_BYTES: usize = 1 << 20;
/// How long a message waits for standard error before its caller goes on.
const WRITE_TIMEOUT: Duration = Duration::from_secs(1);

static STATE: Mutex<State> =
    Mutex::new(State { backlog: Vec::new(), queued: 0, written: 0, dropped: 0, is_blocked: false });
static CHANGED: Condvar = Condvar::new();

struct State {
    backlog: Vec<u8>,
    /// Bytes since the program started.
    queued: u64,
    written: u64,
    /// Messages dropped since the backlog was last taken.
    dropped: u64,
    /// A wait has timed out. Nobody waits again until something has been written.
    is_blocked: bool,
}

/// Its `write` never waits or fails. Its `flush` waits for at most [`WRITE_TIMEOUT`].
pub struct QueuedStderr;

impl Write for QueuedStderr {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        static START: Once = Once::new();
        START.call_once(|| _ = thread::Builder::new().name("stderr".into()).spawn(write_backlog));
        let mut state = STATE.lock();
        if state.backlog.len() < MAX_BACKLOG_BYTES {
            state.backlog.extend(text);
            state.queued += text.len() as u64;
            CHANGED.notify_all();
        } else {
            state.dropped += 1;
        }
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut state = STATE.lock();
        let target = state.queued;
        let must_wait = |state: &mut State| state.written < target && !state.is_blocked;
        if CHANGED.wait_while_for(&mut state, must_wait, WRITE_TIMEOUT).timed_out() {
            state.is_blocked = true;
        }
        Ok(())
    }
}

fn write_backlog() {
    loop {
        let mut state = STATE.lock();
        CHANGED.wait_while(&mut state, |state| state.backlog.is_empty());
        let (mut text, queued) = (std::mem::take(&mut state.backlog), state.queued);
        if let dropped @ 1.. = std::mem::take(&mut state.dropped) {
            text.extend(format!("({dropped} messages were dropped, unread)\n").bytes());
        }
        drop(state);
        // A closed pipe or a log file on a full disk must not stop a contest.
        _ = io::stderr().write_all(&text);
        let mut state = STATE.lock();
        state.written = queued;
        state.is_blocked = false;
        CHANGED.notify_all();
    }
}
