//! The class `Canvas`, which is `pit.draw`: what a bot shows of its thinking in the replay.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::{
    prelude::*,
    types::{PyMapping, PyString},
};
use snake_shared::{Color, Coordinate, Drawing, Heat, Shape};

use crate::arguments::{self, Any, wrong_type};

/// More cells than any board has, so that an endless generator ends.
const MAX_CELLS: usize = 256 * 256 + 1;

/// One tick's drawing, which a pit shares with its copies.
#[derive(Clone, Default)]
pub struct SharedDrawing(Arc<Mutex<Drawing>>);

impl SharedDrawing {
    pub fn take(&self) -> Drawing {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Draws on this tick of the replay. A color is red, orange, yellow, green, blue, purple or white.
/// With any other, or none, it is the snake's own.
///
/// Arguments are checked even where nothing is kept, so a mistake shows in a unit test too.
#[pyclass(frozen, module = "snakefest")]
pub struct Canvas {
    /// `None` if drawings are not kept.
    pub drawing: Option<SharedDrawing>,
    pub board_size: Coordinate,
}

#[pymethods]
impl Canvas {
    /// Whether anyone will see the drawing. Ask before computing something only to draw it.
    #[getter]
    fn enabled(&self) -> bool {
        self.drawing.is_some()
    }

    /// Marks one cell, or several.
    #[pyo3(signature = (cells, color = None))]
    fn mark(&self, cells: &Any<'_>, color: Option<&Any<'_>>) -> PyResult<()> {
        let mark = shape(cells, color)?;
        self.change(|drawing| drawing.marks.extend(mark));
        Ok(())
    }

    /// Draws a line through the cells, in order.
    #[pyo3(signature = (cells, color = None))]
    fn path(&self, cells: &Any<'_>, color: Option<&Any<'_>>) -> PyResult<()> {
        let path = shape(cells, color)?;
        self.change(|drawing| drawing.paths.extend(path));
        Ok(())
    }

    /// Shades cells by number. Give {cell: number}, grid[y][x], or a function of a cell.
    fn heat(&self, values: &Any<'_>) -> PyResult<()> {
        let heat = Heat::new(self.board_size, heat_values(values, self.board_size)?);
        self.change(|drawing| drawing.heat = heat);
        Ok(())
    }

    /// Shows `str(text)` beside the board.
    fn note(&self, text: &Any<'_>) -> PyResult<()> {
        let text = text.str()?;
        let text = text.to_string_lossy();
        self.change(|drawing| drawing.add_note(&text));
        Ok(())
    }
}

impl Canvas {
    fn change(&self, change: impl FnOnce(&mut Drawing)) {
        if let Some(SharedDrawing(drawing)) = &self.drawing {
            change(&mut drawing.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}

/// `None` draws nothing, since that is what a search that fails returns.
fn shape(cells: &Any<'_>, color: Option<&Any<'_>>) -> PyResult<Option<Shape>> {
    let color = color.map(|color| arguments::text("color", color)).transpose()?;
    let color = color.as_deref().and_then(Color::named);
    if cells.is_none() {
        return Ok(None);
    }
    if let Ok(cell) = arguments::cell("cells", cells) {
        return Ok(Shape::new(cell, color));
    }
    let items = cells.try_iter().ok().filter(|_| !cells.is_instance_of::<PyString>());
    let items =
        items.ok_or_else(|| wrong_type("cells", "a cell (x, y) or a list of them", cells))?;
    let cells = items.take(MAX_CELLS).map(|cell| arguments::cell("each of cells", &cell?));
    Ok(Shape::new(cells.collect::<PyResult<Vec<_>>>()?, color))
}

fn heat_values(values: &Any<'_>, size: Coordinate) -> PyResult<Vec<(Coordinate, f64)>> {
    let mut numbers = Vec::new();
    let mut add = |cell, value: Any<'_>| {
        if !value.is_none() {
            let wrong = |_| wrong_type("each of values", "a number or None", &value);
            numbers.push((cell, value.extract::<f64>().map_err(wrong)?));
        }
        PyResult::Ok(())
    };
    if let Ok(mapping) = values.cast::<PyMapping>() {
        for item in mapping.items()? {
            add(arguments::cell("each key of values", &item.get_item(0)?)?, item.get_item(1)?)?;
        }
    } else if values.is_callable() {
        for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
            add(Coordinate::new(x, y), values.call1(((x, y),))?)?;
        }
    } else {
        let wrong = |_| wrong_type("values", "{cell: number}, grid[y][x] or a function", values);
        for (y, row) in (0..size.y).zip(values.try_iter().map_err(wrong)?) {
            for (x, value) in (0..size.x).zip(row?.try_iter().map_err(wrong)?) {
                add(Coordinate::new(x, y), value?)?;
            }
        }
    }
    Ok(numbers)
}
