//! Reads the host's commands from standard input.

use std::io::{BufRead, Read};

use tokio::sync::mpsc;

/// A longer line is cut here.
const MAX_LINE_BYTES: u64 = 4096;

/// The lines that the host types, until standard input ends.
pub fn stdin_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    // A read of standard input cannot be cancelled, so the runtime must not wait for it.
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        let mut line = Vec::new();
        while let Ok(1..) = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
                _ = input.skip_until(b'\n');
            }
            if sender.blocking_send(String::from_utf8_lossy(&line).into_owned()).is_err() {
                break;
            }
            line.clear();
        }
    });
    lines
}
