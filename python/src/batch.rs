//! The class behind all three training environments: pits that write into numpy's arrays.

use std::sync::{Mutex, PoisonError};

use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn};
use pyo3::{
    exceptions::PyRuntimeError,
    prelude::*,
    types::{PyDict, PyList, PyTuple},
};
use snake_env::{Episode, Observation, Outputs, Rewards, Settings};

use crate::{
    arguments::{self, Any, value_error, wrong_type, wrong_value},
    pit::Pit,
    replay::Replay,
};

const MAX_PITS: u64 = 1 << 20;
const MAX_THREADS: u64 = 256;

/// The mutex is never locked: it only lets Python's threads share bots that are not `Sync`.
/// PyO3 already refuses a call while another is under way.
#[pyclass(module = "snakefest._native")]
pub struct Batch(Mutex<snake_env::Batch>);

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (*, pits, learners, opponents, observation, window, rewards, threads, record, rules))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
    fn new(
        pits: &Any<'_>,
        learners: &Any<'_>,
        opponents: &Any<'_>,
        observation: &Any<'_>,
        window: &Any<'_>,
        rewards: [f32; 5],
        threads: Option<&Any<'_>>,
        record: bool,
        rules: &Bound<'_, PyDict>,
    ) -> PyResult<Self> {
        if !opponents.is_instance_of::<PyList>() && !opponents.is_instance_of::<PyTuple>() {
            return Err(wrong_type("opponents", "a list of house bots' names", opponents));
        }
        let opponents = opponents.try_iter()?.map(|name| arguments::house_bot("opponents", &name?));
        let window = arguments::window_size("window", window)?;
        let [apple, death, tick, win, loss] = rewards;
        let settings = Settings {
            rules: arguments::rules(Some(rules))?,
            learners: arguments::snake_count("snakes", learners)?,
            opponents: opponents.collect::<PyResult<_>>()?,
            observation: match arguments::text("observation", observation)?.as_str() {
                "window" => Observation::Window(window),
                "race_window" => Observation::RaceWindow(window),
                "planes" => Observation::Planes,
                _ => {
                    return Err(wrong_value(
                        "observation",
                        "window, race_window or planes",
                        observation,
                    ));
                }
            },
            rewards: Rewards { apple, death, tick, win, loss },
            record,
        };
        let pits = arguments::whole("pits", pits, 1..=MAX_PITS)? as usize;
        let threads = match threads {
            Some(threads) => arguments::whole("threads", threads, 1..=MAX_THREADS)? as usize,
            None => std::thread::available_parallelism().map_or(1, usize::from),
        };
        Ok(Self(Mutex::new(snake_env::Batch::new(settings, pits, threads).map_err(value_error)?)))
    }

    /// The shape of the array of observations.
    #[getter]
    fn shape(&mut self) -> Vec<usize> {
        let batch = self.batch();
        let Settings { rules, learners, observation, .. } = batch.settings();
        [vec![batch.episodes().len() * learners], observation.shape(rules)].concat()
    }

    fn reset(&mut self, seed: &Any<'_>, arrays: &Bound<'_, PyTuple>) -> PyResult<()> {
        let seed = arguments::seed(seed)?;
        let batch = self.batch();
        write_into(arrays, |out| batch.reset(seed, out))
    }

    fn step(
        &mut self,
        actions: &Bound<'_, PyArray1<i64>>,
        arrays: &Bound<'_, PyTuple>,
    ) -> PyResult<()> {
        let actions = actions.try_readonly().map_err(value_error)?;
        let actions = actions.as_slice().map_err(value_error)?;
        let batch = self.batch();
        write_into(arrays, |out| batch.step(actions, out))
    }

    /// A copy of the position, as the learner in this row sees it.
    fn pit(&mut self, row: &Any<'_>) -> PyResult<Pit> {
        let (_, episode, learner) = self.row(row)?;
        Ok(Pit::in_game(episode.pit().clone(), episode.snake_of(learner), episode.seed()))
    }

    /// The game so far of the learner in this row.
    fn replay(&mut self, row: &Any<'_>) -> PyResult<Replay> {
        let (settings, episode, _) = self.row(row)?;
        if !settings.record {
            return Err(PyRuntimeError::new_err(
                "for replays, make the environment with record=True",
            ));
        }
        Replay::of_recording(episode.replay(settings))
    }
}

impl Batch {
    fn batch(&mut self) -> &mut snake_env::Batch {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The settings, the row's pit, and which of that pit's learners it is.
    fn row(&mut self, row: &Any<'_>) -> PyResult<(&Settings, &Episode, usize)> {
        let batch = self.batch();
        let learners = batch.settings().learners;
        let rows = batch.episodes().len() * learners;
        let row = arguments::whole("row", row, 0..=rows as u64 - 1)? as usize;
        Ok((batch.settings(), &batch.episodes()[row / learners], row % learners))
    }
}

/// Runs `write` with the GIL released. The order of `arrays` is that of `Arrays` in `_pits.py`.
fn write_into(
    arrays: &Bound<'_, PyTuple>,
    write: impl FnOnce(Outputs<'_>) -> Result<(), String> + Send,
) -> PyResult<()> {
    let mut observations = borrow(arrays, 0)?;
    let mut masks = borrow(arrays, 1)?;
    let mut rewards = borrow(arrays, 2)?;
    let mut terminated = borrow(arrays, 3)?;
    let mut truncated = borrow(arrays, 4)?;
    let mut playing = borrow(arrays, 5)?;
    let mut ate = borrow(arrays, 6)?;
    let mut died = borrow(arrays, 7)?;
    let mut scores = borrow(arrays, 8)?;
    let mut ranks = borrow(arrays, 9)?;
    let out = Outputs {
        observations: observations.as_slice_mut()?,
        masks: masks.as_slice_mut()?.as_chunks_mut().0,
        rewards: rewards.as_slice_mut()?,
        terminated: terminated.as_slice_mut()?,
        truncated: truncated.as_slice_mut()?,
        playing: playing.as_slice_mut()?,
        ate: ate.as_slice_mut()?,
        died: died.as_slice_mut()?,
        scores: scores.as_slice_mut()?,
        ranks: ranks.as_slice_mut()?,
    };
    arrays.py().detach(|| write(out)).map_err(value_error)
}

fn borrow<'py, T: Element>(
    arrays: &Bound<'py, PyTuple>,
    index: usize,
) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    let array = arrays.get_item(index)?.cast_into::<PyArrayDyn<T>>()?;
    let refused = |error| value_error(format!("the environment cannot write its arrays: {error}"));
    array.try_readwrite().map_err(refused)
}
