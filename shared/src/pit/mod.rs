//! A position, and the rules that step it.

mod cell;
mod drawing;
mod ending;
mod grid;
mod position;
mod record;
mod snake;
mod step;

pub use self::{
    drawing::DrawingError,
    grid::Pit,
    position::{PositionError, SnakeState},
    snake::Snake,
};
