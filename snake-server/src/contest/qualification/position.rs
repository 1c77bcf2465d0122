//! A set position, and the judging of what a bot does with it. The goals are snake 1's.

use std::fmt;

use snake_shared::{Direction, Pit, Snake, Turn, wire::Steer};

/// The most ticks that a goal may look ahead.
pub const MAX_TICKS: u32 = 1_000;
/// The positions searched for a way to pass a test. If that finds no proof, the test is accepted.
const SEARCH_BUDGET: u32 = 20_000;
const RUNS_SHOWN: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub name: String,
    pub pit: Pit,
    /// All of them must be met.
    pub goals: Vec<Goal>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Be alive after this many ticks.
    Survive(u32),
    /// Eat within this many ticks.
    Eat(u32),
    /// Make one of these the first move.
    Go(Vec<Steer>),
}

/// How a position's game stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    Open,
    Met,
    /// Says why.
    Failed(String),
}

impl Position {
    /// Judges the game at `now`. Call it on each tick until it is no longer open.
    pub fn judge(&self, now: &Pit) -> Progress {
        let mut progress = Progress::Met;
        for goal in &self.goals {
            match goal.judge(&self.pit, now) {
                Progress::Met => {}
                Progress::Open => progress = Progress::Open,
                failed @ Progress::Failed(_) => return failed,
            }
        }
        progress
    }

    /// False if no bot could pass, which is a mistake in the test.
    pub fn can_be_passed(&self) -> bool {
        let mut open = vec![self.pit.clone()];
        for _ in 0..SEARCH_BUDGET / (1 + self.pit.size().x * self.pit.size().y / 4096) as u32 {
            let Some(pit) = open.pop() else { return false };
            for turn in Turn::ALL {
                let mut directions: Vec<_> =
                    pit.snakes().map(|snake| safe_move(&pit, snake)).collect();
                directions[0] = pit.snake(1).heading().turned(turn);
                let mut next = pit.clone();
                next.step(&directions);
                match self.judge(&next) {
                    Progress::Met => return true,
                    Progress::Open => open.push(next),
                    Progress::Failed(_) => {}
                }
            }
        }
        true
    }
}

/// How a position's other snakes move: straight on if that is safe, or else left, or else right.
pub fn safe_move(pit: &Pit, snake: Snake<'_>) -> Direction {
    let mut directions = Turn::ALL.into_iter().map(|turn| snake.heading().turned(turn));
    let safe = snake
        .head()
        .and_then(|head| directions.find(|&direction| pit.is_safe(head.step(direction))));
    safe.unwrap_or(snake.heading())
}

/// The same position, with snake 1 and snake `id` in each other's seats.
pub fn with_first_snake_as(pit: &Pit, id: usize) -> Pit {
    let mut snakes: Vec<_> = pit.snakes().map(Snake::state).collect();
    snakes.swap(0, id - 1);
    for killer in snakes.iter_mut().filter_map(|snake| snake.death.as_mut()?.by.as_mut()) {
        *killer = match *killer {
            1 => id,
            other if other == id => 1,
            other => other,
        };
    }
    Pit::new(*pit.rules(), pit.tick(), &snakes, pit.apples()).expect("only the order has changed")
}

/// Such as "east 3, north".
pub fn describe_route(moves: &[Direction]) -> String {
    let describe_run = |run: &[Direction]| match run.len() {
        1 => run[0].to_string(),
        ticks => format!("{} {ticks}", run[0]),
    };
    let mut runs = moves.chunk_by(|a, b| a == b).map(describe_run);
    let shown: Vec<_> = runs.by_ref().take(RUNS_SHOWN).collect();
    shown.join(", ") + if runs.next().is_some() { "…" } else { "" }
}

impl Goal {
    fn judge(&self, start: &Pit, now: &Pit) -> Progress {
        let (before, snake, tick) = (start.snake(1), now.snake(1), now.tick());
        let failed = |what: String| Progress::Failed(format!("it had to {self}, and {what}"));
        let death = snake.death().map(|death| {
            let what = death.describe(|_| None);
            format!("{what} going {} at tick {}", snake.heading(), death.tick)
        });
        match (self, death) {
            _ if tick == 0 => Progress::Open,
            (Self::Go(directions), _) => {
                let taken =
                    |direction: &Steer| direction.applied_to(before.heading()) == snake.heading();
                if tick > 1 || directions.iter().any(taken) {
                    Progress::Met
                } else {
                    failed(format!("went {}", snake.heading()))
                }
            }
            (&Self::Survive(ticks), _) if tick > ticks => Progress::Met,
            (Self::Eat(_), _) if snake.score() > before.score() => Progress::Met,
            (_, Some(death)) => failed(death),
            // A game that ends early has been survived.
            (&Self::Survive(ticks), None) if tick == ticks || now.is_over() => Progress::Met,
            (&Self::Eat(ticks), None) if tick >= ticks || now.is_over() => failed("did not".into()),
            _ => Progress::Open,
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Survive(1) => f.write_str("survive the next tick"),
            Self::Survive(ticks) => write!(f, "survive {ticks} ticks"),
            Self::Eat(1) => f.write_str("eat on the next tick"),
            Self::Eat(ticks) => write!(f, "eat within {ticks} ticks"),
            Self::Go(directions) => {
                let names: Vec<_> = directions.iter().map(|direction| direction.name()).collect();
                write!(f, "go {}", names.join(" or "))
            }
        }
    }
}
