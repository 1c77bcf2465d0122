//! The class `Pit`: the engine's position, as one snake sees it.

use std::{collections::HashSet, time::Instant};

use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::{
    exceptions::PyImportError,
    prelude::*,
    types::{PyDict, PyString},
};
use snake_client::in_process::InProcessPlayer;
use snake_env::Observation;
use snake_shared::{Coordinate, Death, Direction, MAX_SNAKES, Rules, Seed, SnakeState};

use crate::{
    arguments::{self, Any, Cell, DEFAULT_WINDOW, pair, value_error, wrong_type},
    canvas::{Canvas, SharedDrawing},
    search,
    snake::Snake,
    svg,
};

/// What a snake could be owed that ate on every tick of the longest game. The bots count on a length
/// that fits in 32 bits.
const MAX_GROWTH: u32 = 100_000_000;

/// A position in the engine that judges games. It prints as the drawing that `from_text` reads.
#[pyclass(module = "snakefest")]
#[derive(Clone)]
pub struct Pit {
    engine: snake_shared::Pit,
    me: usize,
    /// Seed your randomness from this, and the same game repeats exactly.
    #[pyo3(get)]
    seed: u32,
    due: Option<Instant>,
    /// Present on a tick of a live game that keeps drawings.
    pub drawing: Option<SharedDrawing>,
}

impl Pit {
    /// `me` is the id of one of the snakes.
    pub fn new(engine: snake_shared::Pit, me: usize, seed: u32, due: Option<Instant>) -> Self {
        Self { engine, me, seed, due, drawing: None }
    }

    /// A position in the game that began from `seed`, with no time limit.
    pub fn in_game(engine: snake_shared::Pit, me: usize, seed: Seed) -> Self {
        Self::new(engine, me, seed.bot_seed(me), None)
    }

    fn observe<'py>(&self, py: Python<'py>, observation: Observation) -> PyResult<Any<'py>> {
        let rules = self.engine.rules();
        let bytes = observation.of(&self.engine, self.me);
        Ok(array(py, &bytes)?.reshape(observation.shape(rules))?.into_any())
    }
}

#[pymethods]
impl Pit {
    /// Reads a board drawn as text, whose size replaces that of the rules. `me` is a snake's id.
    #[staticmethod]
    #[pyo3(signature = (text, *, me = None, **rules))]
    fn from_text(
        text: &Any<'_>,
        me: Option<&Any<'_>>,
        rules: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let text = arguments::text("text", text)?;
        let engine = snake_shared::Pit::from_text(arguments::rules(rules)?, &text)
            .map_err(|error| value_error(format!("text, {error}")))?;
        if engine.snakes().any(|snake| snake.growth() > MAX_GROWTH) {
            return Err(value_error(format!(
                "text: a snake's growth must be at most {MAX_GROWTH}"
            )));
        }
        let me = me.map_or(Ok(1), |me| arguments::snake_id("me", me, &engine))?;
        Ok(Self::new(engine, me, 0, None))
    }

    /// A pit that can be stepped without changing this one.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// Plays one tick, in place, with a turn for each snake. No new apples fall.
    fn step(slf: &Bound<'_, Self>, turns: &Any<'_>) -> PyResult<()> {
        let mut room = [Direction::North; MAX_SNAKES];
        // `turns` may be a generator that reads this pit.
        let directions = arguments::directions(turns, &slf.try_borrow()?.engine, &mut room)?;
        slf.try_borrow_mut()?.engine.step(directions);
        Ok(())
    }

    /// A copy in which `me` is the snake with this id.
    fn seen_by(&self, snake: &Any<'_>) -> PyResult<Self> {
        Ok(Self { me: arguments::snake_id("snake", snake, &self.engine)?, ..self.clone() })
    }

    /// The snake that is being steered.
    #[getter]
    fn me(&self) -> Snake {
        self.engine.snake(self.me).into()
    }

    /// Draws on this tick of the replay, as in `pit.draw.mark((3, 4), "red")`.
    #[getter]
    fn draw(&self) -> Canvas {
        Canvas { drawing: self.drawing.clone(), board_size: self.engine.size() }
    }

    /// Every snake, the dead too, in the order of their ids.
    #[getter]
    fn snakes(&self) -> Vec<Snake> {
        self.engine.snakes().map(Snake::from).collect()
    }

    #[getter]
    fn apples(&self) -> Vec<Cell> {
        self.engine.apples().iter().copied().map(pair).collect()
    }

    /// The cells that will hold a body on the next tick.
    #[getter]
    fn blocked(&self) -> HashSet<Cell> {
        let bodies = self.engine.snakes().flat_map(|snake| snake.body());
        bodies.filter(|&cell| !self.engine.is_safe(cell)).map(pair).collect()
    }

    #[getter]
    fn width(&self) -> u32 {
        self.engine.rules().width
    }

    #[getter]
    fn height(&self) -> u32 {
        self.engine.rules().height
    }

    #[getter]
    fn tick(&self) -> u32 {
        self.engine.tick()
    }

    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arguments::rules_dict(py, self.engine.rules())
    }

    /// The time that is now left to answer, or None if there is no limit.
    #[getter]
    fn due_in_ms(&self) -> Option<u64> {
        self.due.map(|due| due.saturating_duration_since(Instant::now()).as_millis() as u64)
    }

    /// Whether the game has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.engine.is_over()
    }

    /// The rank of the snake with this id if the game ended now. Equals share a rank.
    fn rank(&self, snake: &Any<'_>) -> PyResult<usize> {
        Ok(self.engine.rank(arguments::snake_id("snake", snake, &self.engine)?))
    }

    /// Whether `cell` has no wall or body on the next tick. Another head may still go there.
    fn is_safe(&self, cell: &Any<'_>) -> PyResult<bool> {
        Ok(self.engine.is_safe(arguments::cell("cell", cell)?))
    }

    /// The directions in which `me`, or the snake with this id, meets no wall or body.
    #[pyo3(signature = (snake = None))]
    fn safe_directions(
        &self,
        py: Python<'_>,
        snake: Option<&Any<'_>>,
    ) -> PyResult<Vec<Py<PyString>>> {
        let id = snake.map_or(Ok(self.me), |id| arguments::snake_id("snake", id, &self.engine))?;
        let Some(head) = self.engine.snake(id).head() else { return Ok(Vec::new()) };
        let safe = Direction::ALL.into_iter().filter(|&it| self.engine.is_safe(head.step(it)));
        Ok(safe.map(|direction| arguments::word(py, direction)).collect())
    }

    /// Puts an apple on `cell`, unless it is taken or off the board. Returns whether it did.
    fn place_apple(&mut self, cell: &Any<'_>) -> PyResult<bool> {
        Ok(self.engine.place_apple(arguments::cell("cell", cell)?))
    }

    /// The fewest moves from `start` to each cell that it can reach, nearest first.
    fn flood_fill<'py>(&self, start: &Any<'py>) -> PyResult<Bound<'py, PyDict>> {
        let moves = PyDict::new(start.py());
        for it in search::reach(&self.engine, arguments::cell("start", start)?, |_, _| false) {
            moves.set_item(pair(it.cell), it.moves)?;
        }
        Ok(moves)
    }

    /// How many cells `flood_fill` would give. It stops counting at `enough`.
    #[pyo3(signature = (start, enough = None))]
    fn room(&self, start: &Any<'_>, enough: Option<&Any<'_>>) -> PyResult<u64> {
        let start = arguments::cell("start", start)?;
        let enough =
            enough.map_or(Ok(u64::MAX), |it| arguments::whole("enough", it, 0..=u64::MAX))?;
        let reached = search::reach(&self.engine, start, |_, count| count as u64 >= enough);
        Ok(enough.min(reached.len() as u64))
    }

    /// The cells after `start` on a shortest path to `goal`, or None if there is no path. `goal` is
    /// a cell, or several cells of which the nearest is taken.
    fn shortest_path(&self, start: &Any<'_>, goal: &Any<'_>) -> PyResult<Option<Vec<Cell>>> {
        let start = arguments::cell("start", start)?;
        let mut goals = match arguments::cell("goal", goal) {
            Ok(cell) => vec![cell],
            Err(_) => {
                let cells = goal.try_iter();
                let cells =
                    cells.map_err(|_| wrong_type("goal", "a cell or several cells", goal))?;
                cells.map(|cell| arguments::cell("each goal", &cell?)).collect::<PyResult<_>>()?
            }
        };
        goals.sort_unstable();
        let path = search::shortest_path(&self.engine, start, &goals);
        Ok(path.map(|path| path.into_iter().map(pair).collect()))
    }

    /// The cells round the head of `me`, as the environments give them. `size` is 11 by default.
    #[pyo3(signature = (size = None))]
    fn window<'py>(&self, py: Python<'py>, size: Option<&Any<'_>>) -> PyResult<Any<'py>> {
        let size = size.map_or(Ok(DEFAULT_WINDOW), |size| arguments::window_size("size", size))?;
        self.observe(py, Observation::Window(size))
    }

    /// The same, with the mark on the apple that `me` is best placed to race for.
    #[pyo3(signature = (size = None))]
    fn race_window<'py>(&self, py: Python<'py>, size: Option<&Any<'_>>) -> PyResult<Any<'py>> {
        let size = size.map_or(Ok(DEFAULT_WINDOW), |size| arguments::window_size("size", size))?;
        self.observe(py, Observation::RaceWindow(size))
    }

    /// The whole board as `me` sees it, as the environments give it.
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        self.observe(py, Observation::Planes)
    }

    /// For each of `TURNS`, 1 if it is safe for `me`, as the environments give it.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i8>>> {
        array(py, &snake_env::safe_turns(&self.engine, self.me))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.engine == other.engine
    }

    fn __str__(&self) -> String {
        self.engine.to_string()
    }

    fn __repr__(&self) -> String {
        let (tick, snakes) = (self.tick(), self.engine.snakes().len());
        format!(
            "<Pit {}x{} at tick {tick}, snake {} of {snakes}>",
            self.width(),
            self.height(),
            self.me
        )
    }

    fn _repr_svg_(&self) -> String {
        svg::position(&self.engine)
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Any<'_>) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, (String,))> {
        let Self { engine, me, seed, .. } = self;
        let snakes = engine.snakes().map(|snake| {
            let SnakeState { body, heading, growth, health, score, death, .. } = snake.state();
            (body, heading, growth, health, score, death)
        });
        let apples = engine.apples().to_vec();
        let pickled: Pickled =
            (*engine.rules(), engine.tick(), snakes.collect(), apples, *me, *seed);
        let unpickle = py.import("snakefest._native")?.getattr("unpickle_pit")?;
        Ok((unpickle, (serde_json::to_string(&pickled).map_err(value_error)?,)))
    }
}

/// A pit's rules, tick, snakes, apples, `me` and seed.
type Pickled = (Rules, u32, Vec<PickledSnake>, Vec<Coordinate>, usize, u32);
type PickledSnake = (Vec<Coordinate>, Direction, u32, Option<u32>, u32, Option<Death>);

#[pyfunction]
pub fn unpickle_pit(state: &str) -> PyResult<Pit> {
    let (rules, tick, snakes, apples, me, seed): Pickled =
        serde_json::from_str(state).map_err(value_error)?;
    let restore = |(body, heading, growth, health, score, death): PickledSnake| {
        let mut snake = SnakeState::new(body, heading);
        (snake.growth, snake.health, snake.score, snake.death) = (growth, health, score, death);
        snake
    };
    let snakes: Vec<_> = snakes.into_iter().map(restore).collect();
    let engine = snake_shared::Pit::new(rules, tick, &snakes, &apples).map_err(value_error)?;
    Ok(Pit::new(engine, me.clamp(1, snakes.len()), seed, None))
}

/// The direction that the house bot called `bot` would give `pit.me`, or the snake with this id.
#[pyfunction]
#[pyo3(signature = (bot, pit, snake = None))]
pub fn house_turn(bot: &Any<'_>, pit: &Any<'_>, snake: Option<&Any<'_>>) -> PyResult<Py<PyString>> {
    let py = pit.py();
    let bot = arguments::house_bot("bot", bot)?;
    let pit = pit.cast::<Pit>().map_err(|_| wrong_type("pit", "a snakefest.Pit", pit))?;
    let Pit { engine, me, seed, due, .. } = pit.try_borrow()?.clone();
    let id = snake.map_or(Ok(me), |id| arguments::snake_id("snake", id, &engine))?;
    // The bot is new for each call, so with one seed it would make the same choice on every tick.
    let seed = Seed(seed.into()).derive("tick", engine.tick().into()).bot_seed(id);
    let ask = || InProcessPlayer::in_pit(bot.player(), &engine, id, seed).direction(&engine, due);
    Ok(arguments::word(py, py.detach(ask)))
}

/// The numpy crate panics if numpy is missing, so that is checked first.
fn array<'py, T: Element>(py: Python<'py>, items: &[T]) -> PyResult<Bound<'py, PyArray1<T>>> {
    py.import(pyo3::intern!(py, "numpy")).map_err(|cause| {
        let error = PyImportError::new_err("observations need numpy: run pip install numpy");
        error.set_cause(py, Some(cause));
        error
    })?;
    Ok(PyArray1::from_slice(py, items))
}
