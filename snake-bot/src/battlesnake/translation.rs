//! A pit as the API's board, and that board as a pit.

use snake_client::{Coordinate, Direction, Pit, PositionError, Rules, Snake, SnakeState};

use super::api::{self, Move, Point};

pub(super) const STANDARD: &str = "standard";
pub(super) const SOLO: &str = "solo";

const FULL_HEALTH: u32 = Rules::BATTLESNAKE.health;
/// An official game has no last tick, so it gets the latest that the rules allow.
const NO_LAST_TICK: u32 = 1_000_000;

impl From<Move> for Direction {
    fn from(step: Move) -> Self {
        match step {
            Move::Up => Self::North,
            Move::Right => Self::East,
            Move::Down => Self::South,
            Move::Left => Self::West,
        }
    }
}

impl From<Direction> for Move {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::North => Self::Up,
            Direction::East => Self::Right,
            Direction::South => Self::Down,
            Direction::West => Self::Left,
        }
    }
}

pub(super) fn to_game(id: String, pit: &Pit, timeout: u32) -> api::Game {
    let settings = api::Settings {
        food_spawn_chance: pit.rules().apple_chance,
        minimum_food: pit.rules().apples,
        ..Default::default()
    };
    let name = if pit.snakes().len() == 1 { SOLO } else { STANDARD }.into();
    let ruleset = api::Ruleset { name, version: "snake-fest", settings: Some(settings) };
    api::Game { id, ruleset, map: Some(STANDARD.into()), timeout, source: "custom" }
}

pub(super) fn to_board<'a>(pit: &Pit, name_of: impl Fn(usize) -> Option<&'a str>) -> api::Board {
    let Rules { width, height, .. } = *pit.rules();
    let name = |snake: Snake<'_>| name_of(snake.id()).unwrap_or_default();
    api::Board {
        height,
        width,
        snakes: pit.living().map(|snake| to_snake(snake, name(snake), height)).collect(),
        food: pit.apples().iter().map(|&apple| to_point(apple, height)).collect(),
        hazards: Vec::new(),
    }
}

pub(super) fn snake_id(id: usize) -> String {
    format!("snake-{id}")
}

fn to_snake(snake: Snake<'_>, name: &str, height: u32) -> api::Snake {
    let mut body: Vec<_> = snake.body().map(|cell| to_point(cell, height)).collect();
    body.resize(snake.length() as usize, body.last().copied().unwrap_or_default());
    api::Snake {
        id: snake_id(snake.id()),
        name: name.into(),
        latency: "0".into(),
        // Some bots keep health in a byte.
        health: snake.health().map_or(FULL_HEALTH, |health| health.min(FULL_HEALTH)),
        head: body.first().copied().unwrap_or_default(),
        length: body.len(),
        body,
        ..Default::default()
    }
}

/// The position in `request`, with the snakes numbered as in `seats`, which lists their API ids.
/// Those that are no longer on the board are dead.
pub(super) fn to_pit(request: &api::Request, seats: &[String]) -> Result<Pit, PositionError> {
    let api::Request { game, turn, board, .. } = request;
    let mut rules = Rules::BATTLESNAKE;
    rules.width = board.width;
    rules.height = board.height;
    rules.max_ticks = NO_LAST_TICK;
    if let Some(settings) = &game.ruleset.settings {
        rules.apples = settings.minimum_food.min(1_000);
        rules.apple_chance = settings.food_spawn_chance.min(100);
    }
    let state = |id: &String| match board.snakes.iter().find(|snake| snake.id == *id) {
        Some(snake) => to_state(snake, board.height),
        None => SnakeState::new(Vec::new(), Direction::North),
    };
    let snakes: Vec<_> = seats.iter().map(state).collect();
    let mut pit = Pit::new(rules, *turn, &snakes, &[])?;
    // Some official maps pile food up, or put it under a snake. What does not fit is left out.
    for &food in &board.food {
        pit.place_apple(to_cell(food, board.height));
    }
    Ok(pit)
}

fn to_state(snake: &api::Snake, height: u32) -> SnakeState {
    let mut cells: Vec<_> = snake.body.iter().map(|&point| to_cell(point, height)).collect();
    cells.dedup();
    let heading = cells.get(1).and_then(|neck| neck.direction_to(cells[0]));
    let start_length = Rules::BATTLESNAKE.start_length;
    let length = start_length.max(snake.body.len() as u32);
    let mut state = SnakeState::new(cells, heading.unwrap_or(Direction::North));
    state.growth = length - state.body.len() as u32;
    state.health = Some(snake.health);
    state.score = length - start_length;
    state
}

fn to_point(cell: Coordinate, height: u32) -> Point {
    Point { x: cell.x, y: flipped(cell.y, height) }
}

fn to_cell(point: Point, height: u32) -> Coordinate {
    Coordinate::new(point.x, flipped(point.y, height))
}

/// The height and the row may be any numbers that a request holds.
fn flipped(y: i32, height: u32) -> i32 {
    (height as i32).saturating_sub(1).saturating_sub(y)
}

#[cfg(test)]
mod tests {
    use snake_client::{Game, Seed, shared::wire::Steer};

    use super::*;
    use crate::Strategy;

    #[test]
    fn a_pit_is_unchanged_by_a_round_trip_through_json() {
        let mut rules = Rules::BATTLESNAKE;
        rules.height = 9;
        rules.max_ticks = NO_LAST_TICK;
        let seats: Vec<_> = (1..=4).map(snake_id).collect();
        let living = |pit: &Pit| pit.living().map(|s| (s.id(), s.state())).collect::<Vec<_>>();
        for seed in 0..20 {
            let mut game = Game::new(rules, seats.len(), Seed(seed)).unwrap();
            let seat = |id| {
                snake_client::in_process::InProcessPlayer::in_pit(
                    Strategy::Greedy.player(),
                    game.pit(),
                    id,
                    1,
                )
            };
            let mut bots: Vec<_> = (1..=seats.len()).map(seat).collect();
            while !game.pit().is_over() {
                let answers: Vec<Steer> =
                    bots.iter_mut().map(|bot| bot.answer(game.pit(), None)).collect();
                let steers = answers.iter().zip(game.pit().snakes());
                game.step(&steers.map(|(to, s)| to.applied_to(s.heading())).collect::<Vec<_>>());

                let pit = game.pit();
                let sent = api::Request {
                    game: to_game("game".into(), pit, 500),
                    turn: pit.tick(),
                    board: to_board(pit, |_| None),
                    you: api::Snake::default(),
                };
                let read = serde_json::from_slice(&serde_json::to_vec(&sent).unwrap()).unwrap();
                let back = to_pit(&read, &seats).unwrap();
                assert_eq!((back.rules(), back.tick()), (pit.rules(), pit.tick()), "seed {seed}");
                assert_eq!(back.apples(), pit.apples(), "seed {seed}");
                assert_eq!(living(&back), living(pit), "seed {seed}");
            }
        }
    }

    #[test]
    fn health_stays_within_what_the_api_allows() {
        let drawing = ". . . . .\n> > A . .\n. . . . .\n. . . . .\n. . . . .";
        for (health, told) in [(0, 100), (40, 40), (10_000, 100)] {
            let mut rules = Rules::SNAKES;
            rules.health = health;
            let pit = Pit::from_text(rules, drawing).unwrap();
            assert_eq!(to_board(&pit, |_| None).snakes[0].health, told);
        }
    }
}
