//! A position, and the rules that step it.

mod cell;
mod drawing;
mod ending;
mod grid;
mod position;
mod prefetch;
mod record;
mod snake;
mod step;

pub use self::{
    cell::content,
    drawing::DrawingError,
    grid::Pit,
    position::{PositionError, SnakeState},
    prefetch::Prefetch,
    snake::Snake,
};
