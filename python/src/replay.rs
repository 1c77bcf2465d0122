//! The class `Replay`.

use std::{fs::File, io::Read, path::PathBuf};

use pyo3::{
    exceptions::{PyIndexError, PyOSError, PyRuntimeError},
    prelude::*,
    pybacked::PyBackedBytes,
    types::{PyBytes, PyDict, PyString},
};
use snake_shared::{
    ReplayError,
    replay::{Keyframes, MAX_BYTES},
};

use crate::{
    arguments::{self, Any, value_error, wrong_type},
    outcome::Outcome,
    pit::Pit,
    svg,
};

const MIN_KEYFRAME_INTERVAL: u32 = 32;

/// A stored game: a sequence of (position, the turns taken from it), with one for each tick.
#[pyclass(module = "snakefest", frozen, sequence)]
pub struct Replay {
    bytes: Vec<u8>,
    replay: snake_shared::Replay,
    keyframes: Keyframes,
    last: snake_shared::Pit,
}

impl Replay {
    /// Plays the game through, so that no later use of it can fail.
    fn verified(bytes: Vec<u8>) -> Result<Self, ReplayError> {
        let replay = snake_shared::Replay::from_bytes(&bytes)?;
        let last = replay.verify()?;
        let keyframes = Keyframes::new(&replay, MIN_KEYFRAME_INTERVAL, |_| {})?;
        Ok(Self { bytes, replay, keyframes, last })
    }

    pub fn of_recording(bytes: Option<Vec<u8>>) -> PyResult<Self> {
        let no_tick =
            || PyRuntimeError::new_err("this game has no replay: no tick has been played");
        Self::verified(bytes.ok_or_else(no_tick)?).map_err(value_error)
    }

    fn wrap(&self, pit: &snake_shared::Pit) -> Pit {
        Pit::in_game(pit.clone(), 1, self.replay.outcome().seed)
    }
}

#[pymethods]
impl Replay {
    /// Reads a .replay file, and checks that its moves give its result.
    #[staticmethod]
    fn load(path: &Any<'_>) -> PyResult<Self> {
        let file = file_name(path)?;
        let mut bytes = Vec::new();
        File::open(&file)
            .and_then(|opened| opened.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| os_error(&error, path))?;
        let replay = path.py().detach(|| Self::verified(bytes));
        replay.map_err(|error| value_error(format!("{}: {error}", file.display())))
    }

    /// Reads the contents of a .replay file.
    #[staticmethod]
    fn from_bytes(data: &Any<'_>) -> PyResult<Self> {
        let bytes: PyBackedBytes = data.extract().map_err(|_| wrong_type("data", "bytes", data))?;
        Self::verified(bytes.to_vec()).map_err(|error| value_error(format!("data: {error}")))
    }

    /// Writes a .replay file.
    fn save(&self, path: &Any<'_>) -> PyResult<()> {
        std::fs::write(file_name(path)?, &self.bytes).map_err(|error| os_error(&error, path))
    }

    #[getter]
    fn outcome(&self) -> Outcome {
        self.replay.outcome().into()
    }

    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arguments::rules_dict(py, self.last.rules())
    }

    /// The position at the end, from which no turn was taken.
    #[getter]
    fn last(&self) -> Pit {
        self.wrap(&self.last)
    }

    /// The game as an animated SVG image.
    fn to_svg(&self) -> String {
        svg::animation(&self.replay)
    }

    fn _repr_svg_(&self) -> String {
        self.to_svg()
    }

    fn __len__(&self) -> usize {
        self.last.tick() as usize
    }

    fn __getitem__(&self, tick: &Any<'_>) -> PyResult<(Pit, Vec<Option<Py<PyString>>>)> {
        let ticks = i64::from(self.last.tick());
        let asked: i64 = tick.extract().map_err(|_| wrong_type("tick", "a whole number", tick))?;
        let index = if asked < 0 { asked + ticks } else { asked };
        if !(0..ticks).contains(&index) {
            return Err(PyIndexError::new_err(format!("no tick {asked}: the replay has {ticks}")));
        }
        let mut playback = self.keyframes.nearest(index as u32).clone();
        for _ in playback.pit().tick()..index as u32 {
            playback.advance().map_err(value_error)?;
        }
        let before = playback.pit().clone();
        playback.advance().map_err(value_error)?;
        let turns = before.snakes().zip(playback.pit().snakes()).map(|(before, after)| {
            before.is_alive().then(|| arguments::word(tick.py(), after.heading()))
        });
        Ok((self.wrap(&before), turns.collect()))
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        let builtins = this.py().import("builtins")?;
        let ticks = builtins.call_method1("range", (this.get().__len__(),))?;
        builtins.call_method1("map", (this.getattr("__getitem__")?, ticks))
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.bytes)
    }

    fn __repr__(&self) -> String {
        let results = &self.replay.outcome().results;
        let names: Vec<_> = results.iter().map(|placing| placing.name.as_str()).collect();
        format!("<Replay of {} ticks: {}>", self.last.tick(), names.join(", "))
    }
}

fn file_name(path: &Any<'_>) -> PyResult<PathBuf> {
    path.extract().map_err(|_| wrong_type("path", "a file's name", path))
}

/// The error that `open` would raise, which names the file.
fn os_error(error: &std::io::Error, path: &Any<'_>) -> PyErr {
    let path = path.to_string();
    match error.raw_os_error() {
        // On Windows the number is not an errno, and goes in the fourth place.
        Some(number) if cfg!(windows) => PyOSError::new_err((0, error.to_string(), path, number)),
        Some(number) => PyOSError::new_err((number, error.to_string(), path)),
        None => PyOSError::new_err(format!("{path}: {error}")),
    }
}
