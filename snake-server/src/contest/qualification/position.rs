//! A set position, and the judging of what a bot does with it. The bot is snake 1.

use std::fmt;

use snake_shared::{Direction, Pit, Snake, Turn, wire::Steer};

/// The most ticks that a goal may look ahead.
pub const MAX_TICKS: u32 = 1_000;
/// Positions tried before a test is given the benefit of the doubt.
const SEARCH_BUDGET: u32 = 20_000;
const LEGS_SHOWN: usize = 12;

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
pub enum Standing {
    Open,
    Met,
    /// Says why.
    Missed(String),
}

impl Position {
    /// Judges the game at `now`. Call it on each tick until it is no longer open.
    pub fn judge(&self, now: &Pit) -> Standing {
        let mut standing = Standing::Met;
        for goal in &self.goals {
            match goal.judge(&self.pit, now) {
                Standing::Met => {}
                Standing::Open => standing = Standing::Open,
                missed @ Standing::Missed(_) => return missed,
            }
        }
        standing
    }

    /// False if no bot could pass, which is a mistake in the test.
    pub fn can_be_passed(&self) -> bool {
        let mut open = vec![self.pit.clone()];
        for _ in 0..SEARCH_BUDGET / (1 + self.pit.size().x * self.pit.size().y / 4096) as u32 {
            let Some(pit) = open.pop() else { return false };
            for turn in Turn::ALL {
                let mut headings: Vec<_> = pit.snakes().map(|snake| amble(&pit, snake)).collect();
                headings[0] = pit.snake(1).heading().turned(turn);
                let mut next = pit.clone();
                next.step(&headings);
                match self.judge(&next) {
                    Standing::Met => return true,
                    Standing::Open => open.push(next),
                    Standing::Missed(_) => {}
                }
            }
        }
        true
    }
}

/// How a position's other snakes move: straight on if that is safe, or else left, or else right.
pub fn amble(pit: &Pit, snake: Snake<'_>) -> Direction {
    let mut ways = Turn::ALL.into_iter().map(|turn| snake.heading().turned(turn));
    let safe = snake.head().and_then(|head| ways.find(|&way| pit.is_safe(head.step(way))));
    safe.unwrap_or(snake.heading())
}

/// Such as "east 3, north".
pub fn route(moves: &[Direction]) -> String {
    let leg = |run: &[Direction]| match run.len() {
        1 => run[0].to_string(),
        ticks => format!("{} {ticks}", run[0]),
    };
    let mut legs = moves.chunk_by(|a, b| a == b).map(leg);
    let shown: Vec<_> = legs.by_ref().take(LEGS_SHOWN).collect();
    shown.join(", ") + if legs.next().is_some() { "…" } else { "" }
}

impl Goal {
    fn judge(&self, start: &Pit, now: &Pit) -> Standing {
        let (before, snake, tick) = (start.snake(1), now.snake(1), now.tick());
        let missed = |what: String| Standing::Missed(format!("it had to {self}, and {what}"));
        let death = snake.death().map(|death| {
            let what = death.describe(|_| None);
            format!("{what} going {} at tick {}", snake.heading(), death.tick)
        });
        match (self, death) {
            _ if tick == 0 => Standing::Open,
            (Self::Go(ways), _) => {
                let taken = |way: &Steer| way.applied_to(before.heading()) == snake.heading();
                if tick > 1 || ways.iter().any(taken) {
                    Standing::Met
                } else {
                    missed(format!("went {}", snake.heading()))
                }
            }
            (&Self::Survive(ticks), _) if tick > ticks => Standing::Met,
            (Self::Eat(_), _) if snake.score() > before.score() => Standing::Met,
            (_, Some(death)) => missed(death),
            // A game that ends early has been survived.
            (&Self::Survive(ticks), None) if tick == ticks || now.is_over() => Standing::Met,
            (&Self::Eat(ticks), None) if tick >= ticks || now.is_over() => missed("did not".into()),
            _ => Standing::Open,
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
            Self::Go(ways) => {
                let names: Vec<_> = ways.iter().map(|way| way.name()).collect();
                write!(f, "go {}", names.join(" or "))
            }
        }
    }
}
