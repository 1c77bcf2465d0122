use pyo3::{exceptions::PyRuntimeError, prelude::*, types::PyDict};
use snake_env::History;
use snake_shared::{Direction, MAX_SNAKES, Seed};

use crate::{
    arguments::{self, Any, value_error},
    pit::Pit,
    replay::Replay,
};

/// A whole game, in which apples fall. By default it has 2 snakes and the seed 0.
#[pyclass(module = "snakefest")]
pub struct Game {
    game: snake_shared::Game,
    seed: Seed,
    history: History,
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (snakes = None, seed = None, **rules))]
    fn new(
        snakes: Option<&Any<'_>>,
        seed: Option<&Any<'_>>,
        rules: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let snakes = snakes.map_or(Ok(2), |count| arguments::snake_count("snakes", count))?;
        let seed = seed.map_or(Ok(Seed(0)), arguments::seed)?;
        let game = snake_shared::Game::new(arguments::rules(rules)?, snakes, seed);
        Ok(Self { game: game.map_err(value_error)?, seed, history: History::default() })
    }

    /// A copy of the position now, as snake 1 sees it.
    #[getter]
    fn pit(&self) -> Pit {
        Pit::in_game(self.game.pit().clone(), 1, self.seed)
    }

    #[getter]
    fn is_over(&self) -> bool {
        self.game.pit().is_over()
    }

    /// Plays one tick with a turn for each snake, and then places apples.
    fn step(slf: &Bound<'_, Self>, turns: &Any<'_>) -> PyResult<()> {
        if slf.try_borrow()?.is_over() {
            return Err(PyRuntimeError::new_err("the game is over"));
        }
        let mut room = [Direction::North; MAX_SNAKES];
        // `turns` may be a generator that reads this game.
        let directions = arguments::directions(turns, slf.try_borrow()?.game.pit(), &mut room)?;
        let Self { game, history, .. } = &mut *slf.try_borrow_mut()?;
        game.step(directions);
        history.record(game.pit());
        Ok(())
    }

    /// The game so far.
    fn replay(&self) -> PyResult<Replay> {
        let pit = self.game.pit();
        let names = pit.snakes().map(|snake| format!("snake {}", snake.id())).collect();
        Replay::of_recording(self.history.replay(self.seed, pit, names))
    }
}
