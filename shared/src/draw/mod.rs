//! What bots draw with their turns, and the file that holds a game's drawings. The contract is
//! docs/reference/drawings.md.
//!
//! For the workspace alone, apart from the items that the crate's root exports.

mod drawing;
mod file;
mod heat;
mod shape;

pub use self::{
    drawing::{Drawing, MAX_DRAWING_BYTES, json_size},
    file::{
        DrawingsFile, DrawingsFileError, MAX_SNAKE_BYTES, SnakeDrawings, TickDrawing, file_header,
    },
    heat::Heat,
    shape::{Cells, Color, Shape},
};
