//! How a game ended: `Outcome`, `Placing` and `Death`.

use pyo3::prelude::*;

/// When and how a snake died.
#[pyclass(module = "snakefest", frozen, get_all, eq)]
#[derive(Clone, PartialEq)]
pub struct Death {
    tick: u32,
    cause: String,
    by: Option<usize>,
}

#[pymethods]
impl Death {
    fn __repr__(&self) -> String {
        let by = self.by.map_or("None".into(), |id| id.to_string());
        format!("Death(tick={}, cause='{}', by={by})", self.tick, self.cause)
    }
}

impl From<snake_shared::Death> for Death {
    fn from(death: snake_shared::Death) -> Self {
        Self { tick: death.tick, cause: death.cause.to_string(), by: death.by }
    }
}

/// How one snake did.
#[pyclass(module = "snakefest", frozen, get_all, eq)]
#[derive(Clone, PartialEq)]
pub struct Placing {
    id: usize,
    name: String,
    rank: usize,
    score: u32,
    late: u32,
    death: Option<Death>,
    fault: Option<String>,
}

#[pymethods]
impl Placing {
    fn __repr__(&self) -> String {
        let Self { id, name, rank, score, .. } = self;
        let death = self.death.as_ref().map_or("None".into(), Death::__repr__);
        format!("Placing(id={id}, name={name:?}, rank={rank}, score={score}, death={death})")
    }
}

impl From<&snake_shared::Placing> for Placing {
    fn from(placing: &snake_shared::Placing) -> Self {
        Self {
            id: placing.id,
            name: placing.name.clone(),
            rank: placing.rank,
            score: placing.score,
            late: placing.late,
            death: placing.death.map(Death::from),
            fault: placing.fault.clone(),
        }
    }
}

/// How a game ended. `results` is in the order of the snakes' ids.
#[pyclass(module = "snakefest", frozen, get_all, eq)]
#[derive(PartialEq)]
pub struct Outcome {
    game: u64,
    seed: u64,
    ticks: u32,
    results: Vec<Placing>,
    /// The snake that came first alone, if one did.
    winner: Option<Placing>,
}

#[pymethods]
impl Outcome {
    fn __repr__(&self) -> String {
        let results = self.results.iter().map(Placing::__repr__).collect::<Vec<_>>().join(", ");
        format!("Outcome(game={}, ticks={}, results=[{results}])", self.game, self.ticks)
    }
}

impl From<&snake_shared::Outcome> for Outcome {
    fn from(outcome: &snake_shared::Outcome) -> Self {
        Self {
            game: outcome.game.0,
            seed: outcome.seed.0,
            ticks: outcome.ticks,
            results: outcome.results.iter().map(Placing::from).collect(),
            winner: outcome.winner().map(Placing::from),
        }
    }
}
