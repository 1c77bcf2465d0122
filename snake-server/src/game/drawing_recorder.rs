//! Collects what one seat's bot draws and prints during a game.
//!
//! Connections and bots' threads write here. The tick loop never locks it.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use parking_lot::Mutex;
use snake_shared::{
    Drawing,
    draw::{MAX_SNAKE_BYTES, TickDrawing},
};

/// Once all running games together hold this much, each snake keeps only [`CROWDED_SNAKE_BYTES`].
const MAX_PROCESS_BYTES: usize = 256 << 20;
const CROWDED_SNAKE_BYTES: usize = 256 << 10;
/// What one tick's printed lines may take, so that a flood on one tick does not push out all others.
const MAX_PRINTED_BYTES: usize = 32 << 10;
const PRINTED_TOO_MUCH: &str = "[over 32 KiB on this tick: the rest is left out]";
/// The most JSON that a snake, and each of its ticks, takes besides drawings and printed lines.
const SNAKE_OVERHEAD: usize = 64;
const TICK_OVERHEAD: usize = 32;

static PROCESS_BYTES: AtomicUsize = AtomicUsize::new(0);

/// It keeps the newest ticks that fit in [`MAX_SNAKE_BYTES`].
#[derive(Debug, Default)]
pub struct DrawingRecorder(Mutex<Recording>);

/// One snake's ticks. They are held as JSON, whose size is what the limit counts.
#[derive(Debug, Default)]
pub struct Recording {
    ticks: BTreeMap<u32, Entry>,
    bytes: usize,
    /// The newest tick that has been dropped.
    dropped: Option<u32>,
}

#[derive(Debug, Default)]
struct Entry {
    /// The fields of a JSON object, without its braces.
    drawing: Box<str>,
    /// The items of a JSON list, without its brackets.
    printed: String,
}

impl DrawingRecorder {
    /// Replaces any earlier drawing of that tick, as when a tick is shown again after a pause.
    pub fn draw(&self, tick: u32, drawing: &Drawing) {
        if drawing.is_empty() {
            return;
        }
        let json = serde_json::to_string(drawing).expect("drawings have only text keys");
        self.0.lock().change(tick, |entry| entry.drawing = json[1..json.len() - 1].into());
    }

    /// Adds lines that are safe to print.
    pub fn print(&self, tick: u32, lines: impl Iterator<Item = String>) {
        let mut lines = lines.peekable();
        if lines.peek().is_none() {
            return;
        }
        self.0.lock().change(tick, |Entry { printed, .. }| {
            while printed.len() < MAX_PRINTED_BYTES
                && let Some(line) = lines.next()
            {
                push_item(printed, &line);
                if printed.len() >= MAX_PRINTED_BYTES {
                    push_item(printed, PRINTED_TOO_MUCH);
                }
            }
        });
    }

    /// Removes and returns what was drawn and printed on one tick.
    pub fn take_tick(&self, tick: u32) -> TickDrawing {
        let mut json = String::new();
        self.0.lock().remove(tick).unwrap_or_default().write(tick, &mut json);
        serde_json::from_str(&json).expect("an entry holds the JSON of a drawing")
    }

    /// Removes and returns everything. `None` if there is nothing.
    pub fn take(&self) -> Option<Recording> {
        Some(std::mem::take(&mut *self.0.lock())).filter(|recording| !recording.ticks.is_empty())
    }
}

impl Recording {
    /// The snake as a `.drawings` file lists it.
    pub fn to_json(&self, id: usize) -> String {
        let first_kept = self.dropped.and(self.ticks.keys().next());
        let first_kept = first_kept.map_or("null".into(), u32::to_string);
        let mut json = format!(r#"{{"id":{id},"dropped_before":{first_kept},"ticks":["#);
        json.reserve(self.bytes);
        for (index, (&tick, entry)) in self.ticks.iter().enumerate() {
            json += if index == 0 { "" } else { "," };
            entry.write(tick, &mut json);
        }
        json + "]}"
    }

    fn change(&mut self, tick: u32, change: impl FnOnce(&mut Entry)) {
        if self.dropped >= Some(tick) {
            return;
        }
        let mut entry = self.remove(tick).unwrap_or_default();
        change(&mut entry);
        self.bytes += entry.size();
        let is_crowded = PROCESS_BYTES.fetch_add(entry.size(), Relaxed) > MAX_PROCESS_BYTES;
        self.ticks.insert(tick, entry);
        let limit = if is_crowded { CROWDED_SNAKE_BYTES } else { MAX_SNAKE_BYTES };
        while self.bytes + SNAKE_OVERHEAD > limit
            && let Some(&oldest) = self.ticks.keys().next()
        {
            self.remove(oldest);
            self.dropped = Some(oldest);
        }
    }

    fn remove(&mut self, tick: u32) -> Option<Entry> {
        let entry = self.ticks.remove(&tick)?;
        self.bytes -= entry.size();
        PROCESS_BYTES.fetch_sub(entry.size(), Relaxed);
        Some(entry)
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        PROCESS_BYTES.fetch_sub(self.bytes, Relaxed);
    }
}

impl Entry {
    fn size(&self) -> usize {
        TICK_OVERHEAD + self.drawing.len() + self.printed.len()
    }

    fn write(&self, tick: u32, json: &mut String) {
        json.extend([r#"{"tick":"#, &tick.to_string()]);
        if !self.drawing.is_empty() {
            json.extend([",", &self.drawing]);
        }
        if !self.printed.is_empty() {
            json.extend([r#","printed":["#, &self.printed, "]"]);
        }
        json.push('}');
    }
}

fn push_item(list: &mut String, text: &str) {
    if !list.is_empty() {
        list.push(',');
    }
    *list += &serde_json::to_string(text).expect("text is JSON");
}

#[cfg(test)]
mod tests {
    use snake_shared::draw::SnakeDrawings;

    use super::*;

    fn note(text: &str) -> Drawing {
        let mut drawing = Drawing::default();
        drawing.add_note(text);
        drawing
    }

    #[test]
    fn a_tick_has_its_last_drawing_and_all_its_printed_lines() {
        let recorder = DrawingRecorder::default();
        recorder.draw(0, &Drawing::default());
        recorder.print(0, std::iter::empty());
        assert!(recorder.take().is_none());
        recorder.print(4, ["a \"b\"".into()].into_iter());
        recorder.draw(3, &note("first"));
        recorder.draw(3, &note("second"));
        recorder.print(4, ["c".into()].into_iter());
        let ticks = r#"[{"tick":3,"notes":["second"]},{"tick":4,"printed":["a \"b\"","c"]}]"#;
        let expected = format!(r#"{{"id":2,"dropped_before":null,"ticks":{ticks}}}"#);
        assert_eq!(recorder.take().unwrap().to_json(2), expected);
    }

    #[test]
    fn beyond_the_limit_the_oldest_ticks_go_and_do_not_come_back() {
        let recorder = DrawingRecorder::default();
        let large = note(&"x".repeat(64 << 10));
        (0..100).for_each(|tick| recorder.draw(tick, &large));
        recorder.draw(0, &note("late"));
        let json = recorder.take().unwrap().to_json(1);
        assert!(json.len() <= MAX_SNAKE_BYTES);
        let snake: SnakeDrawings = serde_json::from_str(&json).unwrap();
        assert_eq!(snake.dropped_before, Some(37));
        assert!(snake.ticks.iter().map(|it| it.tick).eq(37..100));
    }

    #[test]
    fn a_flood_of_lines_is_cut_on_its_own_tick() {
        let recorder = DrawingRecorder::default();
        recorder.draw(1, &note("kept"));
        recorder.print(2, std::iter::repeat("flood".into()));
        recorder.print(2, ["more".into()].into_iter());
        assert_eq!(recorder.take_tick(2).printed.last().unwrap(), PRINTED_TOO_MUCH);
        assert_eq!(recorder.take_tick(1).drawing, note("kept"));
    }
}
