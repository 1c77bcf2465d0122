//! Marks and paths: a list of cells with a colour.

use std::borrow::Borrow;

use serde::{Deserialize, Serialize};

use crate::Coordinate;

/// More cells than fit in a message, so that an endless iterator ends and is still seen to be too large.
const MAX_CELLS: usize = 1 << 14;

/// The colour of a mark or a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Color {
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
    White,
}

impl Color {
    /// The colour with this name on the wire.
    #[doc(hidden)]
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "red" => Self::Red,
            "orange" => Self::Orange,
            "yellow" => Self::Yellow,
            "green" => Self::Green,
            "blue" => Self::Blue,
            "purple" => Self::Purple,
            "white" => Self::White,
            _ => return None,
        })
    }
}

/// One cell or many: a [`Coordinate`], or an `Option`, slice, `Vec` or iterator of them.
pub trait Cells {
    /// The cells, in order.
    fn into_cells(self) -> impl Iterator<Item = Coordinate>;
}

impl Cells for Coordinate {
    fn into_cells(self) -> impl Iterator<Item = Coordinate> {
        std::iter::once(self)
    }
}

impl<I: IntoIterator<Item: Borrow<Coordinate>>> Cells for I {
    fn into_cells(self) -> impl Iterator<Item = Coordinate> {
        self.into_iter().map(|cell| *cell.borrow())
    }
}

/// Marked cells, or the cells of a path in order. They may be off the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Unchecked")]
#[non_exhaustive]
pub struct Shape {
    /// The cells.
    pub cells: Vec<Coordinate>,
    /// `None` is the snake's own colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
}

impl Shape {
    /// `None` if there are no cells.
    #[doc(hidden)]
    pub fn new(cells: impl Cells, color: Option<Color>) -> Option<Self> {
        let cells: Vec<_> = cells.into_cells().take(MAX_CELLS).collect();
        (!cells.is_empty()).then_some(Self { cells, color })
    }
}

#[derive(Deserialize)]
#[serde(expecting = r#"an object such as {"cells":[[1,2]],"color":"red"}"#)]
struct Unchecked {
    /// Not integers, because a cell may be any distance off the board.
    cells: Vec<[f64; 2]>,
    color: Option<String>,
}

impl From<Unchecked> for Shape {
    fn from(Unchecked { cells, color }: Unchecked) -> Self {
        let whole = cells.into_iter().filter(|[x, y]| x.fract() == 0.0 && y.fract() == 0.0);
        Self {
            cells: whole.map(|[x, y]| Coordinate::new(x as i32, y as i32)).collect(),
            color: color.as_deref().and_then(Color::named),
        }
    }
}
