//! What a host-run bot has printed.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
    sync::Arc,
};

use parking_lot::Mutex;
use snake_shared::{GameId, names};

use crate::game::DrawingRecorder;

const LINES_KEPT: usize = 200;
pub(super) const LINES_WITH_A_FAULT: usize = 10;
pub(super) const MAX_LINE_BYTES: usize = 2000;
const MAX_FILE_BYTES: usize = 32 << 20;

/// The last lines of a bot's output, each marked by game and tick and safe to print, and
/// optionally a file of them all. Clones share one log, which outlives restarts of the bot.
#[derive(Clone, Debug, Default)]
pub struct BotLog {
    lines: Arc<Mutex<Lines>>,
    /// Under a lock of its own, so that marking a tick never waits for the disk.
    file: Option<Arc<Mutex<LogFile>>>,
}

#[derive(Debug, Default)]
struct Lines {
    kept: VecDeque<String>,
    mark: Option<(GameId, u32)>,
    /// The folder that a bot was built in, ending in a separator.
    folder: Option<Arc<str>>,
    /// Where lines also go, by tick, while the bot is in a game that keeps drawings.
    recorder: Option<Arc<DrawingRecorder>>,
}

#[derive(Debug)]
struct LogFile {
    /// `None` once it is full or has failed.
    out: Option<BufWriter<File>>,
    bytes_left: usize,
}

impl BotLog {
    /// A log that also writes its first 32 MiB to a new file.
    pub fn with_file(path: &Path) -> io::Result<Self> {
        Self::with_file_limit(path, MAX_FILE_BYTES)
    }

    fn with_file_limit(path: &Path, bytes_left: usize) -> io::Result<Self> {
        let file = LogFile { out: Some(BufWriter::new(File::create(path)?)), bytes_left };
        Ok(Self { file: Some(Arc::new(Mutex::new(file))), ..Self::default() })
    }

    /// A log for another copy of the bot. It shares only the file.
    pub fn sibling(&self) -> Self {
        Self { file: self.file.clone(), ..Self::default() }
    }

    /// The last `count` lines, oldest first. At most 200 are kept.
    pub fn last(&self, count: usize) -> Vec<String> {
        let kept = &self.lines.lock().kept;
        kept.iter().skip(kept.len().saturating_sub(count)).cloned().collect()
    }

    /// The lines that go with a report of a fault.
    pub fn excerpt(&self) -> Vec<String> {
        self.last(LINES_WITH_A_FAULT)
    }

    /// The kept lines that came on one tick, without their mark.
    pub fn at(&self, game: GameId, tick: u32) -> Vec<String> {
        let (mark, kept) = (label(Some((game, tick))), &self.lines.lock().kept);
        kept.iter().filter_map(|line| line.strip_prefix(&mark)).map(String::from).collect()
    }

    /// The tick of the newest line, unless that is from start-up, and that tick's kept lines.
    pub fn latest_tick(&self) -> (Option<u32>, Vec<String>) {
        let kept = &self.lines.lock().kept;
        let Some(mark) = kept.back().and_then(|line| line.split_inclusive("] ").next()) else {
            return (None, Vec::new());
        };
        let tick = mark.trim_end_matches("] ").rsplit(' ').next().and_then(|it| it.parse().ok());
        (tick, kept.iter().filter_map(|line| line.strip_prefix(mark)).map(String::from).collect())
    }

    /// Notes the tick that the bot has just been shown.
    pub fn mark(&self, game: GameId, tick: u32) {
        self.lines.lock().mark = Some((game, tick));
    }

    /// Starts or stops copying lines to a game's recorder.
    pub(super) fn copy_to(&self, recorder: Option<Arc<DrawingRecorder>>) {
        self.lines.lock().recorder = recorder;
    }

    /// Adds each line of `text`. One over 2,000 bytes is cut.
    pub fn write(&self, text: &str) {
        let (mark, recorder, folder) = {
            let lines = self.lines.lock();
            (lines.mark, lines.recorder.clone(), lines.folder.clone())
        };
        let relative = folder.map(|it| text.replace(&format!("{it}./"), "").replace(&*it, ""));
        let text = relative.as_deref().unwrap_or(text);
        if let (Some((_, tick)), Some(recorder)) = (mark, recorder) {
            recorder.print(tick, text.lines().map(shortened));
        }
        let mark = label(mark);
        let marked = |line: &str| mark.clone() + &shortened(line);
        if let Some(file) = &self.file {
            file.lock().append(text.lines().map(marked));
        }
        let newest: Vec<_> = text.lines().rev().take(LINES_KEPT).map(marked).collect();
        let kept = &mut self.lines.lock().kept;
        kept.drain(..(kept.len() + newest.len()).saturating_sub(LINES_KEPT));
        kept.extend(newest.into_iter().rev());
    }

    /// From now on, paths in `folder` are logged as relative ones, as the bot's author knows them.
    pub(super) fn set_folder(&self, folder: &Path) {
        self.lines.lock().folder = Some(folder.join("").display().to_string().into());
    }

    pub(super) fn mark_start_up(&self) {
        self.lines.lock().mark = None;
    }
}

fn shortened(line: &str) -> String {
    let cut = (0..=MAX_LINE_BYTES.min(line.len())).rfind(|&end| line.is_char_boundary(end));
    let (shown, rest) = line.split_at(cut.unwrap_or(0));
    names::printable(shown.trim_end()) + if rest.is_empty() { "" } else { "…" }
}

fn label(mark: Option<(GameId, u32)>) -> String {
    mark.map_or("[start-up] ".into(), |(game, tick)| format!("[game {game} tick {tick}] "))
}

impl LogFile {
    fn append(&mut self, lines: impl Iterator<Item = String>) {
        if let Err(error) = self.try_append(lines) {
            tracing::warn!("cannot write a bot's log: {error}");
            self.out = None;
        }
    }

    fn try_append(&mut self, lines: impl Iterator<Item = String>) -> io::Result<()> {
        let Some(out) = &mut self.out else { return Ok(()) };
        for line in lines {
            let Some(bytes_left) = self.bytes_left.checked_sub(line.len() + 1) else {
                writeln!(out, "[the log is full, and ends here]")?;
                return self.out.take().map_or(Ok(()), |mut out| out.flush());
            };
            self.bytes_left = bytes_left;
            writeln!(out, "{line}")?;
        }
        out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_lines_are_kept_each_marked_cut_and_printable() {
        let log = BotLog::default();
        log.write(&"early\n".repeat(500));
        log.mark(GameId(7), 1);
        log.write(&format!("\u{1b}[2J\r\nx{}", "é".repeat(MAX_LINE_BYTES)));
        log.mark(GameId(7), 12);
        log.write("last");
        assert_eq!(log.last(usize::MAX).len(), LINES_KEPT);
        assert_eq!(log.last(4)[0], "[start-up] early");
        assert_eq!(log.last(1), ["[game 7 tick 12] last"]);
        let cut = format!("x{}…", "é".repeat(MAX_LINE_BYTES / 2 - 1));
        assert_eq!(log.at(GameId(7), 1), ["\u{FFFD}[2J", &cut]);
    }

    #[test]
    fn siblings_share_one_file_which_says_when_it_is_full() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bot.log");
        let first = BotLog::with_file_limit(&path, 40).unwrap();
        let second = first.sibling();
        second.mark(GameId(2), 0);
        first.write("one");
        second.write("two\nthree");
        first.write("four");
        let expected = "[start-up] one\n[game 2 tick 0] two\n[the log is full, and ends here]\n";
        assert_eq!(std::fs::read_to_string(path).unwrap(), expected);
        assert_eq!(first.last(9), ["[start-up] one", "[start-up] four"]);
    }
}
