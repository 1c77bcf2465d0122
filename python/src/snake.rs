use pyo3::{prelude::*, types::PyString};
use snake_shared::SnakeState;

use crate::{
    arguments::{Cell, pair, word},
    outcome::Death,
};

/// One snake at one tick. It does not change when its pit is stepped.
#[pyclass(module = "snakefest", frozen, eq)]
#[derive(PartialEq)]
pub struct Snake {
    /// Its number, from 1.
    #[pyo3(get)]
    id: usize,
    /// Its cells plus the growth that it is owed, which is what a head-on compares.
    #[pyo3(get)]
    length: u32,
    state: SnakeState,
}

impl From<snake_shared::Snake<'_>> for Snake {
    fn from(snake: snake_shared::Snake<'_>) -> Self {
        Self { id: snake.id(), length: snake.length(), state: snake.state() }
    }
}

#[pymethods]
impl Snake {
    /// Its cells, head first. Empty once it is dead.
    #[getter]
    fn body(&self) -> Vec<Cell> {
        self.state.body.iter().copied().map(pair).collect()
    }

    /// Its first cell, or None once it is dead.
    #[getter]
    fn head(&self) -> Option<Cell> {
        self.state.body.first().copied().map(pair)
    }

    /// north, east, south or west.
    #[getter]
    fn heading(&self, py: Python<'_>) -> Py<PyString> {
        word(py, self.state.heading)
    }

    /// The ticks for which its tail stays put.
    #[getter]
    fn growth(&self) -> u32 {
        self.state.growth
    }

    /// The ticks that it lasts without food, or None where hunger is off.
    #[getter]
    fn health(&self) -> Option<u32> {
        self.state.health
    }

    /// Apples eaten.
    #[getter]
    fn score(&self) -> u32 {
        self.state.score
    }

    #[getter]
    fn alive(&self) -> bool {
        !self.state.body.is_empty()
    }

    /// How it died, or None while it lives.
    #[getter]
    fn death(&self) -> Option<Death> {
        self.state.death.map(Death::from)
    }

    fn __repr__(&self) -> String {
        let SnakeState { heading, growth, score, .. } = self.state;
        let (id, body) = (self.id, self.body());
        format!(
            "Snake(id={id}, body={body:?}, heading='{heading}', growth={growth}, score={score})"
        )
    }
}
