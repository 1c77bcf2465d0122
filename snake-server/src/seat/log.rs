//! What a host-run bot has printed.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, Write},
    path::Path,
    sync::Arc,
};

use parking_lot::Mutex;
use snake_shared::{GameId, names};

const LINES_KEPT: usize = 200;
pub(super) const LINE_BYTES: usize = 1000;
const FILE_BYTES: usize = 32 << 20;

/// The last lines of a bot's output, each marked by game and tick and safe to print, and
/// optionally a file of them all. Clones share one log, which outlives restarts of the bot.
#[derive(Clone, Debug, Default)]
pub struct BotLog(Arc<Mutex<Lines>>);

#[derive(Debug, Default)]
struct Lines {
    kept: VecDeque<String>,
    mark: Option<(GameId, u32)>,
    /// With the bytes written so far.
    file: Option<(File, usize)>,
}

impl BotLog {
    /// A log that also writes its first 32 MiB to a new file.
    pub fn with_file(path: &Path) -> io::Result<Self> {
        let file = Some((File::create(path)?, 0));
        Ok(Self(Arc::new(Mutex::new(Lines { file, ..Lines::default() }))))
    }

    /// The last `count` lines, oldest first. At most 200 are kept.
    pub fn last(&self, count: usize) -> Vec<String> {
        let kept = &self.0.lock().kept;
        kept.iter().skip(kept.len().saturating_sub(count)).cloned().collect()
    }

    /// Notes the tick that the bot has just been shown.
    pub fn mark(&self, game: GameId, tick: u32) {
        self.0.lock().mark = Some((game, tick));
    }

    pub fn write(&self, line: &str) {
        let cut = (0..=LINE_BYTES.min(line.len())).rfind(|&end| line.is_char_boundary(end));
        let text = names::printable(line[..cut.unwrap_or(0)].trim_end());
        let lines = &mut *self.0.lock();
        let line = match lines.mark {
            Some((game, tick)) => format!("[game {game} tick {tick}] {text}"),
            None => format!("[start-up] {text}"),
        };
        if let Some((file, written)) = &mut lines.file {
            *written += line.len() + 1;
            let full = *written > FILE_BYTES;
            let entry = if full {
                format!("[the log ends here, at {} MiB]\n", FILE_BYTES >> 20)
            } else {
                format!("{line}\n")
            };
            let wrote = file.write_all(entry.as_bytes());
            if wrote
                .inspect_err(|error| tracing::warn!("cannot write a bot's log: {error}"))
                .is_err()
                || full
            {
                lines.file = None;
            }
        }
        if lines.kept.len() == LINES_KEPT {
            lines.kept.pop_front();
        }
        lines.kept.push_back(line);
    }

    pub(super) fn mark_start_up(&self) {
        self.0.lock().mark = None;
    }
}
