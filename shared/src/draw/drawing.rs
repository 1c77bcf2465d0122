//! All that a bot draws on one tick.

use std::{cmp::Reverse, io};

use serde::{Deserialize, Serialize};

use super::{Heat, Shape};
use crate::names;

/// The most bytes in a `draw` message.
pub const MAX_DRAWING_BYTES: usize = 80 << 10;
/// Room in a message for its type, game and tick, and for the note that parts were left out.
const RESERVED_BYTES: usize = 256;

/// All that a bot drew on one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Unchecked")]
#[non_exhaustive]
pub struct Drawing {
    /// Marked cells.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Shape>,
    /// Lines from cell to cell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<Shape>,
    /// The heat map. A tick has at most one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heat: Option<Heat>,
    /// Lines of text, each safe to print.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Drawing {
    /// Whether nothing was drawn.
    pub fn is_empty(&self) -> bool {
        let Self { marks, paths, heat, notes } = self;
        marks.is_empty() && paths.is_empty() && heat.is_none() && notes.is_empty()
    }

    /// Adds each line of `text` as a note. Empty text is one blank line, so that a blank line is
    /// still there when the drawing has been written and read again.
    #[doc(hidden)]
    pub fn add_note(&mut self, text: &str) {
        let blank = text.is_empty().then(String::new);
        self.notes.extend(text.lines().map(names::printable).chain(blank));
    }

    /// Drops the largest parts until it fits in a message, and then adds a note that says so.
    #[doc(hidden)]
    pub fn shrink_to_limit(&mut self) {
        let mut excess = json_size(self).saturating_sub(MAX_DRAWING_BYTES - RESERVED_BYTES);
        if excess == 0 {
            return;
        }
        let shapes = self.marks.iter().chain(&self.paths).map(json_size);
        let sizes = shapes.chain(self.notes.iter().map(json_size));
        let mut parts: Vec<_> = sizes.chain(self.heat.iter().map(json_size)).enumerate().collect();
        // Of parts of one size, the last to be drawn goes first.
        parts.sort_by_key(|&(index, size)| Reverse((size, index)));
        let mut is_kept = vec![true; parts.len()];
        let mut dropped = 0;
        for (index, size) in parts {
            is_kept[index] = false;
            dropped += 1;
            // Each part has a comma or a key too.
            excess = excess.saturating_sub(size + 1);
            if excess == 0 {
                break;
            }
        }
        let mut is_kept = is_kept.into_iter();
        let mut keeps_next = || is_kept.next() == Some(true);
        self.marks.retain(|_| keeps_next());
        self.paths.retain(|_| keeps_next());
        self.notes.retain(|_| keeps_next());
        self.heat.take_if(|_| !keeps_next());
        let limit = MAX_DRAWING_BYTES >> 10;
        self.notes
            .push(format!("[over {limit} KiB: left out the largest parts, {dropped} in all]"));
    }
}

/// The length of a value as JSON.
pub fn json_size(value: &impl Serialize) -> usize {
    struct Counter(usize);

    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).expect("drawings have only text keys");
    counter.0
}

#[derive(Deserialize)]
struct Unchecked {
    marks: Option<Vec<Shape>>,
    paths: Option<Vec<Shape>>,
    heat: Option<Heat>,
    notes: Option<Vec<String>>,
}

impl From<Unchecked> for Drawing {
    fn from(Unchecked { marks, paths, heat, notes }: Unchecked) -> Self {
        let with_cells = |shapes: Option<Vec<Shape>>| {
            shapes.into_iter().flatten().filter(|shape| !shape.cells.is_empty()).collect()
        };
        let mut drawing =
            Self { marks: with_cells(marks), paths: with_cells(paths), heat, notes: Vec::new() };
        notes.iter().flatten().for_each(|note| drawing.add_note(note));
        drawing
    }
}
