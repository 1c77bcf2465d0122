//! A heat map: a value for each cell, rounded to one of ten levels.

use serde::{Deserialize, Serialize};

use crate::Coordinate;

/// The width and height of the largest board.
const MAX_SIDE: usize = 256;
const TOP_LEVEL: f64 = 9.0;
const NO_VALUE: char = '.';

/// A value for some of the board's cells, rounded to one of ten levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Unchecked")]
pub struct Heat {
    /// From the north, each from the west: a digit for a level, or `.`.
    rows: Vec<String>,
    min: f64,
    max: f64,
}

/// `min` and `max` are always finite.
impl Eq for Heat {}

impl Heat {
    /// Leaves out values that are not finite, and cells off a board of `size`. `None` if that
    /// leaves nothing.
    #[doc(hidden)]
    pub fn new(
        size: Coordinate,
        values: impl IntoIterator<Item = (Coordinate, f64)>,
    ) -> Option<Self> {
        let is_shown = |&(cell, value): &(Coordinate, f64)| {
            (0..size.x).contains(&cell.x) && (0..size.y).contains(&cell.y) && value.is_finite()
        };
        let values: Vec<_> = values.into_iter().filter(is_shown).collect();
        let min = values.iter().map(|&(_, value)| value).reduce(f64::min)?;
        let max = values.iter().map(|&(_, value)| value).reduce(f64::max)?;
        // Halves, because the difference of two finite numbers can overflow.
        let half_range = max / 2.0 - min / 2.0;
        let mut rows = Vec::<Vec<u8>>::new();
        for (cell, value) in values {
            let (x, y) = (cell.x as usize, cell.y as usize);
            rows.resize_with(rows.len().max(y + 1), Vec::new);
            let row = &mut rows[y];
            row.resize(row.len().max(x + 1), NO_VALUE as u8);
            let share = if half_range > 0.0 { (value / 2.0 - min / 2.0) / half_range } else { 1.0 };
            row[x] = b'0' + (share * TOP_LEVEL).round() as u8;
        }
        let rows = rows.into_iter().map(|row| row.into_iter().map(char::from).collect()).collect();
        Some(Self { rows, min, max })
    }

    /// From 0 for [`min`](Self::min) to 9 for [`max`](Self::max), or `None` if the cell has no value.
    pub fn level(&self, cell: Coordinate) -> Option<u8> {
        let row = self.rows.get(usize::try_from(cell.y).ok()?)?;
        row.as_bytes().get(usize::try_from(cell.x).ok()?)?.checked_sub(b'0')
    }

    /// The value of level 0.
    pub fn min(&self) -> f64 {
        self.min
    }

    /// The value of level 9.
    pub fn max(&self) -> f64 {
        self.max
    }
}

/// JSON has no numbers that are not finite.
#[derive(Deserialize)]
#[serde(expecting = r#"an object such as {"rows":["..09"],"min":0,"max":5}"#)]
struct Unchecked {
    rows: Vec<String>,
    min: f64,
    max: f64,
}

impl From<Unchecked> for Heat {
    fn from(Unchecked { rows, min, max }: Unchecked) -> Self {
        let level = |it: char| if it.is_ascii_digit() { it } else { NO_VALUE };
        let row = |row: &String| row.chars().take(MAX_SIDE).map(level).collect();
        Self { rows: rows.iter().take(MAX_SIDE).map(row).collect(), min, max }
    }
}
