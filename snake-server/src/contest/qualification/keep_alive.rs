//! A game in which the bot is kept alive, so that even a weak one is asked about its later ticks.

use std::collections::HashSet;

use snake_shared::{Coordinate, Direction, Game, Pit, Rules, RulesError, Seed, Snake, Turn};

/// From this tick one rival is left to die, if there are two, so that the bot sees a dead snake.
const RIVAL_ABANDONED_AT: u32 = 50;
/// A snake with this much health or less finds an apple on the cell that it moves to.
const FED_AT_HEALTH: u32 = 2;
/// A snake takes care not to trap those whose heads are within this many cells.
const NEAR: u32 = 4;

pub(super) struct KeepAliveGame {
    game: Game,
    seed: Seed,
    /// The id of the bot's snake.
    bot: usize,
    /// How many of the bot's moves were replaced.
    pub rescues: u32,
}

impl KeepAliveGame {
    pub fn new(rules: Rules, seats: usize, bot: usize, seed: Seed) -> Result<Self, RulesError> {
        Ok(Self { game: Game::new(rules, seats, seed)?, seed, bot, rescues: 0 })
    }

    pub fn pit(&self) -> &Pit {
        self.game.pit()
    }

    pub fn is_over(&self) -> bool {
        self.pit().is_over() || !self.pit().snake(self.bot).is_alive()
    }

    /// Plays one tick. The bot goes where it `chose`, unless that would kill or trap a snake.
    pub fn step(&mut self, chose: Direction) {
        let pit = self.game.pit();
        let mut directions: Vec<_> = pit.snakes().map(|snake| snake.heading()).collect();
        let mut rivals: Vec<_> = pit.living().filter(|snake| snake.id() != self.bot).collect();
        let is_abandoning = pit.tick() >= RIVAL_ABANDONED_AT && rivals.len() > 1;
        let abandoned = (is_abandoning && pit.living().count() == directions.len())
            .then(|| rivals.remove(0))
            .and_then(|snake| Some((snake.id(), snake.head()?.step(snake.heading()))));
        let mut claimed = Vec::from_iter(abandoned);
        let mut meals = Vec::new();
        for snake in [pit.snake(self.bot)].into_iter().chain(rivals) {
            let Some(head) = snake.head() else { continue };
            let wanted = if snake.id() == self.bot { chose } else { snake.heading() };
            let direction = direction_with_room(pit, snake, head, wanted, &claimed);
            directions[snake.id() - 1] = direction;
            claimed.push((snake.id(), head.step(direction)));
            if snake.health().is_some_and(|health| health <= FED_AT_HEALTH) {
                meals.push(head.step(direction));
            }
        }
        self.rescues += u32::from(directions[self.bot - 1] != chose);
        if !meals.is_empty() {
            let mut pit = pit.clone();
            for cell in meals {
                pit.place_apple(cell);
            }
            let seed = self.seed.derive("apples", pit.tick().into());
            self.game = Game::from_pit(pit, seed);
        }
        self.game.step(&directions);
    }
}

/// `wanted` if that leaves this snake and those near it enough room, or else the direction that
/// leaves the most. `claimed` has the next cell of each snake whose move is decided.
fn direction_with_room(
    pit: &Pit,
    snake: Snake<'_>,
    head: Coordinate,
    wanted: Direction,
    claimed: &[(usize, Coordinate)],
) -> Direction {
    let is_near = |other: &Snake<'_>| {
        other.head().is_some_and(|it| it.x.abs_diff(head.x) + it.y.abs_diff(head.y) <= NEAR)
    };
    let mut best = (0, wanted);
    for direction in [wanted].into_iter().chain(Turn::ALL.map(|it| snake.heading().turned(it))) {
        let claimed = [claimed, &[(snake.id(), head.step(direction))]].concat();
        let own = room_percent(pit, snake, &claimed);
        let least = pit.living().filter(is_near).map(|it| room_percent(pit, it, &claimed)).min();
        // Of two moves that are as bad for some snake, the better for this one is taken.
        let score = if own == 0 { 0 } else { 100 * least.unwrap_or(own) + own };
        if least == Some(100) {
            return direction;
        } else if score > best.0 {
            best = (score, direction);
        }
    }
    best.1
}

/// The room that a snake has after its next move, as a percentage of twice its length, up to 100.
fn room_percent(pit: &Pit, snake: Snake<'_>, claimed: &[(usize, Coordinate)]) -> usize {
    let (own, others): (Vec<_>, Vec<_>) = claimed.iter().partition(|(id, _)| *id == snake.id());
    let others: Vec<_> = others.into_iter().map(|(_, cell)| cell).collect();
    let next_cells = match (own.first(), snake.head()) {
        (Some(&(_, cell)), _) => vec![cell],
        (None, head) => {
            head.iter().flat_map(|head| Direction::ALL.map(|it| head.step(it))).collect()
        }
    };
    let needed = 2 * snake.length() as usize;
    let rooms = next_cells.into_iter().map(|cell| reachable(pit, cell, &others, needed));
    100 * rooms.max().unwrap_or(0) / needed
}

/// How many free cells can be reached from `start`. It stops counting once there are `enough`.
fn reachable(pit: &Pit, start: Coordinate, claimed: &[Coordinate], enough: usize) -> usize {
    let mut seen = HashSet::new();
    let mut open = vec![start];
    while let Some(cell) = open.pop().filter(|_| seen.len() < enough) {
        if pit.is_safe(cell) && !claimed.contains(&cell) && seen.insert(cell) {
            open.extend(Direction::ALL.map(|direction| cell.step(direction)));
        }
    }
    seen.len()
}
