//! The extension module `snakefest._native`. `snakefest/_native.pyi` has its types.
//!
//! It only translates: the rules, the protocol and the bots are those of the other crates.
#![cfg(feature = "extension")]

mod arguments;
mod batch;
mod canvas;
mod connection;
mod game;
mod outcome;
mod pit;
mod replay;
mod search;
mod snake;
mod svg;

use pyo3::{prelude::*, types::PyTuple};
use snake_bot::Strategy;
use snake_shared::{Direction, Turn};

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("DIRECTIONS", PyTuple::new(py, Direction::ALL.map(|it| it.to_string()))?)?;
    module.add("TURNS", PyTuple::new(py, Turn::ALL.map(|turn| turn.to_string()))?)?;
    module.add("HOUSE_BOTS", PyTuple::new(py, Strategy::ALL.iter().map(|bot| bot.name()))?)?;
    module.add("PLANES", PyTuple::new(py, snake_env::PLANES)?)?;
    module.add("WINDOW_CELLS", PyTuple::new(py, snake_env::WINDOW_CELLS)?)?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<canvas::Canvas>()?;
    module.add_class::<game::Game>()?;
    module.add_class::<outcome::Death>()?;
    module.add_class::<outcome::Outcome>()?;
    module.add_class::<outcome::Placing>()?;
    module.add_class::<pit::Pit>()?;
    module.add_class::<replay::Replay>()?;
    module.add_class::<snake::Snake>()?;
    module.add_function(wrap_pyfunction!(connection::play, module)?)?;
    module.add_function(wrap_pyfunction!(pit::house_turn, module)?)?;
    module.add_function(wrap_pyfunction!(pit::unpickle_pit, module)?)
}
