//! Where a bot draws what it is thinking.

use std::{
    fmt,
    sync::{Mutex, PoisonError},
};

use crate::{Cells, Color, Coordinate, Drawing, Heat, Shape};

/// Shows a bot's thinking in the replay, on the tick that it is answering. Get it from
/// [`SnakeInterface::draw`](crate::SnakeInterface::draw).
///
/// No call can fail or change the game. Where drawings are not kept, each returns at once.
///
/// ```
/// use snake_client::{Color, SnakeInterface};
///
/// fn show_plan(snake: &dyn SnakeInterface) {
///     snake.draw().mark(snake.apples(), Color::Green);
///     snake.draw().path(snake.snake(), None);
///     snake.draw().heat(snake.apples().iter().map(|&apple| (apple, apple.x)));
///     snake.draw().note(format_args!("{} apples so far", snake.score()));
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Canvas<'a> {
    /// `None` if drawings are not kept.
    pub(crate) pending: Option<&'a PendingDrawing>,
    pub(crate) board_size: Coordinate,
}

impl Canvas<'_> {
    /// Whether anyone will see the drawing. Ask before computing something only to draw it.
    #[inline]
    pub fn is_kept(self) -> bool {
        self.pending.is_some()
    }

    /// Marks a cell, or several. With `None` for a colour, it is the snake's own.
    #[inline]
    pub fn mark(self, cells: impl Cells, color: impl Into<Option<Color>>) {
        if let Some(pending) = self.pending {
            let mark = Shape::new(cells, color.into());
            pending.change(|drawing| drawing.marks.extend(mark));
        }
    }

    /// Draws a line through the cells, in order.
    #[inline]
    pub fn path(self, cells: impl Cells, color: impl Into<Option<Color>>) {
        if let Some(pending) = self.pending {
            let path = Shape::new(cells, color.into());
            pending.change(|drawing| drawing.paths.extend(path));
        }
    }

    /// Shades each cell by its value, in ten levels from the lowest to the highest. Values that are
    /// not finite are left out. It replaces any earlier heat map of this tick.
    #[inline]
    pub fn heat(self, values: impl IntoIterator<Item = (Coordinate, impl Into<f64>)>) {
        if let Some(pending) = self.pending {
            let values = values.into_iter().map(|(cell, value)| (cell, value.into()));
            let heat = Heat::new(self.board_size, values);
            pending.change(|drawing| drawing.heat = heat);
        }
    }

    /// Writes a note beside the board. With `format_args!`, it is formatted only if it is kept.
    #[inline]
    pub fn note(self, text: impl fmt::Display) {
        if let Some(pending) = self.pending {
            let text = text.to_string();
            pending.change(|drawing| drawing.add_note(&text));
        }
    }

    /// Adds a drawing that was made elsewhere. For the workspace alone.
    #[doc(hidden)]
    pub fn add(self, other: Drawing) {
        if let Some(pending) = self.pending {
            pending.change(|drawing| {
                drawing.marks.extend(other.marks);
                drawing.paths.extend(other.paths);
                drawing.heat = other.heat.or(drawing.heat.take());
                drawing.notes.extend(other.notes);
            });
        }
    }
}

/// This tick's drawing so far. It is behind a lock so that a bot can draw what it has borrowed from
/// the same interface. None of the bot's code runs under the lock.
#[derive(Debug, Default)]
pub struct PendingDrawing(Mutex<Drawing>);

impl PendingDrawing {
    /// Removes the drawing, cut to the size of a message.
    pub(crate) fn take(&mut self) -> Drawing {
        let mut drawing = std::mem::take(self.0.get_mut().unwrap_or_else(PoisonError::into_inner));
        if !drawing.is_empty() {
            drawing.shrink_to_limit();
        }
        drawing
    }

    fn change(&self, change: impl FnOnce(&mut Drawing)) {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }
}
